/* The range of least squared error. Each candidate is tried by really quantizing the bins' values, so the
 * search suits every code type and option. */
#include "dispatch/platform.h"
#include "quant/affine/params.h"
#include "quant/calibrate/distribution.h"
#include "quant/calibrate/reals.h"
#include "quant/checks.h"

/* An end is placed in thousandths of the way from the value nearest zero to its extreme. */
enum { MSE_WHOLE = 1000, MSE_COARSE = 10 };
enum { MSE_LOW_END = 1, MSE_HIGH_END = 2 };

typedef struct mse_search {
    const qnt_distribution *distribution;
    const qnt_encoding *encoding;
    qnt_checked_encoding checked;
    const qnt_kernels *kernels;
    double *weights; /* the counts */
    bool symmetric;
    bool together; /* a kernel tries several candidates at once */
    int low, high; /* of the best candidate so far */
    double least;
    float scale;
} mse_search;

QNT_INLINE qnt_interval mse_candidate(const mse_search *search, int low, int high) {
    const qnt_interval extremes = search->distribution->extremes;
    if (search->symmetric)
        return qnt_interval_within(extremes,
                                   (float)((double)qnt_interval_magnitude(extremes) * high / MSE_WHOLE));
    const double anchor = qnt_interval_clamp(extremes, 0);
    const double min = extremes.min + (anchor - extremes.min) * (MSE_WHOLE - low) / MSE_WHOLE;
    const double max = extremes.max + (anchor - extremes.max) * (MSE_WHOLE - high) / MSE_WHOLE;
    return (qnt_interval){qnt_interval_clamp(extremes, (float)min), qnt_interval_clamp(extremes, (float)max)};
}

QNT_INLINE double mse_term(float value, double restored, double weight) {
    const double error = restored - value;
    return qnt_f64_unfused(weight * (error * error));
}

/* What histogram_errors_f32 does, for a single candidate of any type. */
static qnt_status mse_add_errors(const mse_search *search, size_t first, size_t n, qnt_candidates *one) {
    const float *values = search->distribution->values + first;
    const double *weights = search->weights + first;
    float restored[QNT_REALS_AT_ONCE];
    QNT_TRY(qnt_fake_quantize(&(qnt_tensor){values, QNT_FLOAT32, 1, {n}}, search->encoding, one->scales,
                              one->zero_points, 1, restored, NULL));
    double sums[QNT_CANDIDATE_SUMS] = {0};
    size_t i = 0;
    for (; i + QNT_CANDIDATE_SUMS <= n; i += QNT_CANDIDATE_SUMS) {
        for (size_t lane = 0; lane < QNT_CANDIDATE_SUMS; lane++)
            sums[lane] += mse_term(values[i + lane], restored[i + lane], weights[i + lane]);
    }
    for (; i < n; i++)
        one->errors[0] += mse_term(values[i], restored[i], weights[i]);
    for (size_t lane = 0; lane < QNT_CANDIDATE_SUMS; lane++)
        one->errors[0] += sums[lane];
    return QNT_OK;
}

static bool mse_any_can_win(const mse_search *search, const qnt_candidates *candidates) {
    for (size_t which = 0; which < candidates->count; which++) {
        if (candidates->errors[which] < search->least)
            return true;
    }
    return false;
}

/* Bins are taken from the two ends inward, so candidates that clip too much are given up at once. */
static qnt_status mse_measure(const mse_search *search, qnt_candidates *candidates) {
    const qnt_distribution *d = search->distribution;
    const size_t parts = qnt_divide_up(d->size, QNT_REALS_AT_ONCE);
    memset(candidates->errors, 0, sizeof candidates->errors);
    for (size_t i = 0; i < parts && mse_any_can_win(search, candidates); i++) {
        const size_t first = (i % 2 ? i / 2 : parts - 1 - i / 2) * QNT_REALS_AT_ONCE;
        const size_t n = qnt_min_size(QNT_REALS_AT_ONCE, d->size - first);
        if (search->together)
            search->kernels->histogram_errors_f32(d->values + first, search->weights + first, n, candidates);
        else
            QNT_TRY(mse_add_errors(search, first, n, candidates));
    }
    return QNT_OK;
}

/* Whether this candidate, and every one inside it, loses by its clipping alone. Their codes reach past the
 * range, widened to hold 0, by half a step for the rounding of the zero point and under a tenth for all other
 * roundings. That needs steps that shrink with the range, which tiny ranges and kept ones lack. */
static bool mse_clips_too_much(const mse_search *search, qnt_interval range, float scale) {
    const qnt_distribution *d = search->distribution;
    if (!search->together || search->checked.keep_range || qnt_interval_magnitude(d->extremes) < 0x1p-90F)
        return false;
    const double magnitude = qnt_interval_magnitude(range), slack = 0.6 * scale;
    const double low = (search->symmetric ? -magnitude : range.min < 0 ? range.min : 0) - slack;
    const double high = (search->symmetric ? magnitude : range.max > 0 ? range.max : 0) + slack;
    const double too_much = search->least * 1.001; /* more than the order of a sum can change */
    double error = 0;
    for (size_t i = 0; i < d->size && d->values[i] < low && error < too_much; i++)
        error += mse_term(d->values[i], low, search->weights[i]);
    for (size_t i = d->size; i > 0 && d->values[i - 1] > high && error < too_much; i--)
        error += mse_term(d->values[i - 1], high, search->weights[i - 1]);
    return error >= too_much;
}

/* Tries the given ends at every step from `from` down, short of `to`. Wider ranges keep a draw. */
static qnt_status mse_try_places(mse_search *search, int ends, int from, int to, int step) {
    const size_t at_once = search->together ? QNT_CANDIDATES : 1;
    qnt_candidates candidates;
    candidates.rule = search->checked.rule;
    while (from > to) {
        float mins[QNT_CANDIDATES] = {0}, maxs[QNT_CANDIDATES] = {0};
        qnt_interval range = {0};
        int place = from;
        for (candidates.count = 0; candidates.count < at_once && from > to;
             candidates.count++, from -= step) {
            range = mse_candidate(search, ends & MSE_LOW_END ? from : search->low,
                                  ends & MSE_HIGH_END ? from : search->high);
            mins[candidates.count] = range.min;
            maxs[candidates.count] = range.max;
        }
        qnt_compute_params(search->kernels, &search->checked, mins, maxs, at_once, candidates.scales,
                           candidates.zero_points);
        QNT_TRY(mse_measure(search, &candidates));
        for (size_t which = 0; which < candidates.count; which++, place -= step) {
            if (candidates.errors[which] < search->least) {
                search->least = candidates.errors[which];
                search->low = ends & MSE_LOW_END ? place : search->low;
                search->high = ends & MSE_HIGH_END ? place : search->high;
                search->scale = candidates.scales[which];
            }
        }
        if (from > to && mse_clips_too_much(search, range, candidates.scales[candidates.count - 1]))
            break;
    }
    return QNT_OK;
}

/* Moves the given ends over the whole way in coarse steps, then finely around the best place. */
static qnt_status mse_sweep(mse_search *search, int ends) {
    QNT_TRY(mse_try_places(search, ends, MSE_WHOLE, 0, MSE_COARSE));
    const int best = ends & MSE_HIGH_END ? search->high : search->low;
    return mse_try_places(search, ends, best + MSE_COARSE > MSE_WHOLE ? MSE_WHOLE : best + MSE_COARSE - 1,
                          best < MSE_COARSE ? 0 : best - MSE_COARSE, 1);
}

static qnt_status mse_sweep_ends(mse_search *search) {
    const qnt_interval extremes = search->distribution->extremes;
    QNT_TRY(mse_sweep(search, MSE_LOW_END | MSE_HIGH_END));
    if (search->symmetric || extremes.min >= 0 || extremes.max <= 0)
        return QNT_OK;
    /* A side within half a step of zero has no code to give up. Moving its end would only nudge the grid. */
    if (extremes.max > search->scale / 2)
        QNT_TRY(mse_sweep(search, MSE_HIGH_END));
    return extremes.min < -search->scale / 2 ? mse_sweep(search, MSE_LOW_END) : QNT_OK;
}

qnt_status qnt_search_mse(const qnt_distribution *distribution, const qnt_encoding *encoding, bool symmetric,
                          qnt_interval *range) {
    mse_search search = {.distribution = distribution,
                         .encoding = encoding,
                         .symmetric = symmetric,
                         .low = MSE_WHOLE,
                         .high = MSE_WHOLE,
                         .least = INFINITY};
    QNT_TRY(qnt_check_encoding(encoding, &search.checked));
    QNT_TRY(qnt_active_kernels(&search.kernels));
    search.together = search.checked.info->kind == QNT_KIND_INTEGER && search.checked.info->bits <= 16;
    search.weights = qnt_allocate_array(distribution->size, sizeof *search.weights);
    QNT_REQUIRE(search.weights, QNT_ERROR_MEMORY);
    for (size_t i = 0; i < distribution->size; i++)
        search.weights[i] = (double)(int64_t)distribution->counts[i];
    const qnt_status status = mse_sweep_ends(&search);
    qnt_release(search.weights);
    *range = mse_candidate(&search, search.low, search.high);
    return status;
}
