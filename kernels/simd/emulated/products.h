/* What SIMDe lacks for kernels/simd/products.h and its users, or computes with signed overflow. */
#ifndef QNT_KERNELS_SIMD_EMULATED_PRODUCTS_H
#define QNT_KERNELS_SIMD_EMULATED_PRODUCTS_H

#define QNT_FOUR_PRODUCTS(x, w) \
    (uint32_t)((x)[0] * (w)[0] + (x)[1] * (w)[1] + (x)[2] * (w)[2] + (x)[3] * (w)[3])

#if QNT_ON_ARM
#undef vdotq_s32
QNT_FILL3(vdotq_s32, int32x4_t, u32, int32x4_t, int8x16_t, int8x16_t,
          a.u32[i] + QNT_FOUR_PRODUCTS(b.i8 + 4 * i, c.i8 + 4 * i))
#undef vpadalq_s16
QNT_FILL2(vpadalq_s16, int32x4_t, u32, int32x4_t, int16x8_t,
          a.u32[i] + (uint32_t)(b.i16[2 * i] + b.i16[2 * i + 1]))
#elif QNT_ON_AVX512
#undef _mm512_dpbusd_epi32
QNT_FILL3(_mm512_dpbusd_epi32, __m512i, u32, __m512i, __m512i, __m512i,
          a.u32[i] + QNT_FOUR_PRODUCTS(b.u8 + 4 * i, c.i8 + 4 * i))
#endif

#endif
