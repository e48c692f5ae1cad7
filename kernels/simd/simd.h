/* The vector ops of the tier being compiled. vocabulary.h lists those that each architecture defines, and
 * derived.h and memory.h make more from them. */
#ifndef QNT_KERNELS_SIMD_SIMD_H_PER_TIER
#define QNT_KERNELS_SIMD_SIMD_H_PER_TIER

#include "kernels/scalar.h"
#include "kernels/simd/loops.h"

#define V_LANES ((size_t)V_BYTES / 4) /* of 32 bits */

#if QNT_ON_X86
#include "kernels/simd/x86/ops.h"
#elif QNT_ON_ARM
#include "kernels/simd/arm/ops.h"
#elif QNT_ON_WASM
#include "kernels/simd/wasm/ops.h"
#else
#error "this tier has no vocabulary"
#endif

#include "kernels/simd/derived.h"
#include "kernels/simd/memory.h"

/* This only checks the definitions, and under the single file's pragmas gcc may object to the repetition. */
#ifndef QNT_SINGLE_FILE
#include "kernels/simd/vocabulary.h"
#endif

#endif
