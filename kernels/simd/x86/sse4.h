/* The vocabulary in SSE4.1. */
#ifndef QNT_KERNELS_SIMD_X86_SSE4_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_SSE4_H_PER_TIER

typedef __m128 vf32;
typedef __m128d vf64;
typedef __m128i vint;
typedef __m128 vmask;
typedef __m128d vmask64;

#include "kernels/simd/x86/any_width.h"

QNT_INLINE vint v_load(const void *p) { return _mm_loadu_si128(p); }
QNT_INLINE vint v_load_half(const void *p) { return _mm_loadl_epi64(p); }
QNT_INLINE vint v_load_quarter(const void *p) { return _mm_cvtsi32_si128(qnt_load_i32(p, 0)); }
QNT_INLINE vint v_load_partial(const void *p, size_t bytes) { return load128_partial(p, bytes); }
QNT_INLINE vint v_load_table(const void *p) { return v_load(p); }
QNT_INLINE void v_store(void *p, vint v) { _mm_storeu_si128(p, v); }
QNT_INLINE void v_store_half(void *p, vint v) { _mm_storel_epi64(p, v); }
QNT_INLINE void v_store_quarter(void *p, vint v) { qnt_store_i32(p, 0, _mm_cvtsi128_si32(v)); }
QNT_INLINE void v_store_partial(void *p, vint v, size_t bytes) { store128_partial(p, v, bytes); }
QNT_INLINE void v_stream(void *p, vint v) { _mm_stream_si128(p, v); }

QNT_INLINE vint vf32_bits(vf32 x) { return _mm_castps_si128(x); }
QNT_INLINE vf32 vf32_from_bits(vint x) { return _mm_castsi128_ps(x); }
QNT_INLINE vint vf64_bits(vf64 x) { return _mm_castpd_si128(x); }
QNT_INLINE vf64 vf64_from_bits(vint x) { return _mm_castsi128_pd(x); }
QNT_INLINE vint v_and(vint a, vint b) { return _mm_and_si128(a, b); }
QNT_INLINE vint v_or(vint a, vint b) { return _mm_or_si128(a, b); }
QNT_INLINE vint v_xor(vint a, vint b) { return _mm_xor_si128(a, b); }

QNT_INLINE vmask vf32_less(vf32 a, vf32 b) { return _mm_cmplt_ps(a, b); }
QNT_INLINE vmask vf32_equal(vf32 a, vf32 b) { return _mm_cmpeq_ps(a, b); }
QNT_INLINE vmask64 vf64_less(vf64 a, vf64 b) { return _mm_cmplt_pd(a, b); }
QNT_INLINE vmask64 vf64_equal(vf64 a, vf64 b) { return _mm_cmpeq_pd(a, b); }
QNT_INLINE vmask vi32_less(vint a, vint b) { return vf32_from_bits(_mm_cmpgt_epi32(b, a)); }
QNT_INLINE vmask vi32_equal(vint a, vint b) { return vf32_from_bits(_mm_cmpeq_epi32(a, b)); }
QNT_INLINE vint vi32_select(vmask m, vint yes, vint no) { return _mm_blendv_epi8(no, yes, vf32_bits(m)); }
QNT_INLINE vf32 vf32_zero_nan(vf32 x) { return _mm_and_ps(x, vf32_equal(x, x)); }

QNT_INLINE float vf32_reduce_min(vf32 x) { return reduce128_min_f32(vf32_bits(x)); }
QNT_INLINE float vf32_reduce_max(vf32 x) { return reduce128_max_f32(vf32_bits(x)); }
QNT_INLINE int32_t vi32_reduce_add(vint x) { return reduce128_add_i32(x); }
QNT_INLINE int32_t vi32_reduce_min(vint x) { return reduce128_min_i32(x); }
QNT_INLINE int32_t vi32_reduce_max(vint x) { return reduce128_max_i32(x); }

QNT_INLINE vf64 vf64_from_f32_low(vf32 x) { return _mm_cvtps_pd(x); }
QNT_INLINE vf64 vf64_from_f32_high(vf32 x) { return _mm_cvtps_pd(_mm_movehl_ps(x, x)); }
QNT_INLINE vf64 vf64_from_i32_low(vint x) { return _mm_cvtepi32_pd(x); }
QNT_INLINE vf64 vf64_from_i32_high(vint x) { return _mm_cvtepi32_pd(_mm_unpackhi_epi64(x, x)); }
QNT_INLINE vf32 vf32_from_f64(vf64 low, vf64 high) {
    return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
}
QNT_INLINE vint vi32_from_f64_trunc(vf64 low, vf64 high) {
    return _mm_unpacklo_epi64(_mm_cvttpd_epi32(low), _mm_cvttpd_epi32(high));
}

QNT_INLINE vint vi32_widen_i8(vint x) { return _mm_cvtepi8_epi32(x); }
QNT_INLINE vint vi32_widen_u8(vint x) { return _mm_cvtepu8_epi32(x); }
QNT_INLINE vint vi32_widen_i16(vint x) { return _mm_cvtepi16_epi32(x); }
QNT_INLINE vint vi32_widen_u16(vint x) { return _mm_cvtepu16_epi32(x); }
QNT_INLINE vint vi32_narrow_8(vint x) { return _mm_shuffle_epi8(x, vi32_set(0x0C080400)); }
QNT_INLINE vint vi32_narrow_16(vint x) { return _mm_shuffle_epi8(x, _mm_set1_epi64x(0x0D0C090805040100)); }
QNT_INLINE vint v_restore_order(vint x) { return x; }

#include "kernels/simd/software_f16.h"

#endif
