/* SIMDe's gaps and faults among the intrinsics of kernels/simd/fixed_point.h. */
#ifndef QNT_KERNELS_SIMD_EMULATED_FIXED_POINT_H
#define QNT_KERNELS_SIMD_EMULATED_FIXED_POINT_H

#if QNT_ON_ARM
#undef vqrdmulhq_s32
QNT_FILL2(vqrdmulhq_s32, int32x4_t, i32, int32x4_t, int32x4_t,
          (int32_t)qnt_i64_clamp(((int64_t)a.i32[i] * b.i32[i] + (1 << 30)) >> 31, INT32_MIN, INT32_MAX))
#undef vqshlq_s32 /* counts from 0 to 31 */
QNT_FILL2(vqshlq_s32, int32x4_t, i32, int32x4_t, int32x4_t,
          (int32_t)qnt_i64_clamp(a.i32[i] * (INT64_C(1) << b.i32[i]), INT32_MIN, INT32_MAX))
#undef vrshlq_s32 /* counts from -31 to 0 */
QNT_FILL2(vrshlq_s32, int32x4_t, i32, int32x4_t, int32x4_t,
          (int32_t)((a.i32[i] + (INT64_C(1) << -b.i32[i] >> 1)) >> -b.i32[i]))
#elif QNT_ON_AVX512
#undef _mm512_srav_epi32 /* counts from 0 to 31 */
QNT_FILL2(_mm512_srav_epi32, __m512i, i32, __m512i, __m512i, a.i32[i] >> b.i32[i])
#endif

#endif
