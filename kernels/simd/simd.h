/* The vector vocabulary of the tier being compiled; vocabulary.h lists its words. */
#ifndef QNT_KERNELS_SIMD_SIMD_H_PER_TIER
#define QNT_KERNELS_SIMD_SIMD_H_PER_TIER

#include "kernels/scalar.h"
#include "kernels/simd/vocabulary.h"

/* A native build takes the compiler's header, because SIMDe can fall back to emulation unannounced. */
#if QNT_ON_ARM && defined(QNT_EMULATED)
#include "kernels/simd/emulated/neon.h"
#elif QNT_ON_ARM
#include <arm_neon.h>
#elif QNT_ON_AVX512 && defined(QNT_EMULATED)
#include "kernels/simd/emulated/avx512.h"
#elif defined(QNT_EMULATED)
#include "kernels/simd/emulated/avx2.h"
#else
#include <immintrin.h>
#endif

#if QNT_ON_ARM
#include "kernels/simd/neon.h"
#elif QNT_ON_AVX512
#include "kernels/simd/avx512.h"
#elif QNT_ON(avx2)
#include "kernels/simd/avx2.h"
#else
#include "kernels/simd/sse4.h"
#endif

#include "kernels/simd/derived.h"
#include "kernels/simd/memory.h"

#endif
