/* NEON through SIMDe, with its gaps filled. */
#ifndef QNT_KERNELS_SIMD_ARM_EMULATED_H
#define QNT_KERNELS_SIMD_ARM_EMULATED_H

#include "kernels/simd/emulation.h"

/* Even on an Arm host, whose own header would clash with the stand-ins. */
#define SIMDE_ARM_NEON_A32V7_NO_NATIVE
#define SIMDE_ARM_NEON_A32V8_NO_NATIVE
#define SIMDE_ARM_NEON_A64V8_NO_NATIVE
#include <simde/arm/neon.h>

#undef vdivq_f32
QNT_FILL2(vdivq_f32, float32x4_t, f32, float32x4_t, float32x4_t, a.f32[i] / b.f32[i])
#undef vdivq_f64
QNT_FILL2(vdivq_f64, float64x2_t, f64, float64x2_t, float64x2_t, a.f64[i] / b.f64[i])
#undef vfmaq_f32
QNT_FILL3(vfmaq_f32, float32x4_t, f32, float32x4_t, float32x4_t, float32x4_t,
          fmaf(b.f32[i], c.f32[i], a.f32[i]))
#undef vminq_f32
QNT_FILL2(vminq_f32, float32x4_t, f32, float32x4_t, float32x4_t,
          isnan(a.f32[i]) || a.f32[i] < b.f32[i] ? a.f32[i] : b.f32[i])
#undef vmaxq_f32
QNT_FILL2(vmaxq_f32, float32x4_t, f32, float32x4_t, float32x4_t,
          isnan(a.f32[i]) || a.f32[i] > b.f32[i] ? a.f32[i] : b.f32[i])
#undef vrndnq_f32
QNT_FILL1(vrndnq_f32, float32x4_t, f32, float32x4_t, rintf(a.f32[i]))
#undef vrndq_f32
QNT_FILL1(vrndq_f32, float32x4_t, f32, float32x4_t, truncf(a.f32[i]))
#undef vcvtnq_s32_f32
QNT_FILL1(vcvtnq_s32_f32, int32x4_t, i32, float32x4_t, qnt_arm_to_i32(rintf(a.f32[i])))
#undef vcvtaq_s32_f32
QNT_FILL1(vcvtaq_s32_f32, int32x4_t, i32, float32x4_t, qnt_arm_to_i32(roundf(a.f32[i])))
#undef vcvtmq_s32_f32
QNT_FILL1(vcvtmq_s32_f32, int32x4_t, i32, float32x4_t, qnt_arm_to_i32(floorf(a.f32[i])))
#undef vsqrtq_f32
QNT_FILL1(vsqrtq_f32, float32x4_t, f32, float32x4_t, sqrtf(a.f32[i]))
#undef vcvtq_s32_f32
QNT_FILL1(vcvtq_s32_f32, int32x4_t, i32, float32x4_t, qnt_arm_to_i32(truncf(a.f32[i])))
#undef vcvt_f64_f32
QNT_FILL1(vcvt_f64_f32, float64x2_t, f64, float32x2_t, a.f32[i])
#undef vcvt_f32_f64
QNT_FILL1(vcvt_f32_f64, float32x2_t, f32, float64x2_t, (float)a.f64[i])

/* Older releases have no float16x4_t, so halves stay integers. */
#undef vreinterpret_f16_u16
#define vreinterpret_f16_u16(halves) (halves)
#undef vreinterpret_u16_f16
#define vreinterpret_u16_f16(halves) (halves)
#undef vcvt_f32_f16
QNT_FILL1(vcvt_f32_f16, float32x4_t, f32, uint16x4_t, qnt_f32_from_f16(a.u16[i]))
#undef vcvt_f16_f32
QNT_FILL1(vcvt_f16_f32, uint16x4_t, u16, float32x4_t, qnt_f16_from_f32(a.f32[i]))

#undef vqrdmulhq_s32
QNT_FILL2(vqrdmulhq_s32, int32x4_t, i32, int32x4_t, int32x4_t,
          (int32_t)qnt_i64_clamp(((int64_t)a.i32[i] * b.i32[i] + (1 << 30)) >> 31, INT32_MIN, INT32_MAX))
#undef vqshlq_s32 /* counts from 0 to 31 */
QNT_FILL2(vqshlq_s32, int32x4_t, i32, int32x4_t, int32x4_t,
          (int32_t)qnt_i64_clamp(a.i32[i] * (INT64_C(1) << b.i32[i]), INT32_MIN, INT32_MAX))
#undef vrshlq_s32 /* counts from -31 to 0 */
QNT_FILL2(vrshlq_s32, int32x4_t, i32, int32x4_t, int32x4_t,
          (int32_t)((a.i32[i] + (INT64_C(1) << -b.i32[i] >> 1)) >> -b.i32[i]))
#undef vshrn_n_s32
QNT_FILL2(vshrn_n_s32, int16x4_t, i16, int32x4_t, int, (int16_t)(a.i32[i] >> b.i32[0]))
#undef vdotq_s32
QNT_FILL3(vdotq_s32, int32x4_t, u32, int32x4_t, int8x16_t, int8x16_t,
          a.u32[i] + QNT_FOUR_PRODUCTS(b.i8 + 4 * i, c.i8 + 4 * i))
#undef vmmlaq_s32
QNT_FILL3(vmmlaq_s32, int32x4_t, u32, int32x4_t, int8x16_t, int8x16_t,
          a.u32[i] + QNT_FOUR_PRODUCTS(b.i8 + i / 2 * 8, c.i8 + i % 2 * 8) +
              QNT_FOUR_PRODUCTS(b.i8 + i / 2 * 8 + 4, c.i8 + i % 2 * 8 + 4))
#undef vpadalq_s16
QNT_FILL2(vpadalq_s16, int32x4_t, u32, int32x4_t, int16x8_t,
          a.u32[i] + (uint32_t)(b.i16[2 * i] + b.i16[2 * i + 1]))

#endif
