/* WebAssembly's SIMD through SIMDe, with its roundings and conversions made exact. */
#ifndef QNT_KERNELS_SIMD_WASM_EMULATED_H
#define QNT_KERNELS_SIMD_WASM_EMULATED_H

#include "kernels/simd/emulation.h"

#include <simde/wasm/simd128.h>

#undef wasm_f32x4_nearest
QNT_FILL1(wasm_f32x4_nearest, v128_t, f32, v128_t, rintf(a.f32[i]))
#undef wasm_f32x4_trunc
QNT_FILL1(wasm_f32x4_trunc, v128_t, f32, v128_t, truncf(a.f32[i]))
#undef wasm_f32x4_floor
QNT_FILL1(wasm_f32x4_floor, v128_t, f32, v128_t, floorf(a.f32[i]))
/* These saturate as Arm's do. */
#undef wasm_i32x4_trunc_sat_f32x4
QNT_FILL1(wasm_i32x4_trunc_sat_f32x4, v128_t, i32, v128_t, qnt_arm_to_i32(truncf(a.f32[i])))
#undef wasm_i32x4_trunc_sat_f64x2_zero
QNT_FILL1(wasm_i32x4_trunc_sat_f64x2_zero, v128_t, i32, v128_t, i < 2 ? qnt_arm_to_i32(trunc(a.f64[i])) : 0)

#endif
