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
