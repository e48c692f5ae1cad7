/* Range quantization of one value. quant/range works out the constants. */
#ifndef QNT_KERNELS_RANGE_FORMULAS_H
#define QNT_KERNELS_RANGE_FORMULAS_H

#include "kernels/scalar.h"

typedef struct qnt_range_encoder {
    qnt_type type;
    int32_t lowest, highest;
    double codes_per_unit; /* finite and positive */
    double origin;         /* round(min * codes_per_unit) */
} qnt_range_encoder;

typedef struct qnt_range_decoder {
    qnt_type type;
    int32_t lowest;
    double min, step;
} qnt_range_decoder;

/* int32 to uint8 in 16.16 fixed point. Each int64 is below 2^62 in size. */
typedef struct qnt_range_fixed {
    int64_t gain; /* not negative */
    int64_t offset, origin;
    int32_t safe_min, safe_max; /* the codes whose product with the gain fits int64 */
    qnt_range_decoder from;     /* the float path, for all other codes */
    qnt_range_encoder to;
} qnt_range_fixed;

QNT_INLINE double qnt_f64_clamp(double x, double low, double high) {
    const double raised = x < low ? low : x;
    return raised > high ? high : raised;
}

QNT_INLINE int64_t qnt_range_encode_unclamped(float x, const qnt_range_encoder *to) {
    const double scaled = (qnt_f32_is_nan(x) ? 0 : x) * to->codes_per_unit;
    return (int64_t)qnt_f64_clamp(qnt_f64_round(scaled, true) - to->origin, -0x1p62, 0x1p62) + to->lowest;
}

QNT_INLINE int32_t qnt_range_encode(float x, const qnt_range_encoder *to) {
    return (int32_t)qnt_i64_clamp(qnt_range_encode_unclamped(x, to), to->lowest, to->highest);
}

QNT_INLINE float qnt_range_decode(int32_t code, const qnt_range_decoder *from) {
    const double above_min = qnt_f64_unfused((double)((int64_t)code - from->lowest) * from->step);
    return (float)qnt_f64_clamp(from->min + above_min, -FLT_MAX, FLT_MAX);
}

QNT_INLINE void qnt_range_find_safe_codes(qnt_range_fixed *fixed) {
    const bool can_overflow = fixed->gain > INT64_C(1) << 32;
    fixed->safe_min = can_overflow ? (int32_t)(INT64_MIN / fixed->gain) : INT32_MIN;
    fixed->safe_max = can_overflow ? (int32_t)(INT64_MAX / fixed->gain) : INT32_MAX;
}

QNT_INLINE uint8_t qnt_range_recode_fixed(int32_t code, const qnt_range_fixed *how) {
    if (code < how->safe_min || code > how->safe_max)
        return (uint8_t)qnt_range_encode(qnt_range_decode(code, &how->from), &how->to);
    const int64_t value = ((code * how->gain) >> 32) + how->offset;
    const int64_t rounded = (value >= 0 ? value + 32768 : value - 32768) >> 16;
    return (uint8_t)qnt_i64_clamp(rounded - how->origin, 0, 255);
}

#endif
