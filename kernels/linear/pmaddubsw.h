/* The products of x86 without VNNI.
 *
 * Codes under 8 bits are the unsigned operand of PMADDUBSW, and are too small to saturate it. Each column's
 * sum is kept in two int16 halves. They may wrap on the way, because each half starts from its own seed.
 *
 * 8-bit codes would saturate, so two of them are read as one int16, 256 * high + (low + 128). That is
 * multiplied by a0, and its arithmetic shift by a1 - 256 * a0, which leaves (low + 128) * a0 + high * a1. */
#ifndef QNT_KERNELS_LINEAR_PMADDUBSW_H_PER_TIER
#define QNT_KERNELS_LINEAR_PMADDUBSW_H_PER_TIER

#include "kernels/simd/simd.h"

#define LINEAR_HALVES 1
#define LINEAR_BYTE_STEPS 16U

typedef vint linear_part;

QNT_INLINE linear_part linear_start(int32_t seed) { return vi32_set(seed); }

QNT_INLINE linear_part linear_product(vint w, vint x, bool bytes) {
    return bytes ? MM(madd_epi16)(w, x) : MM(maddubs_epi16)(w, x);
}

QNT_INLINE linear_part linear_add(linear_part part, vint w, vint x, bool bytes) {
    return bytes ? vi32_add(part, linear_product(w, x, true)) : vi16_add(part, linear_product(w, x, false));
}

QNT_INLINE linear_part linear_now(linear_part part) { return v_computed_now(part); }

QNT_INLINE vint linear_sum(linear_part part, bool bytes) {
    return bytes ? part : MM(madd_epi16)(part, vi16_set(1));
}

QNT_INLINE vint linear_spread(vint multipliers) {
    static const uint8_t low_half_twice[16] = {0, 1, 0, 1, 4, 5, 4, 5, 8, 9, 8, 9, 12, 13, 12, 13};
    return vi8_lookup(multipliers, v_load_table(low_half_twice));
}

QNT_INLINE vint linear_weigh(linear_part part, vint spread) { return MM(madd_epi16)(part, spread); }

QNT_INLINE vint linear_high_bytes(vint w) { return MM(srai_epi16)(w, 8); }

#endif
