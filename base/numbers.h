/* Sizes, the bits of floats, and elements of any type and alignment. Every folder may include this. */
#ifndef QNT_BASE_NUMBERS_H
#define QNT_BASE_NUMBERS_H

#include <float.h>
#include <math.h>
#include <string.h>

#include "quantkern/tensor.h"

/* Forced inlining lets constant arguments specialise a shared body. It makes SIMDe far slower to compile. */
#if (defined(__GNUC__) || defined(__clang__)) && !defined(QNT_EMULATED) && defined(__OPTIMIZE__)
#define QNT_INLINE static inline __attribute__((always_inline))
#else
#define QNT_INLINE static inline
#endif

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

QNT_INLINE float qnt_f32_clamp(float x, float low, float high) {
    const float raised = x < low ? low : x;
    return raised > high ? high : raised;
}

QNT_INLINE int64_t qnt_i64_clamp(int64_t x, int64_t low, int64_t high) {
    return x < low ? low : x > high ? high : x;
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

QNT_INLINE float qnt_f32_from_bf16(uint16_t half) { return qnt_f32_from_bits((uint32_t)half << 16); }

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
