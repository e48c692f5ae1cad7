/* The vocabulary in WebAssembly. It uses no relaxed SIMD, whose results depend on the CPU underneath. */
#ifndef QNT_KERNELS_SIMD_WASM_OPS_H_PER_TIER
#define QNT_KERNELS_SIMD_WASM_OPS_H_PER_TIER

#define V_BYTES 16U
#define V_HAS_FMA 0
#define V_HAS_DOT 0
#define V_HAS_WIDENING_LOAD 0
#define V_HAS_BYTE_SHIFT 0
#define V_HAS_SATURATING_ADD 0
#define V_SIGNED_INPUTS 0
#define V_HAS_TIES_AWAY 0
#define V_CONVERT_SATURATES 1
/* There is no V_CONSTRAINT: the runtime orders the instructions, and clang 19 crashes on a vector in
 * assembly. */

#ifdef QNT_EMULATED
#include "kernels/simd/wasm/emulated.h"
#else
#include <wasm_simd128.h>
#endif

#include "kernels/simd/wasm/simd128.h"

#include "kernels/simd/software_f16.h"
#include "kernels/simd/wasm/bytes.h"
#include "kernels/simd/wasm/fixed_point.h"

#endif
