#include "kernels/affine_simd.h"
#include "kernels/params/kernels.h"

/* 1 where the range has no `extent`. */
QNT_INLINE vf32 params_fix_scale(vf32 scale, vf32 extent) {
    return vf32_select(vf32_equal(extent, vf32_set(0)), vf32_set(1),
                       vf32_clamp(scale, vf32_set(FLT_MIN), vf32_set(FLT_MAX)));
}

QNT_INLINE affine_params params_of_symmetric(vf32 min, vf32 max, qnt_params_rule rule) {
    const vf32 magnitude = vf32_max(vf32_negate(min), max);
    const vf32 scale = vf32_div(magnitude, vf32_set((float)((int64_t)rule.qmax - rule.middle)));
    return (affine_params){params_fix_scale(scale, magnitude), vi32_set(rule.middle)};
}

QNT_INLINE affine_params params_of_microscaled(vf32 min, vf32 max, qnt_params_rule rule) {
    const vf32 magnitude = vf32_max(vf32_negate(min), max);
    const vf32 binade = vf32_from_bits(v_and(vf32_bits(magnitude), vi32_set(QNT_F32_INFINITY)));
    const vf32 scale = vf32_mul(binade, vf32_set(1 / qnt_f32_binade((float)rule.qmax)));
    return (affine_params){params_fix_scale(scale, magnitude), vi32_set(rule.middle)};
}

QNT_INLINE vf32 params_step(vf32 min, vf32 max, int64_t steps) {
    const vf32 width = vf32_sub(max, min), step = vf32_div(width, vf32_set((float)steps));
    const vmask overflowed = vf32_equal(width, vf32_set(INFINITY));
    if (!vmask_any(overflowed))
        return step;
    const vf64 low = vf64_sub(vf64_from_f32_low(max), vf64_from_f32_low(min));
    const vf64 high = vf64_sub(vf64_from_f32_high(max), vf64_from_f32_high(min));
    const vf64 divisor = vf64_set((double)steps);
    return vf32_select(overflowed, vf32_from_f64(vf64_div(low, divisor), vf64_div(high, divisor)), step);
}

QNT_INLINE affine_params params_of_asymmetric(vf32 min, vf32 max, qnt_params_rule rule) {
    const vf32 zero = vf32_set(0);
    const vmask widen = vmask_or(vf32_equal(min, max), vmask_first(rule.keep_range ? 0 : V_LANES));
    min = vf32_select(widen, vf32_min(min, zero), min);
    max = vf32_select(widen, vf32_max(max, zero), max);
    const vf32 scale =
        params_fix_scale(params_step(min, max, (int64_t)rule.qmax - rule.qmin), vf32_sub(max, min));
    const vf32 rounded =
        vf32_round(vf32_sub(vf32_set((float)rule.qmin), vf32_div(min, scale)), rule.ties_away);
    const vf32 point = vf32_select(vf32_equal(min, max), zero, rounded);
    /* 32-bit limits are exact only in float64. */
    const vf64 qmin = vf64_set(rule.qmin), qmax = vf64_set(rule.qmax);
    return (affine_params){scale, vi32_from_f64_trunc(vf64_clamp(vf64_from_f32_low(point), qmin, qmax),
                                                      vf64_clamp(vf64_from_f32_high(point), qmin, qmax))};
}

#define QNT_DEFINE_PARAMS(scheme)                                                                            \
    bool KERNEL(params_##scheme)(const float *mins, const float *maxs, size_t n,                             \
                                 const qnt_params_rule *rule, float *scales, int32_t *zero_points) {         \
        const qnt_params_rule unaliased = *rule;                                                             \
        const vf32 zero = vf32_set(0);                                                                       \
        vmask any_empty = vmask_first(0);                                                                    \
        V_FOR_EACH(i, count, 0, n, {                                                                         \
            const vf32 min = vf32_load_real(mins, i, QNT_FLOAT32, count);                                    \
            const vf32 max = vf32_load_real(maxs, i, QNT_FLOAT32, count);                                    \
            const vmask empty = vf32_less(max, min);                                                         \
            const affine_params params =                                                                     \
                params_of_##scheme(vf32_select(empty, zero, min), vf32_select(empty, zero, max), unaliased); \
            any_empty = vmask_or(any_empty, empty);                                                          \
            vf32_store_real(scales, i, QNT_FLOAT32, count, params.scale);                                    \
            if (zero_points)                                                                                 \
                vi32_store_code(zero_points, i, QNT_INT32, count, params.zero_point);                        \
        });                                                                                                  \
        return !vmask_any(any_empty);                                                                        \
    }
QNT_DEFINE_PARAMS(symmetric)
QNT_DEFINE_PARAMS(asymmetric)
QNT_DEFINE_PARAMS(microscaled)
