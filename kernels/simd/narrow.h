/* Words for codes of 8 bits and fewer, and for reducing many vectors at once. */
#ifndef QNT_KERNELS_SIMD_NARROW_H_PER_TIER
#define QNT_KERNELS_SIMD_NARROW_H_PER_TIER

#include "kernels/simd/simd.h"

#ifdef QNT_EMULATED
#include "kernels/simd/emulated/narrow.h"
#endif

#define vi16_from_bytes TIERED(vi16_from_bytes) /* the low half's bytes, zero-extended */
#define vu16_shift_right TIERED(vu16_shift_right)
#define vi32_weigh_halves                                                             \
    TIERED(vi32_weigh_halves) /* (x, low, high): its signed halves times these, added \
                               */
#define vu32_max TIERED(vu32_max)
/* (a, b, bits): halves two vectors of bytes below 2^bits, by putting each odd one above the one before it. */
#define vu8_join_pairs TIERED(vu8_join_pairs)
#define vf32_either_nan TIERED(vf32_either_nan)

/* Every other piece of a, then of b. At level 0 a piece is a lane, within each 128 bits; at level 1, which
 * only wider registers have, it is 128 bits. */
#define v_even_pieces TIERED(v_even_pieces)
#define v_odd_pieces TIERED(v_odd_pieces)

#if QNT_ON_ARM

QNT_INLINE vint vi16_from_bytes(vint x) { return OF_U16(vmovl_u8(vget_low_u8(AS_U8(x)))); }
QNT_INLINE vint vu16_shift_right(vint x, int bits) {
    return OF_U16(vshlq_u16(AS_U16(x), vdupq_n_s16((int16_t)-bits)));
}
QNT_INLINE vint vu32_max(vint a, vint b) { return OF_U32(vmaxq_u32(AS_U32(a), AS_U32(b))); }
QNT_INLINE vint vu8_join_pairs(vint a, vint b, int bits) {
    return v_or(OF_U8(vuzp1q_u8(AS_U8(a), AS_U8(b))),
                vi32_shift_left(OF_U8(vuzp2q_u8(AS_U8(a), AS_U8(b))), bits));
}
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) {
    return vmvnq_u32(vandq_u32(vceqq_f32(a, a), vceqq_f32(b, b)));
}

QNT_INLINE vint vi32_weigh_halves(vint x, int16_t low, int16_t high) {
    return vmlal_s16(vmull_s16(vmovn_s32(x), vdup_n_s16(low)), vshrn_n_s32(x, 16), vdup_n_s16(high));
}

QNT_INLINE vint v_even_pieces(vint a, vint b, int level) {
    (void)level;
    return vuzp1q_s32(a, b);
}

QNT_INLINE vint v_odd_pieces(vint a, vint b, int level) {
    (void)level;
    return vuzp2q_s32(a, b);
}

#else

QNT_INLINE vint vu16_shift_right(vint x, int bits) { return MM(srli_epi16)(x, bits); }
QNT_INLINE vint vu32_max(vint a, vint b) { return MM(max_epu32)(a, b); }

QNT_INLINE vint vi32_weigh_halves(vint x, int16_t low, int16_t high) {
    return MM(madd_epi16)(x, vi32_set(high * 65536 + (uint16_t)low));
}

#if QNT_ON_AVX512
QNT_INLINE vint vi16_from_bytes(vint x) { return _mm512_cvtepu8_epi16(TIERED(low256)(x)); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return _mm512_cmp_ps_mask(a, b, _CMP_UNORD_Q); }
QNT_INLINE vint TIERED(narrow_words)(vint a, vint b) {
    return _mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), _mm512_packus_epi16(a, b));
}
#elif QNT_ON(avx2)
QNT_INLINE vint vi16_from_bytes(vint x) { return _mm256_cvtepu8_epi16(TIERED(low128)(x)); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return _mm256_cmp_ps(a, b, _CMP_UNORD_Q); }
QNT_INLINE vint TIERED(narrow_words)(vint a, vint b) {
    return _mm256_permute4x64_epi64(_mm256_packus_epi16(a, b), 0xD8);
}
#else
QNT_INLINE vint vi16_from_bytes(vint x) { return _mm_cvtepu8_epi16(x); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return _mm_cmpunord_ps(a, b); }
QNT_INLINE vint TIERED(narrow_words)(vint a, vint b) { return _mm_packus_epi16(a, b); }
#endif

QNT_INLINE vint vu8_join_pairs(vint a, vint b, int bits) {
    const vint weights = vi16_set((int16_t)(1 + (256 << bits)));
    return TIERED(narrow_words)(MM(maddubs_epi16)(a, weights), MM(maddubs_epi16)(b, weights));
}

QNT_INLINE vint v_even_pieces(vint a, vint b, int level) {
    if (level == 0)
        return vf32_bits(MM(shuffle_ps)(vf32_from_bits(a), vf32_from_bits(b), 0x88));
#if QNT_ON_AVX512
    return _mm512_shuffle_i32x4(a, b, 0x88);
#elif QNT_ON(avx2)
    return _mm256_permute2x128_si256(a, b, 0x20);
#else
    return a;
#endif
}

QNT_INLINE vint v_odd_pieces(vint a, vint b, int level) {
    if (level == 0)
        return vf32_bits(MM(shuffle_ps)(vf32_from_bits(a), vf32_from_bits(b), 0xDD));
#if QNT_ON_AVX512
    return _mm512_shuffle_i32x4(a, b, 0xDD);
#elif QNT_ON(avx2)
    return _mm256_permute2x128_si256(a, b, 0x31);
#else
    return b;
#endif
}

#endif
#endif
