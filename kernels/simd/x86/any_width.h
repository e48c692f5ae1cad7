/* The ops that differ between x86 tiers only in the register's width. */
#ifndef QNT_KERNELS_SIMD_X86_ANY_WIDTH_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_ANY_WIDTH_H_PER_TIER

QNT_INLINE vf32 vf32_set(float x) { return MM(set1_ps)(x); }
QNT_INLINE vf32 vf32_add(vf32 a, vf32 b) { return MM(add_ps)(a, b); }
QNT_INLINE vf32 vf32_sub(vf32 a, vf32 b) { return MM(sub_ps)(a, b); }
QNT_INLINE vf32 vf32_mul(vf32 a, vf32 b) { return MM(mul_ps)(a, b); }
QNT_INLINE vf32 vf32_div(vf32 a, vf32 b) { return MM(div_ps)(a, b); }
QNT_INLINE vf32 vf32_sqrt(vf32 x) { return MM(sqrt_ps)(x); }
#if V_HAS_FMA
QNT_INLINE vf32 vf32_fma(vf32 a, vf32 b, vf32 c) { return MM(fmadd_ps)(a, b, c); }
#endif
QNT_INLINE vf32 vf32_min(vf32 a, vf32 b) { return MM(min_ps)(a, b); }
QNT_INLINE vf32 vf32_max(vf32 a, vf32 b) { return MM(max_ps)(a, b); }
/* MINPS and MAXPS give their second operand when either is NaN. */
QNT_INLINE vf32 vf32_min_skipping_nan(vf32 x, vf32 least) { return MM(min_ps)(x, least); }
QNT_INLINE vf32 vf32_max_skipping_nan(vf32 x, vf32 greatest) { return MM(max_ps)(x, greatest); }
QNT_INLINE vf32 vf32_abs(vf32 x) { return MM(andnot_ps)(vf32_set(-0.0F), x); }

QNT_INLINE vf32 vf32_toward_away(vf32 x) {
    return vf32_add(x, MM(or_ps)(MM(and_ps)(x, vf32_set(-0.0F)), vf32_set(0x1.fffffep-2F)));
}

QNT_INLINE vf64 vf64_set(double x) { return MM(set1_pd)(x); }
QNT_INLINE vf64 vf64_add(vf64 a, vf64 b) { return MM(add_pd)(a, b); }
QNT_INLINE vf64 vf64_sub(vf64 a, vf64 b) { return MM(sub_pd)(a, b); }
QNT_INLINE vf64 vf64_mul(vf64 a, vf64 b) { return MM(mul_pd)(a, b); }
QNT_INLINE vf64 vf64_div(vf64 a, vf64 b) { return MM(div_pd)(a, b); }
QNT_INLINE vf64 vf64_min(vf64 a, vf64 b) { return MM(min_pd)(a, b); }
QNT_INLINE vf64 vf64_max(vf64 a, vf64 b) { return MM(max_pd)(a, b); }
QNT_INLINE vf64 vf64_abs(vf64 x) { return MM(andnot_pd)(vf64_set(-0.0), x); }

QNT_INLINE vf32 vf32_from_i32(vint x) { return MM(cvtepi32_ps)(x); }
QNT_INLINE vint vi32_from_f32_even(vf32 x) { return MM(cvtps_epi32)(x); }
QNT_INLINE vint vi32_from_f32_trunc(vf32 x) { return MM(cvttps_epi32)(x); }
QNT_INLINE vint vi32_from_f32_away(vf32 x) { return vi32_from_f32_trunc(vf32_toward_away(x)); }

QNT_INLINE vint vi32_set(int32_t x) { return MM(set1_epi32)(x); }
QNT_INLINE vint vi32_add(vint a, vint b) { return MM(add_epi32)(a, b); }
QNT_INLINE vint vi32_sub(vint a, vint b) { return MM(sub_epi32)(a, b); }
QNT_INLINE vint vi32_mul(vint a, vint b) { return MM(mullo_epi32)(a, b); }
QNT_INLINE vint vi32_min(vint a, vint b) { return MM(min_epi32)(a, b); }
QNT_INLINE vint vi32_max(vint a, vint b) { return MM(max_epi32)(a, b); }
QNT_INLINE vint vi32_abs(vint x) { return MM(abs_epi32)(x); }
QNT_INLINE vint vi32_shift_left(vint x, int bits) { return MM(slli_epi32)(x, bits); }
QNT_INLINE vint vi32_shift_right(vint x, int bits) { return MM(srai_epi32)(x, bits); }
QNT_INLINE vint vu32_shift_right(vint x, int bits) { return MM(srli_epi32)(x, bits); }

QNT_INLINE vint vi16_pack(vint a, vint b) { return MM(packs_epi32)(a, b); }
QNT_INLINE vint vi8_pack_unordered(vint a, vint b) { return MM(packs_epi16)(a, b); }
QNT_INLINE vint vu8_pack_unordered(vint a, vint b) { return MM(packus_epi16)(a, b); }
QNT_INLINE vint vi16_set(int16_t x) { return MM(set1_epi16)(x); }
QNT_INLINE vint vi16_add_saturated(vint a, vint b) { return MM(adds_epi16)(a, b); }
QNT_INLINE vint vi16_min(vint a, vint b) { return MM(min_epi16)(a, b); }
QNT_INLINE vint vi8_set(int8_t x) { return MM(set1_epi8)(x); }
QNT_INLINE vint vi8_min(vint a, vint b) { return MM(min_epi8)(a, b); }
QNT_INLINE vint vi8_max(vint a, vint b) { return MM(max_epi8)(a, b); }
QNT_INLINE vint vu8_min(vint a, vint b) { return MM(min_epu8)(a, b); }
QNT_INLINE vint vu8_max(vint a, vint b) { return MM(max_epu8)(a, b); }
QNT_INLINE vint vi8_lookup(vint table, vint indices) { return MM(shuffle_epi8)(table, indices); }

QNT_INLINE void v_stream_fence(void) { _mm_sfence(); }

/* The 128-bit steps that wider ops end in. */

#define QNT_DEFINE_REDUCE_128(name, lane_type, result)   \
    QNT_INLINE lane_type reduce128_##name(__m128i x) {   \
        __m128i a = x, b = _mm_shuffle_epi32(a, 0x4E);   \
        a = result;                                      \
        b = _mm_shuffle_epi32(a, 0xB1);                  \
        const int32_t first = _mm_cvtsi128_si32(result); \
        lane_type value;                                 \
        memcpy(&value, &first, sizeof value);            \
        return value;                                    \
    }
QNT_DEFINE_REDUCE_128(add_i32, int32_t, _mm_add_epi32(a, b))
QNT_DEFINE_REDUCE_128(min_i32, int32_t, _mm_min_epi32(a, b))
QNT_DEFINE_REDUCE_128(max_i32, int32_t, _mm_max_epi32(a, b))
QNT_DEFINE_REDUCE_128(min_f32, float, _mm_castps_si128(_mm_min_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b))))
QNT_DEFINE_REDUCE_128(max_f32, float, _mm_castps_si128(_mm_max_ps(_mm_castsi128_ps(a), _mm_castsi128_ps(b))))

#if !QNT_ON(avx512)
#include "kernels/simd/partial.h"

QNT_INLINE __m128i load128_partial(const uint8_t *p, size_t bytes) {
    if (bytes <= 8)
        return _mm_cvtsi64_si128((int64_t)qnt_load_few_bytes(p, bytes));
    return _mm_unpacklo_epi64(_mm_loadl_epi64((const void *)p),
                              _mm_cvtsi64_si128((int64_t)qnt_load_few_bytes(p + 8, bytes - 8)));
}

QNT_INLINE void store128_partial(uint8_t *p, __m128i v, size_t bytes) {
    if (bytes > 8) {
        _mm_storel_epi64((void *)p, v);
        qnt_store_few_bytes(p + 8, (uint64_t)_mm_extract_epi64(v, 1), bytes - 8);
    } else {
        qnt_store_few_bytes(p, (uint64_t)_mm_cvtsi128_si64(v), bytes);
    }
}

/* Below AVX-512 a mask is a vector of all-ones lanes. */
QNT_INLINE vf32 vf32_select(vmask m, vf32 yes, vf32 no) { return MM(blendv_ps)(no, yes, m); }
QNT_INLINE vf64 vf64_select(vmask64 m, vf64 yes, vf64 no) { return MM(blendv_pd)(no, yes, m); }
QNT_INLINE vmask vmask_and(vmask a, vmask b) { return MM(and_ps)(a, b); }
QNT_INLINE vmask vmask_or(vmask a, vmask b) { return MM(or_ps)(a, b); }
QNT_INLINE uint32_t vmask_bits(vmask m) { return (uint32_t)MM(movemask_ps)(m); }
QNT_INLINE bool vmask_any(vmask m) { return vmask_bits(m) != 0; }
QNT_INLINE bool vi16_any_equal(vint a, vint b) { return MM(movemask_epi8)(MM(cmpeq_epi16)(a, b)) != 0; }
QNT_INLINE vf32 vf32_round_even(vf32 x) {
    return MM(round_ps)(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
QNT_INLINE vint vi32_from_f32_floor(vf32 x) {
    return vi32_from_f32_trunc(MM(round_ps)(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC));
}
QNT_INLINE vf32 vf32_trunc(vf32 x) { return MM(round_ps)(x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }
#endif

#endif
