/* Words and hints for multiplying 8-bit codes. */
#ifndef QNT_KERNELS_SIMD_PRODUCTS_H_PER_TIER
#define QNT_KERNELS_SIMD_PRODUCTS_H_PER_TIER

#include "kernels/simd/simd.h"
#ifdef QNT_EMULATED
#include "kernels/simd/emulated/products.h"
#endif

#define V_HAS_DOT (QNT_ON(avx512vnni) || QNT_ON(neondot))

/* (sum, x, w): adds four products of bytes to each lane. w is signed; x is signed on Arm, unsigned on x86. */
#define vi32_add_dot TIERED(vi32_add_dot)
/* Interleave the low or high halves of each 16 bytes of two vectors. */
#define vi8_zip TIERED(vi8_zip)
#define vi16_zip TIERED(vi16_zip)
/* Arm only: the int16 products of the low or high eight bytes. */
#define vi16_product TIERED(vi16_product)
#define vi16_add_product TIERED(vi16_add_product)
#define vi16_subtract_product TIERED(vi16_subtract_product)
/* Returns its argument in a register. That stops the compiler from regrouping a chain of sums, which would
 * need more registers than there are. */
#define v_pinned TIERED(v_pinned)

/* Before a loop of constant length over an array that must live in registers. */
#if defined(QNT_EMULATED) || !defined(__OPTIMIZE__)
#define V_UNROLLED
#elif defined(__clang__)
#define V_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define V_UNROLLED _Pragma("GCC unroll 24")
#endif

QNT_INLINE vint v_pinned(vint x) {
#ifndef QNT_EMULATED
    QNT_KEEP_ROUNDED(x);
#endif
    return x;
}

#if QNT_ON_ARM

QNT_INLINE vint vi8_zip(vint a, vint b, bool high) {
    return OF_I8(high ? vzip2q_s8(AS_I8(a), AS_I8(b)) : vzip1q_s8(AS_I8(a), AS_I8(b)));
}

QNT_INLINE vint vi16_zip(vint a, vint b, bool high) {
    return OF_I16(high ? vzip2q_s16(AS_I16(a), AS_I16(b)) : vzip1q_s16(AS_I16(a), AS_I16(b)));
}

QNT_INLINE int8x8_t TIERED(low_bytes)(vint x) { return vget_low_s8(AS_I8(x)); }

QNT_INLINE vint vi16_product(vint a, vint b, bool high) {
    return OF_I16(high ? vmull_high_s8(AS_I8(a), AS_I8(b))
                       : vmull_s8(TIERED(low_bytes)(a), TIERED(low_bytes)(b)));
}

QNT_INLINE vint vi16_add_product(vint sum, vint a, vint b, bool high) {
    return OF_I16(high ? vmlal_high_s8(AS_I16(sum), AS_I8(a), AS_I8(b))
                       : vmlal_s8(AS_I16(sum), TIERED(low_bytes)(a), TIERED(low_bytes)(b)));
}

QNT_INLINE vint vi16_subtract_product(vint sum, vint a, vint b, bool high) {
    return OF_I16(high ? vmlsl_high_s8(AS_I16(sum), AS_I8(a), AS_I8(b))
                       : vmlsl_s8(AS_I16(sum), TIERED(low_bytes)(a), TIERED(low_bytes)(b)));
}

#else

QNT_INLINE vint vi8_zip(vint a, vint b, bool high) {
    return high ? MM(unpackhi_epi8)(a, b) : MM(unpacklo_epi8)(a, b);
}

QNT_INLINE vint vi16_zip(vint a, vint b, bool high) {
    return high ? MM(unpackhi_epi16)(a, b) : MM(unpacklo_epi16)(a, b);
}

#endif

/* Assembly, because gcc 12 copies the sum around each VPDPBUSD, and clang 14 hides its SDOT intrinsics from a
 * target pragma. */
#if V_HAS_DOT
QNT_INLINE vint vi32_add_dot(vint sum, vint x, vint w) {
#if defined(QNT_EMULATED) && QNT_ON_ARM
    sum = vdotq_s32(sum, AS_I8(x), AS_I8(w));
#elif defined(QNT_EMULATED)
    sum = _mm512_dpbusd_epi32(sum, x, w);
#elif QNT_ON_ARM
    __asm__("sdot %0.4s, %1.16b, %2.16b" : "+w"(sum) : "w"(x), "w"(w));
#else
    __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(x), "v"(w));
#endif
    return sum;
}
#endif

#endif
