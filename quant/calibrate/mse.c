/* The range of least squared error. Each candidate is tried by really quantizing the bins' values, so the
 * search suits every code type and option. */
#include "quant/calibrate/distribution.h"
#include "quant/calibrate/reals.h"
#include "quant/checks.h"

/* An end is placed in thousandths of the way from the value nearest zero to its extreme. */
enum { MSE_WHOLE = 1000, MSE_COARSE = 10, MSE_LANES = 4 };
enum { MSE_LOW_END = 1, MSE_HIGH_END = 2 };

typedef struct mse_search {
    const qnt_distribution *distribution;
    const qnt_encoding *encoding;
    bool symmetric;
    int low, high; /* of the best candidate so far */
    double least;
    float scale;
} mse_search;

static qnt_interval mse_candidate(const mse_search *search, int low, int high) {
    const qnt_interval extremes = search->distribution->extremes;
    if (search->symmetric)
        return qnt_interval_within(extremes,
                                   (float)((double)qnt_interval_magnitude(extremes) * high / MSE_WHOLE));
    const double anchor = qnt_interval_clamp(extremes, 0);
    const double min = extremes.min + (anchor - extremes.min) * (MSE_WHOLE - low) / MSE_WHOLE;
    const double max = extremes.max + (anchor - extremes.max) * (MSE_WHOLE - high) / MSE_WHOLE;
    return (qnt_interval){qnt_interval_clamp(extremes, (float)min), qnt_interval_clamp(extremes, (float)max)};
}

QNT_INLINE double mse_term(float value, float restored, uint64_t count) {
    const double error = (double)restored - value;
    return qnt_f64_unfused((double)(int64_t)count * (error * error));
}

static qnt_status mse_add_errors(const mse_search *search, size_t first, float scale, int32_t zero_point,
                                 double *total) {
    const float *values = search->distribution->values + first;
    const uint64_t *counts = search->distribution->counts + first;
    const size_t n = qnt_min_size(QNT_REALS_AT_ONCE, search->distribution->size - first);
    float restored[QNT_REALS_AT_ONCE];
    QNT_TRY(qnt_fake_quantize(&(qnt_tensor){values, QNT_FLOAT32, 1, {n}}, search->encoding, &scale,
                              &zero_point, 1, restored, NULL));
    double sums[MSE_LANES] = {0};
    size_t i = 0;
    for (; i + MSE_LANES <= n; i += MSE_LANES) {
        for (size_t lane = 0; lane < MSE_LANES; lane++)
            sums[lane] += mse_term(values[i + lane], restored[i + lane], counts[i + lane]);
    }
    for (; i < n; i++)
        *total += mse_term(values[i], restored[i], counts[i]);
    for (size_t lane = 0; lane < MSE_LANES; lane++)
        *total += sums[lane];
    return QNT_OK;
}

/* Bins are taken from the two ends inward, so a candidate that clips too much is given up at once. */
static qnt_status mse_try(mse_search *search, int low, int high) {
    const qnt_interval range = mse_candidate(search, low, high);
    float scale;
    int32_t zero_point;
    QNT_TRY(qnt_params_from_range(range.min, range.max, search->encoding, &scale, &zero_point));
    const size_t parts = qnt_divide_up(search->distribution->size, QNT_REALS_AT_ONCE);
    double error = 0;
    for (size_t i = 0; i < parts && error < search->least; i++) {
        const size_t part = i % 2 ? i / 2 : parts - 1 - i / 2;
        QNT_TRY(mse_add_errors(search, part * QNT_REALS_AT_ONCE, scale, zero_point, &error));
    }
    if (error < search->least) {
        search->least = error;
        search->low = low;
        search->high = high;
        search->scale = scale;
    }
    return QNT_OK;
}

/* Moves the given ends over the whole way in coarse steps, then finely around the best place. Wider ranges
 * come first, and keep a draw. */
static qnt_status mse_sweep(mse_search *search, int ends) {
    int from = MSE_WHOLE, to = 0;
    for (int step = MSE_COARSE; step > 0; step /= MSE_COARSE) {
        for (int place = from; place > to; place -= step)
            QNT_TRY(mse_try(search, ends & MSE_LOW_END ? place : search->low,
                            ends & MSE_HIGH_END ? place : search->high));
        const int best = ends & MSE_HIGH_END ? search->high : search->low;
        from = best + step > MSE_WHOLE ? MSE_WHOLE : best + step - 1;
        to = best < step ? 0 : best - step;
    }
    return QNT_OK;
}

qnt_status qnt_search_mse(const qnt_distribution *distribution, const qnt_encoding *encoding, bool symmetric,
                          qnt_interval *range) {
    mse_search search = {distribution, encoding, symmetric, MSE_WHOLE, MSE_WHOLE, INFINITY, 0};
    QNT_TRY(mse_sweep(&search, MSE_LOW_END | MSE_HIGH_END));
    if (!symmetric && distribution->extremes.min < 0 && distribution->extremes.max > 0) {
        /* A side within half a step of zero has no code to give up. Moving its end would only nudge the grid.
         */
        if (distribution->extremes.max > search.scale / 2)
            QNT_TRY(mse_sweep(&search, MSE_HIGH_END));
        if (distribution->extremes.min < -search.scale / 2)
            QNT_TRY(mse_sweep(&search, MSE_LOW_END));
    }
    *range = mse_candidate(&search, search.low, search.high);
    return QNT_OK;
}
