#include "kernels/scalar.h"
#include "kernels/histogram/kernels.h"

size_t KERNEL(histogram_f32)(const void *x, size_t n, uint32_t *bins) {
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        const float value = qnt_load_f32(x, i);
        bins[kept] = qnt_f32_bits(value) >> QNT_BIN_SHIFT;
        kept += qnt_f32_is_finite(value) & (value != 0);
    }
    return kept;
}
