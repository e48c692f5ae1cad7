#include "kernels/scalar.h"
#include "kernels/histogram/kernels.h"

size_t KERNEL(histogram_f32)(const void *x, size_t n, qnt_bin_window window, uint32_t *rest,
                             float extremes[2]) {
    float min = INFINITY, max = -INFINITY;
    size_t listed = 0;
    for (size_t i = 0; i < n; i++) {
        const float value = qnt_load_f32(x, i);
        min = value < min ? value : min;
        max = value > max ? value : max;
        if (value == 0)
            continue;
        const uint32_t bin = qnt_f32_bits(value) >> QNT_BIN_SHIFT,
                       index = qnt_window_index(window.start, bin);
        if (index == QNT_WINDOW_BINS)
            rest[listed++] = bin;
        else if (++window.counts[index] == 0)
            rest[listed++] = QNT_WINDOW_WRAPPED + index;
    }
    extremes[0] = min + 0.0F; /* -0 becomes +0 */
    extremes[1] = max + 0.0F;
    return listed;
}

size_t KERNEL(histogram_bins_f32)(const void *x, size_t n, uint32_t *bins) {
    size_t listed = 0;
    for (size_t i = 0; i < n; i++) {
        const float value = qnt_load_f32(x, i);
        if (value != 0 && qnt_f32_is_finite(value))
            bins[listed++] = qnt_f32_bits(value) >> QNT_BIN_SHIFT;
    }
    return listed;
}

QNT_INLINE double histogram_error(float value, double weight, const qnt_candidates *candidates,
                                  size_t which) {
    const float scale = candidates->scales[which];
    const int32_t zero_point = candidates->zero_points[which];
    const int32_t code = qnt_quantize_value(value, scale, zero_point, candidates->rule);
    const double error = (double)qnt_dequantize_value(code, scale, zero_point) - value;
    return qnt_f64_unfused(weight * (error * error));
}

void KERNEL(histogram_errors_f32)(const float *values, const double *weights, size_t n,
                                  qnt_candidates *candidates) {
    const size_t whole = n - n % QNT_CANDIDATE_SUMS;
    for (size_t which = 0; which < candidates->count; which++) {
        for (size_t i = whole; i < n; i++)
            candidates->errors[which] += histogram_error(values[i], weights[i], candidates, which);
        for (size_t first = 0; first < QNT_CANDIDATE_SUMS; first++) {
            double sum = 0;
            for (size_t i = first; i < whole; i += QNT_CANDIDATE_SUMS)
                sum += histogram_error(values[i], weights[i], candidates, which);
            candidates->errors[which] += sum;
        }
    }
}
