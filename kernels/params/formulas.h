/* The scale and zero point of one finite range. Every scale is finite, normal and positive. */
#ifndef QNT_KERNELS_PARAMS_FORMULAS_H
#define QNT_KERNELS_PARAMS_FORMULAS_H

#include "kernels/scalar.h"

typedef struct qnt_params_rule {
    int32_t qmin, qmax; /* qmin < qmax; for a minifloat, its finite extremes */
    int32_t middle;     /* the zero point of the symmetric schemes, below qmax */
    bool keep_range, ties_away;
} qnt_params_rule;

typedef struct qnt_params {
    float scale;
    int32_t zero_point;
} qnt_params;

QNT_INLINE float qnt_params_magnitude(float min, float max) { return -min > max ? -min : max; }

QNT_INLINE qnt_params qnt_symmetric_params(float min, float max, qnt_params_rule rule) {
    const float magnitude = qnt_params_magnitude(min, max), steps = (float)((int64_t)rule.qmax - rule.middle);
    return (qnt_params){magnitude == 0 ? 1 : qnt_f32_clamp(magnitude / steps, FLT_MIN, FLT_MAX), rule.middle};
}

QNT_INLINE qnt_params qnt_asymmetric_params(float min, float max, qnt_params_rule rule) {
    if (!rule.keep_range || min == max) {
        min = min < 0 ? min : 0;
        max = max > 0 ? max : 0;
    }
    if (min == max)
        return (qnt_params){1, (int32_t)qnt_i64_clamp(0, rule.qmin, rule.qmax)};
    const int64_t steps = (int64_t)rule.qmax - rule.qmin;
    const float quotient = qnt_f32_is_finite(max - min)
                               ? (max - min) / (float)steps
                               : qnt_f32_from_f64(((double)max - min) / (double)steps);
    const float scale = qnt_f32_clamp(quotient, FLT_MIN, FLT_MAX);
    const float zero =
        qnt_f32_round(qnt_f32_clamp((float)rule.qmin - min / scale, -0x1p33F, 0x1p33F), rule.ties_away);
    return (qnt_params){scale, (int32_t)qnt_i64_clamp((int64_t)zero, rule.qmin, rule.qmax)};
}

/* The greatest power of two that does not exceed a positive x; 0 for a subnormal one. */
QNT_INLINE float qnt_f32_binade(float x) { return qnt_f32_from_bits(qnt_f32_bits(x) & QNT_F32_INFINITY); }

/* OCP Microscaling 1.0: the largest magnitude lands in the code type's top binade, and may saturate. */
QNT_INLINE qnt_params qnt_microscaled_params(float min, float max, qnt_params_rule rule) {
    const float magnitude = qnt_params_magnitude(min, max);
    const float scale = qnt_f32_binade(magnitude) / qnt_f32_binade((float)rule.qmax);
    return (qnt_params){magnitude == 0 ? 1 : qnt_f32_clamp(scale, FLT_MIN, FLT_MAX), rule.middle};
}

#endif
