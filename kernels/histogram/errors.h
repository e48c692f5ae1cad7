/* The squared errors of candidate parameters, with a candidate in each lane. */
#ifndef QNT_KERNELS_HISTOGRAM_ERRORS_H_PER_TIER
#define QNT_KERNELS_HISTOGRAM_ERRORS_H_PER_TIER

#include "kernels/histogram/kernels.h"
#include "kernels/simd/simd.h"

typedef struct histogram_grids {
    vf32 scale, reciprocal, fewest_steps, most_steps;
} histogram_grids;

typedef struct histogram_sums {
    vf64 low, high;
} histogram_sums;

QNT_INLINE vf64 histogram_weigh(vf64 restored, float value, double weight) {
    const vf64 error = vf64_sub(restored, vf64_set(value));
    return vf64_unfused(vf64_mul(vf64_set(weight), vf64_mul(error, error)));
}

QNT_INLINE histogram_sums histogram_add_error(histogram_sums sums, float value, double weight,
                                              histogram_grids grids, qnt_code_rule rule) {
    const vf32 quotient = rule.reciprocal ? vf32_mul(vf32_set(value), grids.reciprocal)
                                          : vf32_div(vf32_set(value), grids.scale);
    const vf32 steps = vf32_round(vf32_clamp(quotient, grids.fewest_steps, grids.most_steps), rule.ties_away);
    const vf32 restored = vf32_mul(steps, grids.scale);
    return (histogram_sums){
        vf64_add(sums.low, histogram_weigh(vf64_from_f32_low(restored), value, weight)),
        vf64_add(sums.high, histogram_weigh(vf64_from_f32_high(restored), value, weight))};
}

/* For V_LANES candidates from `which`. */
QNT_INLINE void histogram_errors(const float *values, const double *weights, size_t n,
                                 qnt_candidates *candidates, size_t which) {
    const qnt_code_rule rule = candidates->rule;
    const vf32 scale = vf32_load(candidates->scales + which);
    const vint zero_point = v_load(candidates->zero_points + which);
    const histogram_grids grids = {scale, vf32_div(vf32_set(1), scale),
                                   vf32_from_i32(vi32_sub(vi32_set(rule.qmin), zero_point)),
                                   vf32_from_i32(vi32_sub(vi32_set(rule.qmax), zero_point))};
    double *errors = candidates->errors + which;
    histogram_sums total = {vf64_load(errors), vf64_load(errors + V_LANES / 2)};
    const size_t whole = n - n % QNT_CANDIDATE_SUMS;
    for (size_t i = whole; i < n; i++)
        total = histogram_add_error(total, values[i], weights[i], grids, rule);
    V_ROLLED
    for (size_t first = 0; first < QNT_CANDIDATE_SUMS; first++) {
        histogram_sums sums = {vf64_set(0), vf64_set(0)};
        for (size_t i = first; i < whole; i += QNT_CANDIDATE_SUMS)
            sums = histogram_add_error(sums, values[i], weights[i], grids, rule);
        total = (histogram_sums){vf64_add(total.low, sums.low), vf64_add(total.high, sums.high)};
    }
    vf64_store(errors, total.low);
    vf64_store(errors + V_LANES / 2, total.high);
}

#endif
