/* The gaps in SIMDe that kernels/simd/narrow.h meets. An emulated build has one tier to a file. */
#ifndef QNT_KERNELS_SIMD_EMULATED_NARROW_H
#define QNT_KERNELS_SIMD_EMULATED_NARROW_H

#include "kernels/simd/emulated/lanes.h"

#if QNT_ON_ARM
#undef vshrn_n_s32
QNT_FILL2(vshrn_n_s32, int16x4_t, i16, int32x4_t, int, (int16_t)(a.i32[i] >> b.i32[0]))
#else
#ifndef __SSE2__
#undef _mm_srli_epi16
QNT_FILL2(_mm_srli_epi16, __m128i, u16, __m128i, int, (uint16_t)(a.u16[i] >> b.i32[0]))
#endif
#undef _mm256_srli_epi16
QNT_FILL2(_mm256_srli_epi16, __m256i, u16, __m256i, int, (uint16_t)(a.u16[i] >> b.i32[0]))
#endif

#if QNT_ON_AVX512
#undef _mm512_srli_epi16
QNT_FILL2(_mm512_srli_epi16, __m512i, u16, __m512i, int, (uint16_t)(a.u16[i] >> b.i32[0]))
#endif

#endif
