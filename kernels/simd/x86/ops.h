/* The vocabulary on x86. */
#ifndef QNT_KERNELS_SIMD_X86_OPS_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_OPS_H_PER_TIER

#define V_HAS_FMA (!QNT_ON(sse4))
#define V_HAS_DOT (QNT_HAS(AVX_VNNI) || QNT_HAS(AVX512_VNNI))
#define V_HAS_WIDENING_LOAD QNT_ON(avx2)
#define V_HAS_BYTE_SHIFT 0
#define V_HAS_SATURATING_ADD 0
#define V_SIGNED_INPUTS 0
#define V_HAS_TIES_AWAY 0
#define V_CONVERT_SATURATES 0
#define V_CONSTRAINT "v"

/* A native build takes the compiler's header, because SIMDe can fall back to emulation unannounced. */
#if defined(QNT_EMULATED) && QNT_ON(avx512)
#include "kernels/simd/x86/emulated_avx512.h"
#elif defined(QNT_EMULATED)
#include "kernels/simd/x86/emulated_avx2.h"
#else
#include <immintrin.h>
#endif

/* MM(add_ps) is _mm_add_ps, _mm256_add_ps or _mm512_add_ps. */
#if QNT_ON(avx512)
#define V_BYTES 64U
#define MM(name) _mm512_##name
#include "kernels/simd/x86/avx512.h"
#elif QNT_ON(avx2)
#define V_BYTES 32U
#define MM(name) _mm256_##name
#include "kernels/simd/x86/avx2.h"
#elif QNT_ON(sse4)
#define V_BYTES 16U
#define MM(name) _mm_##name
#include "kernels/simd/x86/sse4.h"
#else
#error "this tier has no vocabulary"
#endif

#include "kernels/simd/x86/bytes.h"
#include "kernels/simd/x86/fixed_point.h"
#include "kernels/simd/x86/shuffles.h"

#endif
