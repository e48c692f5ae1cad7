/* ggml's q8_0 and q4_0: a float16 step d, then the codes of 32 elements. With r = 1 / d, or 0 if d is 0:
 *
 *     q8_0   d = max|x| / 127   code = x * r, rounded with ties away   x = code * d
 *     q4_0   d = peak / -8      code = min(trunc(x * r + 8.5), 15)     x = (code - 8) * d
 *
 * The peak is the first element of the greatest magnitude. r comes from d before it is
 * rounded to float16. If r overflows, d is stored as a zero and all codes are 0, which is what the reference
 * gives. It leaves non-finite values open: here they do not count towards d, NaN counts as 0 and infinities
 * saturate.
 */
#ifndef QNT_KERNELS_GGML_ONE_STEP_H
#define QNT_KERNELS_GGML_ONE_STEP_H

#include "kernels/ggml/blocks.h"

enum { QNT_GGML_HEADER = sizeof(qnt_f16_bytes) };

QNT_INLINE size_t qnt_ggml_block_bytes(qnt_type type) {
    return type == QNT_Q8_0 ? sizeof(qnt_block_q8_0) : sizeof(qnt_block_q4_0);
}

/* False if no element is finite; the peak is then +0. */
QNT_INLINE bool qnt_ggml_find_peak(const void *x, float *peak) {
    float greatest = -1;
    *peak = 0;
    for (size_t i = 0; i < QNT_GGML_BLOCK; i++) {
        const float value = qnt_load_f32(x, i), magnitude = qnt_f32_abs(value);
        if (magnitude > greatest && magnitude < INFINITY) {
            greatest = magnitude;
            *peak = value;
        }
    }
    return greatest >= 0;
}

#endif
