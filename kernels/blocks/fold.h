/* Reduces V_LANES vectors together, so that lane k gets the result for vector k. Each step halves the number
 * of vectors, which takes about three operations for each in all, where reducing it alone takes six or more.
 */
#ifndef QNT_KERNELS_BLOCKS_FOLD_H_PER_TIER
#define QNT_KERNELS_BLOCKS_FOLD_H_PER_TIER

#include "kernels/simd/narrow.h"

typedef enum TIERED(fold_by) {
    TIERED(FOLD_MIN_F32),
    TIERED(FOLD_MAX_F32),
    TIERED(FOLD_MAX_I32),
    TIERED(FOLD_MAX_U32)
} TIERED(fold_by);

QNT_INLINE vint TIERED(fold_pair)(vint a, vint b, int level, TIERED(fold_by) by) {
    const vint even = v_even_pieces(a, b, level), odd = v_odd_pieces(a, b, level);
    switch (by) {
    case TIERED(FOLD_MIN_F32): return vf32_bits(vf32_min(vf32_from_bits(even), vf32_from_bits(odd)));
    case TIERED(FOLD_MAX_F32): return vf32_bits(vf32_max(vf32_from_bits(even), vf32_from_bits(odd)));
    case TIERED(FOLD_MAX_I32): return vi32_max(even, odd);
    default: return vu32_max(even, odd);
    }
}

QNT_INLINE vint TIERED(fold_four)(const vint four[4], int level, TIERED(fold_by) by) {
    return TIERED(fold_pair)(TIERED(fold_pair)(four[0], four[1], level, by),
                             TIERED(fold_pair)(four[2], four[3], level, by), level, by);
}

/* Takes V_LANES / 4 results of fold_four at level 0. */
QNT_INLINE vint TIERED(fold_finish)(const vint *fours, TIERED(fold_by) by) {
#if V_BYTES == 64
    return TIERED(fold_four)(fours, 1, by);
#elif V_BYTES == 32
    return TIERED(fold_pair)(fours[0], fours[1], 1, by);
#else
    (void)by;
    return fours[0];
#endif
}

#endif
