#include "kernels/histogram/kernels.h"
#include "kernels/simd/compress.h"

size_t KERNEL(histogram_f32)(const void *x, size_t n, uint32_t *bins) {
    const vint exponent_step = vi32_set(1 << 23);
    size_t kept = 0;
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = vf32_load_real(x, i, QNT_FLOAT32, count);
        /* The step leaves a zero equal to it, and carries an exponent of all ones into the sign. */
        const vmask counted = vi32_less(exponent_step, vi32_add(vf32_bits(vf32_abs(values)), exponent_step));
        kept +=
            vi32_store_where(bins + kept, vu32_shift_right(vf32_bits(values), QNT_BIN_SHIFT), counted, count);
    });
    return kept;
}
