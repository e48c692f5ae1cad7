/* The products of a dot-product instruction. The weights are its first operand, which x86 takes as unsigned.
 */
#ifndef QNT_KERNELS_LINEAR_DOT_H_PER_TIER
#define QNT_KERNELS_LINEAR_DOT_H_PER_TIER

#include "kernels/simd/simd.h"

#define LINEAR_HALVES 0
#define LINEAR_BYTE_STEPS 8U

typedef vint linear_part;

QNT_INLINE linear_part linear_start(int32_t seed) { return vi32_set(seed); }

QNT_INLINE linear_part linear_add(linear_part part, vint w, vint x, bool bytes) {
    (void)bytes;
    return vi32_add_dot(part, w, x);
}

QNT_INLINE linear_part linear_product(vint w, vint x, bool bytes) {
    return linear_add(vi32_set(0), w, x, bytes);
}

QNT_INLINE linear_part linear_now(linear_part part) { return v_computed_now(part); }

QNT_INLINE vint linear_sum(linear_part part, bool bytes) {
    (void)bytes;
    return part;
}

QNT_INLINE vint linear_spread(vint multipliers) { return multipliers; }
QNT_INLINE vint linear_weigh(linear_part part, vint spread) { return vi32_mul(part, spread); }

#endif
