/* SSE4.1 and AVX2 through SIMDe, with its gaps filled. */
#ifndef QNT_KERNELS_SIMD_X86_EMULATED_AVX2_H
#define QNT_KERNELS_SIMD_X86_EMULATED_AVX2_H

#include "kernels/simd/emulation.h"

#include <simde/x86/avx2.h>
#include <simde/x86/fma.h>

#ifndef _MM_FROUND_NO_EXC
#define _MM_FROUND_NO_EXC SIMDE_MM_FROUND_NO_EXC
#endif

#ifndef __SSE2__
#undef _mm_cvtps_epi32
QNT_FILL1(_mm_cvtps_epi32, __m128i, i32, __m128, qnt_x86_to_i32(rintf(a.f32[i])))
#undef _mm_cvttps_epi32
QNT_FILL1(_mm_cvttps_epi32, __m128i, i32, __m128, qnt_x86_to_i32(truncf(a.f32[i])))
#undef _mm_cvttpd_epi32
QNT_FILL1(_mm_cvttpd_epi32, __m128i, i32, __m128d, i < 2 ? qnt_x86_to_i32(trunc(a.f64[i])) : 0)
#undef _mm_min_ps
QNT_FILL2(_mm_min_ps, __m128, f32, __m128, __m128, a.f32[i] < b.f32[i] ? a.f32[i] : b.f32[i])
#undef _mm_max_ps
QNT_FILL2(_mm_max_ps, __m128, f32, __m128, __m128, a.f32[i] > b.f32[i] ? a.f32[i] : b.f32[i])
#undef _mm_min_pd
QNT_FILL2(_mm_min_pd, __m128d, f64, __m128d, __m128d, a.f64[i] < b.f64[i] ? a.f64[i] : b.f64[i])
#undef _mm_max_pd
QNT_FILL2(_mm_max_pd, __m128d, f64, __m128d, __m128d, a.f64[i] > b.f64[i] ? a.f64[i] : b.f64[i])
#undef _mm_slli_epi32
QNT_FILL2(_mm_slli_epi32, __m128i, u32, __m128i, int, a.u32[i] << b.i32[0])
#undef _mm_srli_epi32
QNT_FILL2(_mm_srli_epi32, __m128i, u32, __m128i, int, a.u32[i] >> b.i32[0])
#undef _mm_srai_epi32
QNT_FILL2(_mm_srai_epi32, __m128i, i32, __m128i, int, a.i32[i] >> b.i32[0])
#endif

#undef _mm_round_ps
QNT_FILL2(_mm_round_ps, __m128, f32, __m128, int, (float)qnt_x86_round(a.f32[i], b.i32[0]))
#undef _mm256_round_ps
QNT_FILL2(_mm256_round_ps, __m256, f32, __m256, int, (float)qnt_x86_round(a.f32[i], b.i32[0]))
#undef _mm256_cvtps_epi32
QNT_FILL1(_mm256_cvtps_epi32, __m256i, i32, __m256, qnt_x86_to_i32(rintf(a.f32[i])))
#undef _mm256_cvttps_epi32
QNT_FILL1(_mm256_cvttps_epi32, __m256i, i32, __m256, qnt_x86_to_i32(truncf(a.f32[i])))
#undef _mm256_min_ps
QNT_FILL2(_mm256_min_ps, __m256, f32, __m256, __m256, a.f32[i] < b.f32[i] ? a.f32[i] : b.f32[i])
#undef _mm256_max_ps
QNT_FILL2(_mm256_max_ps, __m256, f32, __m256, __m256, a.f32[i] > b.f32[i] ? a.f32[i] : b.f32[i])
#undef _mm256_fmadd_ps
QNT_FILL3(_mm256_fmadd_ps, __m256, f32, __m256, __m256, __m256, fmaf(a.f32[i], b.f32[i], c.f32[i]))
#undef _mm256_fmadd_pd
QNT_FILL3(_mm256_fmadd_pd, __m256d, f64, __m256d, __m256d, __m256d, fma(a.f64[i], b.f64[i], c.f64[i]))
#undef _mm256_cvtph_ps
QNT_FILL1(_mm256_cvtph_ps, __m256, f32, __m128i, qnt_f32_from_f16(a.u16[i]))
#undef _mm256_cvtps_ph
QNT_FILL2(_mm256_cvtps_ph, __m128i, u16, __m256, int, qnt_f16_from_f32(a.f32[i]))
#undef _mm256_slli_epi32
QNT_FILL2(_mm256_slli_epi32, __m256i, u32, __m256i, int, a.u32[i] << b.i32[0])
#undef _mm256_srli_epi32
QNT_FILL2(_mm256_srli_epi32, __m256i, u32, __m256i, int, a.u32[i] >> b.i32[0])
#undef _mm256_srai_epi32
QNT_FILL2(_mm256_srai_epi32, __m256i, i32, __m256i, int, a.i32[i] >> b.i32[0])
#undef _mm256_dpbusd_epi32
QNT_FILL3(_mm256_dpbusd_epi32, __m256i, u32, __m256i, __m256i, __m256i,
          a.u32[i] + QNT_FOUR_PRODUCTS(b.u8 + 4 * i, c.i8 + 4 * i))
#undef _mm256_castsi128_si256
QNT_FILL1(_mm256_castsi128_si256, __m256i, i32, __m128i, i < 4 ? a.i32[i] : -1)

#ifndef __SSE2__
#undef _mm_srli_epi16
QNT_FILL2(_mm_srli_epi16, __m128i, u16, __m128i, int, (uint16_t)(a.u16[i] >> b.i32[0]))
#endif
#undef _mm256_srli_epi16
QNT_FILL2(_mm256_srli_epi16, __m256i, u16, __m256i, int, (uint16_t)(a.u16[i] >> b.i32[0]))

#endif
