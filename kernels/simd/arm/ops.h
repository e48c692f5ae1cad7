/* The vocabulary on AArch64. */
#ifndef QNT_KERNELS_SIMD_ARM_OPS_H_PER_TIER
#define QNT_KERNELS_SIMD_ARM_OPS_H_PER_TIER

#define V_BYTES 16U
#define V_HAS_FMA 1
#define V_HAS_DOT QNT_HAS(DOTPROD)
#define V_HAS_WIDENING_LOAD 0
#define V_HAS_BYTE_SHIFT 1
#define V_HAS_SATURATING_ADD 1
#define V_SIGNED_INPUTS 1
#define V_HAS_TIES_AWAY 1
#define V_CONVERT_SATURATES 1
#define V_CONSTRAINT "w"

#ifdef QNT_EMULATED
#include "kernels/simd/arm/emulated.h"
#else
#include <arm_neon.h>
#endif

#include "kernels/simd/arm/neon.h"

#include "kernels/simd/arm/bytes.h"
#include "kernels/simd/arm/fixed_point.h"
#include "kernels/simd/arm/shuffles.h"

#endif
