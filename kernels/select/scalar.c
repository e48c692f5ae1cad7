#include "kernels/scalar.h"
#include "kernels/select/kernels.h"

size_t KERNEL(select_bounds_f32)(const void *x, size_t n, size_t block, float *mins, float *maxs) {
    size_t finite = 0;
    for (size_t begin = 0; begin < n; begin += block) {
        float min = INFINITY, max = -INFINITY;
        for (size_t i = begin; i < qnt_min_size(begin + block, n); i++) {
            const float value = qnt_load_f32(x, i);
            if (qnt_f32_is_finite(value)) {
                finite++;
                min = value < min ? value : min;
                max = value > max ? value : max;
            }
        }
        *mins++ = min + 0.0F; /* -0 becomes +0 */
        *maxs++ = max + 0.0F;
    }
    return finite;
}

size_t KERNEL(select_filter_f32)(const void *x, size_t n, qnt_band *band, float *kept) {
    qnt_band b = *band;
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        const float value = qnt_load_f32(x, i);
        if (qnt_f32_is_finite(value)) {
            b.finite++;
            b.below_low += value < b.low;
            b.above_low += value > b.low;
            b.above_high += value > b.high;
            kept[count] = value + 0.0F;
            count += (value > b.low) & (value < b.high);
        }
    }
    *band = b;
    return count;
}
