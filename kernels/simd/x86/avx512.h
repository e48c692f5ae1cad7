/* The vocabulary in AVX-512 F, BW, DQ and VL. */
#ifndef QNT_KERNELS_SIMD_X86_AVX512_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_AVX512_H_PER_TIER

typedef __m512 vf32;
typedef __m512d vf64;
typedef __m512i vint;
typedef uint16_t vmask;
typedef uint8_t vmask64;

#include "kernels/simd/x86/any_width.h"

QNT_INLINE __m128i low128(vint x) { return _mm512_castsi512_si128(x); }
QNT_INLINE __m256i low256(vint x) { return _mm512_castsi512_si256(x); }
QNT_INLINE __m256i high256(vint x) { return _mm512_extracti64x4_epi64(x, 1); }
QNT_INLINE vint join256(__m256i low, __m256i high) {
    return _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}
QNT_INLINE uint64_t first_bytes(size_t bytes) { return bytes < 64 ? ((uint64_t)1 << bytes) - 1 : UINT64_MAX; }

QNT_INLINE vint v_load(const void *p) { return _mm512_loadu_si512(p); }
QNT_INLINE vint v_load_half(const void *p) { return _mm512_castsi256_si512(_mm256_loadu_si256(p)); }
QNT_INLINE vint v_load_quarter(const void *p) { return _mm512_castsi128_si512(_mm_loadu_si128(p)); }
QNT_INLINE vint v_load_partial(const void *p, size_t bytes) {
    return _mm512_maskz_loadu_epi8(first_bytes(bytes), p);
}
QNT_INLINE vint v_load_table(const void *p) { return _mm512_broadcast_i32x4(_mm_loadu_si128(p)); }
QNT_INLINE void v_store(void *p, vint v) { _mm512_storeu_si512(p, v); }
QNT_INLINE void v_store_half(void *p, vint v) { _mm256_storeu_si256(p, low256(v)); }
QNT_INLINE void v_store_quarter(void *p, vint v) { _mm_storeu_si128(p, low128(v)); }
QNT_INLINE void v_store_partial(void *p, vint v, size_t bytes) {
    _mm512_mask_storeu_epi8(p, first_bytes(bytes), v);
}
QNT_INLINE void v_stream(void *p, vint v) { _mm512_stream_si512(p, v); }

QNT_INLINE vint vf32_bits(vf32 x) { return _mm512_castps_si512(x); }
QNT_INLINE vf32 vf32_from_bits(vint x) { return _mm512_castsi512_ps(x); }
QNT_INLINE vint vf64_bits(vf64 x) { return _mm512_castpd_si512(x); }
QNT_INLINE vf64 vf64_from_bits(vint x) { return _mm512_castsi512_pd(x); }
QNT_INLINE vint v_and(vint a, vint b) { return _mm512_and_si512(a, b); }
QNT_INLINE vint v_or(vint a, vint b) { return _mm512_or_si512(a, b); }
QNT_INLINE vint v_xor(vint a, vint b) { return _mm512_xor_si512(a, b); }

QNT_INLINE vmask vf32_less(vf32 a, vf32 b) { return _mm512_cmp_ps_mask(a, b, _CMP_LT_OQ); }
QNT_INLINE vmask vf32_equal(vf32 a, vf32 b) { return _mm512_cmp_ps_mask(a, b, _CMP_EQ_OQ); }
QNT_INLINE vmask64 vf64_less(vf64 a, vf64 b) { return _mm512_cmp_pd_mask(a, b, _CMP_LT_OQ); }
QNT_INLINE vmask64 vf64_equal(vf64 a, vf64 b) { return _mm512_cmp_pd_mask(a, b, _CMP_EQ_OQ); }
QNT_INLINE vmask vi32_less(vint a, vint b) { return _mm512_cmpgt_epi32_mask(b, a); }
QNT_INLINE vmask vi32_equal(vint a, vint b) { return _mm512_cmpeq_epi32_mask(a, b); }
QNT_INLINE vf32 vf32_select(vmask m, vf32 yes, vf32 no) { return _mm512_mask_blend_ps(m, no, yes); }
QNT_INLINE vf64 vf64_select(vmask64 m, vf64 yes, vf64 no) { return _mm512_mask_blend_pd(m, no, yes); }
QNT_INLINE vint vi32_select(vmask m, vint yes, vint no) { return _mm512_mask_blend_epi32(m, no, yes); }
QNT_INLINE vf32 vf32_zero_nan(vf32 x) { return _mm512_maskz_mov_ps(vf32_equal(x, x), x); }
QNT_INLINE vmask vmask_and(vmask a, vmask b) { return a & b; }
QNT_INLINE vmask vmask_or(vmask a, vmask b) { return a | b; }
QNT_INLINE uint32_t vmask_bits(vmask m) { return m; }
QNT_INLINE bool vmask_any(vmask m) { return m != 0; }
QNT_INLINE bool vi16_any_equal(vint a, vint b) { return _mm512_cmpeq_epi16_mask(a, b) != 0; }

QNT_INLINE vf32 vf32_round_even(vf32 x) {
    return _mm512_roundscale_ps(x, _MM_FROUND_TO_NEAREST_INT | _MM_FROUND_NO_EXC);
}
QNT_INLINE vint vi32_from_f32_floor(vf32 x) {
    return vi32_from_f32_trunc(_mm512_roundscale_ps(x, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC));
}
QNT_INLINE vf32 vf32_trunc(vf32 x) { return _mm512_roundscale_ps(x, _MM_FROUND_TO_ZERO | _MM_FROUND_NO_EXC); }

/* Folds the four quarters of x into one. */
#define QNT_FOLD_512(x, bits, from_bits, fold)                               \
    ((x) = fold(x, from_bits(_mm512_shuffle_i32x4(bits(x), bits(x), 0x4E))), \
     low128(bits(fold(x, from_bits(_mm512_shuffle_i32x4(bits(x), bits(x), 0xB1))))))
QNT_INLINE float vf32_reduce_min(vf32 x) {
    return reduce128_min_f32(QNT_FOLD_512(x, vf32_bits, vf32_from_bits, vf32_min));
}
QNT_INLINE float vf32_reduce_max(vf32 x) {
    return reduce128_max_f32(QNT_FOLD_512(x, vf32_bits, vf32_from_bits, vf32_max));
}
QNT_INLINE int32_t vi32_reduce_add(vint x) { return reduce128_add_i32(QNT_FOLD_512(x, , , vi32_add)); }
QNT_INLINE int32_t vi32_reduce_min(vint x) { return reduce128_min_i32(QNT_FOLD_512(x, , , vi32_min)); }
QNT_INLINE int32_t vi32_reduce_max(vint x) { return reduce128_max_i32(QNT_FOLD_512(x, , , vi32_max)); }

QNT_INLINE vf64 vf64_from_f32_low(vf32 x) { return _mm512_cvtps_pd(_mm512_castps512_ps256(x)); }
QNT_INLINE vf64 vf64_from_f32_high(vf32 x) {
    return _mm512_cvtps_pd(_mm256_castsi256_ps(high256(vf32_bits(x))));
}
QNT_INLINE vf64 vf64_from_i32_low(vint x) { return _mm512_cvtepi32_pd(low256(x)); }
QNT_INLINE vf64 vf64_from_i32_high(vint x) { return _mm512_cvtepi32_pd(high256(x)); }
QNT_INLINE vf32 vf32_from_f64(vf64 low, vf64 high) {
    return vf32_from_bits(
        join256(_mm256_castps_si256(_mm512_cvtpd_ps(low)), _mm256_castps_si256(_mm512_cvtpd_ps(high))));
}
QNT_INLINE vint vi32_from_f64_trunc(vf64 low, vf64 high) {
    return join256(_mm512_cvttpd_epi32(low), _mm512_cvttpd_epi32(high));
}

/* Packs work within each 128-bit quarter; this interleaves the quarters' 32-bit pieces again. */
QNT_INLINE vint v_restore_order(vint x) {
    return _mm512_permutexvar_epi32(_mm512_set_epi32(15, 11, 7, 3, 14, 10, 6, 2, 13, 9, 5, 1, 12, 8, 4, 0),
                                    x);
}

QNT_INLINE vint vi32_widen_i8(vint x) { return _mm512_cvtepi8_epi32(low128(x)); }
QNT_INLINE vint vi32_widen_u8(vint x) { return _mm512_cvtepu8_epi32(low128(x)); }
QNT_INLINE vint vi32_widen_i16(vint x) { return _mm512_cvtepi16_epi32(low256(x)); }
QNT_INLINE vint vi32_widen_u16(vint x) { return _mm512_cvtepu16_epi32(low256(x)); }
QNT_INLINE vf32 vf32_widen_f16(vint x) { return _mm512_cvtph_ps(low256(x)); }
QNT_INLINE vint v_load_widened(const void *p, qnt_type type) {
    switch (type) {
    case QNT_FLOAT16: return vf32_bits(_mm512_cvtph_ps(_mm256_loadu_si256(p)));
    case QNT_INT16: return _mm512_cvtepi16_epi32(_mm256_loadu_si256(p));
    case QNT_UINT16: return _mm512_cvtepu16_epi32(_mm256_loadu_si256(p));
    case QNT_INT8: return _mm512_cvtepi8_epi32(_mm_loadu_si128(p));
    default: return _mm512_cvtepu8_epi32(_mm_loadu_si128(p));
    }
}
QNT_INLINE vint vi32_narrow_8(vint x) { return _mm512_castsi128_si512(_mm512_cvtepi32_epi8(x)); }
QNT_INLINE vint vi32_narrow_16(vint x) { return _mm512_castsi256_si512(_mm512_cvtepi32_epi16(x)); }
QNT_INLINE vint vf32_narrow_f16(vf32 x) {
    return _mm512_castsi256_si512(_mm512_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

#endif
