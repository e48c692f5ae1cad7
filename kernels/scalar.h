/* Single-value arithmetic for the reference kernels. It is all inline because kernels may not call libm. */
#ifndef QNT_KERNELS_SCALAR_H
#define QNT_KERNELS_SCALAR_H

#include "kernels/strict_float.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "kernels/tier.h"
#include "quantkern/tensor.h"

#define QNT_F32_SIGN 0x80000000U
#define QNT_F32_INFINITY 0x7F800000U
#define QNT_F32_QUIET_NAN 0x7FC00000U

QNT_INLINE size_t qnt_min_size(size_t a, size_t b) { return a < b ? a : b; }
QNT_INLINE size_t qnt_max_size(size_t a, size_t b) { return a > b ? a : b; }
QNT_INLINE size_t qnt_divide_up(size_t n, size_t divisor) { return n / divisor + (n % divisor != 0); }

QNT_INLINE uint32_t qnt_f32_bits(float x) {
    uint32_t bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

QNT_INLINE float qnt_f32_from_bits(uint32_t bits) {
    float x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

QNT_INLINE float qnt_f32_abs(float x) { return qnt_f32_from_bits(qnt_f32_bits(x) & ~QNT_F32_SIGN); }
QNT_INLINE bool qnt_f32_is_nan(float x) { return (qnt_f32_bits(x) & ~QNT_F32_SIGN) > QNT_F32_INFINITY; }
QNT_INLINE bool qnt_f32_is_finite(float x) { return (qnt_f32_bits(x) & ~QNT_F32_SIGN) < QNT_F32_INFINITY; }

QNT_INLINE float qnt_f32_with_sign_of(float magnitude, float sign) {
    return qnt_f32_from_bits(qnt_f32_bits(magnitude) | (qnt_f32_bits(sign) & QNT_F32_SIGN));
}

QNT_INLINE float qnt_f32_clamp(float x, float low, float high) {
    const float raised = x < low ? low : x;
    return raised > high ? high : raised;
}

QNT_INLINE int64_t qnt_i64_clamp(int64_t x, int64_t low, int64_t high) {
    return x < low ? low : x > high ? high : x;
}

/* A product passes through one of these on its way to an add, so that no compiler flag can fuse the two. */
#if defined(__GNUC__) && defined(__x86_64__)
#define QNT_KEEP_ROUNDED(value) __asm__("" : "+v"(value))
#elif defined(__GNUC__) && defined(__aarch64__)
#define QNT_KEEP_ROUNDED(value) __asm__("" : "+w"(value))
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

QNT_INLINE float qnt_f32_from_f16(uint16_t half) {
    const uint32_t magnitude = half & 0x7FFFU;
    uint32_t bits = (magnitude << 13) + ((127U - 15) << 23);
    if (magnitude >= 0x7C00)
        bits |= QNT_F32_INFINITY;
    else if (magnitude < 0x400)
        bits = qnt_f32_bits((float)magnitude * 0x1p-24F);
    return qnt_f32_from_bits(bits | (half & 0x8000U) << 16);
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

QNT_INLINE float qnt_f32_from_bf16(uint16_t half) { return qnt_f32_from_bits((uint32_t)half << 16); }

QNT_INLINE uint16_t qnt_bf16_from_f32(float x) {
    const uint32_t bits = qnt_f32_is_nan(x) ? QNT_F32_QUIET_NAN : qnt_f32_bits(x);
    return (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

/* Finite values stay finite. */
QNT_INLINE float qnt_f32_from_f64(double x) {
    if (x > FLT_MAX && x <= DBL_MAX)
        return FLT_MAX;
    if (x < -FLT_MAX && x >= -DBL_MAX)
        return -FLT_MAX;
    return (float)x;
}

/* For types of whole bytes. It folds to a constant when the type is one. */
QNT_INLINE size_t qnt_element_size(qnt_type type) {
    switch (type) {
    case QNT_FLOAT64: return 8;
    case QNT_FLOAT32:
    case QNT_INT32: return 4;
    case QNT_FLOAT16:
    case QNT_BFLOAT16:
    case QNT_INT16:
    case QNT_UINT16: return 2;
    default: return 1;
    }
}

enum { QNT_CACHE_LINE = 64 };

/* Whether n elements outgrow the last cache of a typical CPU. */
QNT_INLINE bool qnt_is_beyond_cache(size_t n, qnt_type type) {
    return n >= ((size_t)32 << 20) / qnt_element_size(type);
}

QNT_INLINE const void *qnt_source_at(const void *data, size_t i, qnt_type type) {
    return (const char *)data + i * qnt_element_size(type);
}

QNT_INLINE void *qnt_target_at(void *data, size_t i, qnt_type type) {
    return (char *)data + i * qnt_element_size(type);
}

/* Element i of a buffer with any alignment. */
#define QNT_DEFINE_ACCESS(suffix, type)                                      \
    QNT_INLINE type qnt_load_##suffix(const void *data, size_t i) {          \
        type value;                                                          \
        memcpy(&value, (const char *)data + i * sizeof value, sizeof value); \
        return value;                                                        \
    }                                                                        \
    QNT_INLINE void qnt_store_##suffix(void *data, size_t i, type value) {   \
        memcpy((char *)data + i * sizeof value, &value, sizeof value);       \
    }
QNT_DEFINE_ACCESS(u8, uint8_t)
QNT_DEFINE_ACCESS(u16, uint16_t)
QNT_DEFINE_ACCESS(i32, int32_t)
QNT_DEFINE_ACCESS(f32, float)
QNT_DEFINE_ACCESS(f64, double)

QNT_INLINE float qnt_load_real(const void *data, size_t i, qnt_type type) {
    switch (type) {
    case QNT_FLOAT16: return qnt_f32_from_f16(qnt_load_u16(data, i));
    case QNT_BFLOAT16: return qnt_f32_from_bf16(qnt_load_u16(data, i));
    case QNT_FLOAT64: return qnt_f32_from_f64(qnt_load_f64(data, i));
    default: return qnt_load_f32(data, i);
    }
}

QNT_INLINE void qnt_store_real(void *data, size_t i, qnt_type type, float x) {
    switch (type) {
    case QNT_FLOAT16: qnt_store_u16(data, i, qnt_f16_from_f32(x)); break;
    case QNT_BFLOAT16: qnt_store_u16(data, i, qnt_bf16_from_f32(x)); break;
    case QNT_FLOAT64: qnt_store_f64(data, i, x); break;
    default: qnt_store_f32(data, i, x);
    }
}

QNT_INLINE int32_t qnt_load_code(const void *data, size_t i, qnt_type type) {
    switch (type) {
    case QNT_INT8: return (int8_t)qnt_load_u8(data, i);
    case QNT_INT16: return (int16_t)qnt_load_u16(data, i);
    case QNT_UINT16: return qnt_load_u16(data, i);
    case QNT_INT32: return qnt_load_i32(data, i);
    default: return qnt_load_u8(data, i);
    }
}

QNT_INLINE void qnt_store_code(void *data, size_t i, qnt_type type, int32_t code) {
    switch (qnt_element_size(type)) {
    case 1: qnt_store_u8(data, i, (uint8_t)code); break;
    case 2: qnt_store_u16(data, i, (uint16_t)code); break;
    default: qnt_store_i32(data, i, code);
    }
}

#endif
