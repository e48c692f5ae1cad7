/* The vocabulary in AVX2, with FMA and F16C. */
#ifndef QNT_KERNELS_SIMD_X86_AVX2_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_AVX2_H_PER_TIER

typedef __m256 vf32;
typedef __m256d vf64;
typedef __m256i vint;
typedef __m256 vmask;
typedef __m256d vmask64;

#include "kernels/simd/x86/any_width.h"

QNT_INLINE __m128i low128(vint x) { return _mm256_castsi256_si128(x); }
QNT_INLINE __m128i high128(vint x) { return _mm256_extracti128_si256(x, 1); }
QNT_INLINE vint join128(__m128i low, __m128i high) {
    return _mm256_inserti128_si256(_mm256_castsi128_si256(low), high, 1);
}

QNT_INLINE vint v_load(const void *p) { return _mm256_loadu_si256(p); }
QNT_INLINE vint v_load_half(const void *p) { return _mm256_castsi128_si256(_mm_loadu_si128(p)); }
QNT_INLINE vint v_load_quarter(const void *p) { return _mm256_castsi128_si256(_mm_loadl_epi64(p)); }
QNT_INLINE vint v_load_table(const void *p) { return _mm256_broadcastsi128_si256(_mm_loadu_si128(p)); }
QNT_INLINE void v_store(void *p, vint v) { _mm256_storeu_si256(p, v); }
QNT_INLINE void v_store_half(void *p, vint v) { _mm_storeu_si128(p, low128(v)); }
QNT_INLINE void v_store_quarter(void *p, vint v) { _mm_storel_epi64(p, low128(v)); }
QNT_INLINE void v_stream(void *p, vint v) { _mm256_stream_si256(p, v); }

QNT_INLINE vint v_load_partial(const void *p, size_t bytes) {
    if (bytes <= 16)
        return join128(load128_partial(p, bytes), _mm_setzero_si128());
    return join128(_mm_loadu_si128(p), load128_partial((const uint8_t *)p + 16, bytes - 16));
}

QNT_INLINE void v_store_partial(void *p, vint v, size_t bytes) {
    if (bytes > 16) {
        v_store_half(p, v);
        store128_partial((uint8_t *)p + 16, high128(v), bytes - 16);
    } else {
        store128_partial(p, low128(v), bytes);
    }
}

QNT_INLINE vint vf32_bits(vf32 x) { return _mm256_castps_si256(x); }
QNT_INLINE vf32 vf32_from_bits(vint x) { return _mm256_castsi256_ps(x); }
QNT_INLINE vint vf64_bits(vf64 x) { return _mm256_castpd_si256(x); }
QNT_INLINE vf64 vf64_from_bits(vint x) { return _mm256_castsi256_pd(x); }
QNT_INLINE vint v_and(vint a, vint b) { return _mm256_and_si256(a, b); }
QNT_INLINE vint v_or(vint a, vint b) { return _mm256_or_si256(a, b); }
QNT_INLINE vint v_xor(vint a, vint b) { return _mm256_xor_si256(a, b); }

QNT_INLINE vmask vf32_less(vf32 a, vf32 b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
QNT_INLINE vmask vf32_equal(vf32 a, vf32 b) { return _mm256_cmp_ps(a, b, _CMP_EQ_OQ); }
QNT_INLINE vmask64 vf64_less(vf64 a, vf64 b) { return _mm256_cmp_pd(a, b, _CMP_LT_OQ); }
QNT_INLINE vmask64 vf64_equal(vf64 a, vf64 b) { return _mm256_cmp_pd(a, b, _CMP_EQ_OQ); }
QNT_INLINE vmask vi32_less(vint a, vint b) { return vf32_from_bits(_mm256_cmpgt_epi32(b, a)); }
QNT_INLINE vmask vi32_equal(vint a, vint b) { return vf32_from_bits(_mm256_cmpeq_epi32(a, b)); }
QNT_INLINE vint vi32_select(vmask m, vint yes, vint no) { return _mm256_blendv_epi8(no, yes, vf32_bits(m)); }
QNT_INLINE vf32 vf32_zero_nan(vf32 x) { return _mm256_and_ps(x, vf32_equal(x, x)); }

QNT_INLINE float vf32_reduce_min(vf32 x) {
    return reduce128_min_f32(low128(vf32_bits(vf32_min(x, _mm256_permute2f128_ps(x, x, 1)))));
}
QNT_INLINE float vf32_reduce_max(vf32 x) {
    return reduce128_max_f32(low128(vf32_bits(vf32_max(x, _mm256_permute2f128_ps(x, x, 1)))));
}
QNT_INLINE int32_t vi32_reduce_add(vint x) { return reduce128_add_i32(_mm_add_epi32(low128(x), high128(x))); }
QNT_INLINE int32_t vi32_reduce_min(vint x) { return reduce128_min_i32(_mm_min_epi32(low128(x), high128(x))); }
QNT_INLINE int32_t vi32_reduce_max(vint x) { return reduce128_max_i32(_mm_max_epi32(low128(x), high128(x))); }

QNT_INLINE vf64 vf64_from_f32_low(vf32 x) { return _mm256_cvtps_pd(_mm256_castps256_ps128(x)); }
QNT_INLINE vf64 vf64_from_f32_high(vf32 x) { return _mm256_cvtps_pd(_mm256_extractf128_ps(x, 1)); }
QNT_INLINE vf64 vf64_from_i32_low(vint x) { return _mm256_cvtepi32_pd(low128(x)); }
QNT_INLINE vf64 vf64_from_i32_high(vint x) { return _mm256_cvtepi32_pd(high128(x)); }
QNT_INLINE vf32 vf32_from_f64(vf64 low, vf64 high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm256_cvtpd_ps(low)), _mm256_cvtpd_ps(high), 1);
}
QNT_INLINE vint vi32_from_f64_trunc(vf64 low, vf64 high) {
    return join128(_mm256_cvttpd_epi32(low), _mm256_cvttpd_epi32(high));
}

/* Packs and byte shuffles work within each 128-bit half; this interleaves the halves' 32-bit pieces again. */
QNT_INLINE vint v_restore_order(vint x) {
    return _mm256_permutevar8x32_epi32(x, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
}

QNT_INLINE vint vi32_widen_i8(vint x) { return _mm256_cvtepi8_epi32(low128(x)); }
QNT_INLINE vint vi32_widen_u8(vint x) { return _mm256_cvtepu8_epi32(low128(x)); }
QNT_INLINE vint vi32_widen_i16(vint x) { return _mm256_cvtepi16_epi32(low128(x)); }
QNT_INLINE vint vi32_widen_u16(vint x) { return _mm256_cvtepu16_epi32(low128(x)); }
QNT_INLINE vf32 vf32_widen_f16(vint x) { return _mm256_cvtph_ps(low128(x)); }
QNT_INLINE vint v_load_widened(const void *p, qnt_type type) {
    switch (type) {
    case QNT_FLOAT16: return vf32_bits(_mm256_cvtph_ps(_mm_loadu_si128(p)));
    case QNT_INT16: return _mm256_cvtepi16_epi32(_mm_loadu_si128(p));
    case QNT_UINT16: return _mm256_cvtepu16_epi32(_mm_loadu_si128(p));
    case QNT_INT8: return _mm256_cvtepi8_epi32(_mm_loadl_epi64(p));
    default: return _mm256_cvtepu8_epi32(_mm_loadl_epi64(p));
    }
}
QNT_INLINE vint vi32_narrow_8(vint x) {
    return v_restore_order(_mm256_shuffle_epi8(x, vi32_set(0x0C080400)));
}
QNT_INLINE vint vi32_narrow_16(vint x) {
    return _mm256_permute4x64_epi64(_mm256_shuffle_epi8(x, _mm256_set1_epi64x(0x0D0C090805040100)), 0x08);
}
QNT_INLINE vint vf32_narrow_f16(vf32 x) {
    return _mm256_castsi128_si256(_mm256_cvtps_ph(x, _MM_FROUND_TO_NEAREST_INT));
}

QNT_INLINE vint vu64_load_widened(const void *p, size_t size) {
    return size == 1   ? _mm256_cvtepu8_epi64(_mm_cvtsi32_si128(qnt_load_i32(p, 0)))
           : size == 2 ? _mm256_cvtepu16_epi64(_mm_loadl_epi64(p))
                       : _mm256_cvtepu32_epi64(_mm_loadu_si128(p));
}
QNT_INLINE vf64 vf64_fma(vf64 a, vf64 b, vf64 c) { return _mm256_fmadd_pd(a, b, c); }
QNT_INLINE void vf64_store_as_f32(float *p, vf64 x, float most) {
    _mm_storeu_ps(p, _mm_min_ps(_mm256_cvtpd_ps(x), _mm_set1_ps(most)));
}

#endif
