/* The arithmetic that turns one accumulator into a code, and that prepares its parameters. Requantization and
 * the layers' fused epilogues are both defined by it. */
#ifndef QNT_KERNELS_REQUANTIZE_FORMULAS_H
#define QNT_KERNELS_REQUANTIZE_FORMULAS_H

#include "kernels/scalar.h"

#define QNT_Q31_MIN_SHIFT (-31)
#define QNT_Q31_MAX_SHIFT 30

/* Where scaled values land: clamp(value + zero_point, qmin, qmax). */
typedef struct qnt_code_limits {
    int32_t zero_point, qmin, qmax;
} qnt_code_limits;

/* The real number multiplier * 2^(shift - 31). The multiplier is never negative. */
typedef struct qnt_q31 {
    int32_t multiplier, shift;
} qnt_q31;

QNT_INLINE int32_t qnt_saturate_i32(int64_t x) { return (int32_t)qnt_i64_clamp(x, INT32_MIN, INT32_MAX); }

QNT_INLINE int32_t qnt_add_bias(int32_t acc, int32_t bias) { return qnt_saturate_i32((int64_t)acc + bias); }

QNT_INLINE int32_t qnt_requantize_by_float(int32_t acc, float multiplier, qnt_code_limits to) {
    const float low = (float)(to.qmin - to.zero_point);
    const float high = (float)(to.qmax - to.zero_point);
    return (int32_t)qnt_f32_round(qnt_f32_clamp((float)acc * multiplier, low, high), false) + to.zero_point;
}

QNT_INLINE int32_t qnt_requantize_by_q31(int32_t acc, qnt_q31 by, qnt_code_limits to) {
    const int32_t left = by.shift > 0 ? by.shift : 0;
    const int32_t right = left - by.shift;
    const int64_t raised = qnt_saturate_i32(acc * (INT64_C(1) << left));
    const int64_t high = (raised * by.multiplier + (INT64_C(1) << 30)) >> 31;
    const int64_t magnitude = ((high < 0 ? -high : high) + ((INT64_C(1) << right) >> 1)) >> right;
    return (int32_t)qnt_i64_clamp((high < 0 ? -magnitude : magnitude) + to.zero_point, to.qmin, to.qmax);
}

QNT_INLINE float qnt_float_multiplier(float input_scale, float weight_scale, float output_scale) {
    return qnt_f32_clamp(input_scale * weight_scale / output_scale, FLT_MIN, FLT_MAX);
}

/* `real` is finite and not negative. */
QNT_INLINE qnt_q31 qnt_q31_multiplier(double real) {
    uint64_t bits;
    memcpy(&bits, &real, sizeof bits);
    /* Rounding the whole bit pattern to 30 fraction bits lets a carry raise the exponent. */
    const uint64_t rounded = ((bits & INT64_MAX) + (UINT64_C(1) << 21)) >> 22;
    const int32_t shift = (int32_t)(rounded >> 30) - 1022;
    if (shift < QNT_Q31_MIN_SHIFT)
        return (qnt_q31){0, 0};
    if (shift > QNT_Q31_MAX_SHIFT)
        return (qnt_q31){INT32_MAX, QNT_Q31_MAX_SHIFT};
    return (qnt_q31){(int32_t)(0x40000000U | (rounded & 0x3FFFFFFFU)), shift};
}

/* Adds 1 to *saturated if the value is NaN, which gives 0, or does not fit. */
QNT_INLINE int32_t qnt_bias_code(float bias, float input_scale, float weight_scale, size_t *saturated) {
    const double code = qnt_f64_round(bias / ((double)input_scale * weight_scale), false);
    if (code >= INT32_MIN && code <= INT32_MAX)
        return (int32_t)code;
    ++*saturated;
    return code > 0 ? INT32_MAX : code < 0 ? INT32_MIN : 0;
}

#endif
