#include "verify/inputs.h"

static uint16_t *counter_of(uint16_t *window, uint32_t start, const void *x, size_t i) {
    return window + qnt_window_index(start, (uint32_t)qnt_load_i32(x, i) >> QNT_BIN_SHIFT);
}

/* Only the counters that the values belong to are set and compared, since the window is large. */
void case_histogram_f32(trial *t) {
    const size_t n = t->length;
    void *x = input_of_reals(t, "x", QNT_FLOAT32, n);
    for (size_t i = 1; i < n; i++) {
        if (trial_one_in(t, 4))
            qnt_store_i32(x, i, qnt_load_i32(x, trial_below(t, i)));
    }
    const int32_t exponent = n ? qnt_load_i32(x, trial_below(t, n)) >> 23 & 255 : 0;
    const int32_t wanted = exponent - trial_between(t, -1, QNT_WINDOW_EXPONENTS);
    const uint32_t start = (uint32_t)qnt_i64_clamp(wanted, 1, QNT_WINDOW_LAST_START);
    trial_mention(t, "start", start);
    uint16_t *window = trial_scratch(t, "window", (QNT_WINDOW_BINS + QNT_WINDOW_SPARE) * sizeof *window);
    memset(window + QNT_WINDOW_BINS, 0xFF, QNT_WINDOW_SPARE * sizeof *window);
    for (size_t i = 0; i < n; i++)
        *counter_of(window, start, x, i) = (uint16_t)trial_between(t, -2, 5);

    uint32_t *rest = trial_aligned_output(t, "rest", QNT_INT32, n);
    float *extremes = trial_aligned_output(t, "extremes", QNT_FLOAT32, 2);
    const size_t listed = t->kernels->histogram_f32(x, n, (qnt_bin_window){window, start}, rest, extremes);
    uint64_t in_any_order = 0;
    for (size_t i = 0; i < listed; i++)
        in_any_order += (uint64_t)(rest[i] + 1) * (rest[i] + 1) * (rest[i] + 1);
    trial_result(t, "listed", listed);
    trial_result(t, "sum of the listed cubes", in_any_order);
    memset(rest, 0, n * sizeof *rest);
    window[QNT_WINDOW_BINS] = 0;
    uint16_t *counts = trial_aligned_output(t, "counts", QNT_UINT16, n);
    for (size_t i = 0; i < n; i++)
        counts[i] = *counter_of(window, start, x, i);
}

void case_histogram_bins_f32(trial *t) {
    void *x = input_of_reals(t, "x", QNT_FLOAT32, t->length);
    uint32_t *bins = trial_aligned_output(t, "bins", QNT_INT32, t->length);
    const size_t listed = t->kernels->histogram_bins_f32(x, t->length, bins);
    trial_result(t, "listed", listed);
    for (size_t unspecified = listed; unspecified < t->length; unspecified++)
        bins[unspecified] = 0;
}

/* Values lie on or beside a threshold of one of the candidates. */
void case_histogram_errors_f32(trial *t) {
    const size_t n = t->length % 70;
    qnt_candidates candidates = {.count = trial_below(t, QNT_CANDIDATES + 1)};
    const int32_t bound = 1 << trial_between(t, 1, 15);
    candidates.rule.qmin = trial_between(t, -bound, 0);
    candidates.rule.qmax = trial_between(t, 1, bound - 1);
    candidates.rule.ties_away = trial_one_in(t, 3);
    candidates.rule.reciprocal = trial_one_in(t, 3);
    const bool extreme = trial_one_in(t, 8);
    for (size_t which = 0; which < QNT_CANDIDATES; which++) {
        candidates.scales[which] = input_scale(t, extreme);
        candidates.zero_points[which] = trial_between(t, candidates.rule.qmin, candidates.rule.qmax);
        candidates.errors[which] = (double)trial_below(t, 2);
    }
    float *values = trial_aligned_input(t, "values", QNT_FLOAT32, n);
    double *weights = trial_aligned_input(t, "weights", QNT_FLOAT64, n);
    for (size_t i = 0; i < n; i++) {
        const float scale = candidates.scales[trial_below(t, QNT_CANDIDATES)];
        const int32_t half_steps = trial_between(t, -2 * bound, 2 * bound);
        const float value = input_multiple(scale, half_steps, trial_between(t, -1, 1));
        values[i] = qnt_f32_is_finite(value) ? value : FLT_MAX;
        weights[i] = trial_between(t, 1, 1000);
    }
    t->kernels->histogram_errors_f32(values, weights, n, &candidates);
    double *errors = trial_aligned_output(t, "errors", QNT_FLOAT64, candidates.count);
    for (size_t which = 0; which < candidates.count; which++)
        errors[which] = candidates.errors[which];
}
