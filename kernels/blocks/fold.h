/* Reduces V_LANES vectors together, so that lane k gets the result for vector k. Each step halves the number
 * of vectors, which takes about three operations for each in all, where reducing it alone takes six or more.
 */
#ifndef QNT_KERNELS_BLOCKS_FOLD_H_PER_TIER
#define QNT_KERNELS_BLOCKS_FOLD_H_PER_TIER

#include "kernels/simd/simd.h"

typedef enum fold_by { FOLD_MIN_F32, FOLD_MAX_F32, FOLD_MAX_I32, FOLD_MAX_U32 } fold_by;

QNT_INLINE vint fold_pair(vint a, vint b, int level, fold_by by) {
    const vint even = v_even_pieces(a, b, level), odd = v_odd_pieces(a, b, level);
    switch (by) {
    case FOLD_MIN_F32: return vf32_bits(vf32_min(vf32_from_bits(even), vf32_from_bits(odd)));
    case FOLD_MAX_F32: return vf32_bits(vf32_max(vf32_from_bits(even), vf32_from_bits(odd)));
    case FOLD_MAX_I32: return vi32_max(even, odd);
    default: return vu32_max(even, odd);
    }
}

QNT_INLINE vint fold_four(const vint four[4], int level, fold_by by) {
    return fold_pair(fold_pair(four[0], four[1], level, by), fold_pair(four[2], four[3], level, by), level,
                     by);
}

/* Takes V_LANES / 4 results of fold_four at level 0. */
QNT_INLINE vint fold_finish(const vint *fours, fold_by by) {
#if V_BYTES == 64
    return fold_four(fours, 1, by);
#elif V_BYTES == 32
    return fold_pair(fours[0], fours[1], 1, by);
#else
    (void)by;
    return fours[0];
#endif
}

#endif
