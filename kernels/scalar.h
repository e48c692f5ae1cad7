/* Single-value arithmetic for the reference kernels. It is all inline because kernels may not call libm. */
#ifndef QNT_KERNELS_SCALAR_H
#define QNT_KERNELS_SCALAR_H

#include "kernels/strict_float.h"

#include "base/numbers.h"
#include "kernels/tier.h"

QNT_INLINE float qnt_f32_with_sign_of(float magnitude, float sign) {
    return qnt_f32_from_bits(qnt_f32_bits(magnitude) | (qnt_f32_bits(sign) & QNT_F32_SIGN));
}

/* A product passes through one of these on its way to an add, so that no compiler flag can fuse the two. */
#if (defined(__GNUC__) || defined(__clang__)) && defined(__x86_64__) && !defined(__arm64ec__)
#define QNT_KEEP_ROUNDED(value) __asm__("" : "+v"(value))
#elif (defined(__GNUC__) || defined(__clang__)) && defined(__aarch64__)
#define QNT_KEEP_ROUNDED(value) __asm__("" : "+w"(value))
#elif defined(__wasm__)
#define QNT_KEEP_ROUNDED(value) (void)(value) /* only relaxed SIMD fuses, and strict_float.h refuses that */
#endif

QNT_INLINE float qnt_f32_unfused(float product) {
#ifdef QNT_KEEP_ROUNDED
    QNT_KEEP_ROUNDED(product);
    return product;
#else
    volatile float stored = product;
    return stored;
#endif
}

QNT_INLINE double qnt_f64_unfused(double product) {
#ifdef QNT_KEEP_ROUNDED
    QNT_KEEP_ROUNDED(product);
    return product;
#else
    volatile double stored = product;
    return stored;
#endif
}

/* The nearest integer. Floats from 2^23 up have no fraction bits, so adding 2^23 rounds the fraction off. */
QNT_INLINE float qnt_f32_round(float x, bool ties_away) {
    const float magnitude = qnt_f32_abs(qnt_f32_unfused(x));
    if (!(magnitude < 0x1p23F))
        return x;
    const float even = qnt_f32_unfused(magnitude + 0x1p23F) - 0x1p23F;
    return qnt_f32_with_sign_of(ties_away && magnitude - even == 0.5F ? even + 1 : even, x);
}

/* By bits, since a branch on the sign of real data is mispredicted half the time. */
QNT_INLINE double qnt_f64_with_sign_of(double magnitude, double sign) {
    uint64_t bits[2];
    memcpy(&bits[0], &magnitude, sizeof magnitude);
    memcpy(&bits[1], &sign, sizeof sign);
    bits[0] = (bits[0] & INT64_MAX) | (bits[1] & ~(uint64_t)INT64_MAX);
    memcpy(&magnitude, &bits[0], sizeof magnitude);
    return magnitude;
}

QNT_INLINE double qnt_f64_round(double x, bool ties_away) {
    const double magnitude = qnt_f64_unfused(qnt_f64_with_sign_of(x, 1));
    if (!(magnitude < 0x1p52))
        return x;
    const double even = qnt_f64_unfused(magnitude + 0x1p52) - 0x1p52;
    const double rounded = ties_away && magnitude - even == 0.5 ? even + 1 : even;
    return qnt_f64_with_sign_of(rounded, x);
}

QNT_INLINE uint16_t qnt_f16_from_f32(float x) {
    const uint32_t sign = qnt_f32_bits(x) >> 16 & 0x8000;
    const float magnitude = qnt_f32_abs(x);
    if (qnt_f32_is_nan(x))
        return 0x7E00;
    if (magnitude >= 65520.0F)
        return (uint16_t)(sign | 0x7C00);
    if (magnitude < 0x1p-14F)
        return (uint16_t)(sign | (uint32_t)qnt_f32_round(magnitude * 0x1p24F, false));
    const uint32_t rebiased = qnt_f32_bits(magnitude) - ((127U - 15) << 23);
    return (uint16_t)(sign | (rebiased + 0xFFF + (rebiased >> 13 & 1)) >> 13);
}

QNT_INLINE uint16_t qnt_bf16_from_f32(float x) {
    const uint32_t bits = qnt_f32_is_nan(x) ? QNT_F32_QUIET_NAN : qnt_f32_bits(x);
    return (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

enum { QNT_CACHE_LINE = 64 };

/* Whether n elements outgrow the last cache of a typical CPU. */
QNT_INLINE bool qnt_is_beyond_cache(size_t n, qnt_type type) {
    return n >= ((size_t)32 << 20) / qnt_element_size(type);
}

QNT_INLINE void qnt_store_real(void *data, size_t i, qnt_type type, float x) {
    switch (type) {
    case QNT_FLOAT16: qnt_store_u16(data, i, qnt_f16_from_f32(x)); break;
    case QNT_BFLOAT16: qnt_store_u16(data, i, qnt_bf16_from_f32(x)); break;
    case QNT_FLOAT64: qnt_store_f64(data, i, x); break;
    default: qnt_store_f32(data, i, x);
    }
}

#endif
