/* The loop that is right for every input, option and code type: it divides, and clamps before converting. */
#ifndef QNT_KERNELS_QUANTIZE_GENERAL_H_PER_TIER
#define QNT_KERNELS_QUANTIZE_GENERAL_H_PER_TIER

#include "kernels/affine_simd.h"

/* Adding a 32-bit zero point is exact only in float64. */
QNT_INLINE vint quantize_to_i32(vf32 x, affine_params params, qnt_code_rule rule) {
    const vf32 steps = vf32_round(affine_quotient(x, params.scale, rule), rule.ties_away);
    const vf64 qmin = vf64_set(rule.qmin), qmax = vf64_set(rule.qmax);
    const vf64 low = vf64_add(vf64_from_f32_low(steps), vf64_from_i32_low(params.zero_point));
    const vf64 high = vf64_add(vf64_from_f32_high(steps), vf64_from_i32_high(params.zero_point));
    return vi32_from_f64_trunc(vf64_clamp(low, qmin, qmax), vf64_clamp(high, qmin, qmax));
}

QNT_INLINE vint quantize_vector(vf32 x, affine_params params, qnt_code_rule rule, qnt_type code) {
    if (code == QNT_INT32)
        return quantize_to_i32(x, params, rule);
    return vi32_add(affine_steps(x, params, rule), params.zero_point);
}

QNT_INLINE void quantize_general(const void *x, void *q, qnt_tile tile, qnt_layout layout, qnt_type real,
                                 qnt_type code){
    V_FOR_EACH_IN_TILE(&tile, layout, false, i, count, params,
                       {
                           const vf32 values = vf32_load_real(x, i, real, count);
                           vi32_store_code(q, i, code, count,
                                           quantize_vector(values, params, tile.rule, code));
                       })}

/* The columns [begin, end) of one row of one-byte codes, by a kernel that is made of the loop above. */
QNT_NOINLINE QNT_ONE_COPY
    void quantize_part_by(qnt_tile_fn *general, const void *x, uint8_t *q, const qnt_tile *tile,
                          qnt_layout layout, qnt_type real, size_t row, size_t begin, size_t end) {
    const qnt_tile part = qnt_tile_part(tile, layout, row, begin, end);
    const size_t i = row * tile->columns + begin;
    general(qnt_source_at(x, i, real), q + i, &part);
}

#endif
