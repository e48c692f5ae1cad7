/* The 8-bit inner loop. It neither divides nor clamps: saturating packs do the clamping, and a block in
 * which the conversion met NaN or overflow is reported, to be done again carefully. */
#ifndef QNT_KERNELS_QUANTIZE_FAST_H_PER_TIER
#define QNT_KERNELS_QUANTIZE_FAST_H_PER_TIER

#include "kernels/affine_simd.h"
#include "kernels/quantize/plan.h"

/* Four vectors of floats pack into one of codes. */
#define QNT_GROUP (4 * V_LANES)

/* The parameters of a stretch of rows or columns, worked out ahead in vectors. */
typedef struct TIERED(quantize_prepared) {
    _Alignas(V_BYTES) float majors[QNT_PREPARED], minors[QNT_PREPARED];
    _Alignas(V_BYTES) int16_t zero_points[QNT_PREPARED]; /* columns only, in vi16_pack's order */
} TIERED(quantize_prepared);

typedef struct TIERED(quantize_constants) {
    TIERED(split_reciprocal) divisor; /* rows only */
    vint zero_point;                  /* rows only */
    vint qmin, qmax;
    const TIERED(quantize_prepared) * columns;
} TIERED(quantize_constants);

/* False if the shortcut cannot take one of the n scales. */
QNT_INLINE bool TIERED(quantize_prepare_scales)(TIERED(quantize_prepared) * prepared, const float *scales,
                                                size_t n, bool reciprocal) {
    vmask refused = vmask_first(0);
    V_FOR_EACH(i, count, 0, n, {
        const vf32 loaded = vf32_load_real(scales, i, QNT_FLOAT32, count);
        const vf32 scale = count < V_LANES ? vf32_select(vmask_first(count), loaded, vf32_set(1)) : loaded;
        const TIERED(split_reciprocal) divisor = TIERED(shortcut_prepare)(scale);
        vf32_store(prepared->majors + i,
                   reciprocal && !V_HAS_FMA ? vf32_div(vf32_set(1), scale) : divisor.major);
        vf32_store(prepared->minors + i, divisor.minor);
        refused = vmask_or(refused, TIERED(shortcut_refuses)(scale));
    });
    return !vmask_any(refused);
}

QNT_INLINE vint TIERED(quantize_to_steps)(const void *x, size_t i,
                                          const TIERED(quantize_constants) * constants,
                                          qnt_quantize_plan plan) {
    vf32 values = vf32_load_real(x, i, plan.real, V_LANES);
    TIERED(split_reciprocal) divisor = constants->divisor;
    if (plan.layout == QNT_BY_COLUMN) {
        divisor.major = vf32_load(constants->columns->majors + i);
        divisor.minor = vf32_load(constants->columns->minors + i);
    }
    if (plan.reciprocal)
        return vi32_from_f32_even(vf32_mul(values, divisor.major));
    /* A saturating conversion leaves no trace of the shortcut overflowing, so keep it from doing so. */
    if (V_CONVERT_SATURATES)
        values = vf32_clamp(values, vf32_set(-0x1p60F), vf32_set(0x1p60F));
    return vi32_from_f32_even(TIERED(shortcut_divide)(values, divisor));
}

/* Two vectors as 16-bit codes. x86 converts NaN and overflow to INT32_MIN, which then shows in `least`. */
QNT_INLINE vint TIERED(quantize_pair)(const void *x, size_t i, const TIERED(quantize_constants) * constants,
                                      qnt_quantize_plan plan, vint *least) {
    const vint steps = vi16_pack(TIERED(quantize_to_steps)(x, i, constants, plan),
                                 TIERED(quantize_to_steps)(x, i + V_LANES, constants, plan));
    *least = vi16_min(*least, steps);
    if (!plan.offset)
        return steps;
    return vi16_add_saturated(steps, plan.layout == QNT_BY_ROW ? constants->zero_point
                                                               : v_load(constants->columns->zero_points + i));
}

QNT_INLINE vint TIERED(quantize_to_bytes)(vint first, vint second,
                                          const TIERED(quantize_constants) * constants,
                                          qnt_quantize_plan plan) {
    if (plan.code == QNT_INT8) {
        const vint codes = vi8_pack(first, second);
        return plan.limited ? vi8_min(vi8_max(codes, constants->qmin), constants->qmax) : codes;
    }
    const vint codes = vu8_pack(first, second);
    return plan.limited ? vu8_min(vu8_max(codes, constants->qmin), constants->qmax) : codes;
}

/* Quantizes the whole groups [begin, end). False if the result cannot be trusted. */
QNT_INLINE bool TIERED(quantize_block)(const void *x, uint8_t *q, size_t begin, size_t end,
                                       const TIERED(quantize_constants) * constants, qnt_quantize_plan plan) {
    vint least = vi32_set(0), other_least = least;
    for (size_t i = begin; i < end; i += QNT_GROUP) {
        const vint first = TIERED(quantize_pair)(x, i, constants, plan, &least);
        const vint second = TIERED(quantize_pair)(x, i + 2 * V_LANES, constants, plan, &other_least);
        v_store(q + i, TIERED(quantize_to_bytes)(first, second, constants, plan));
    }
    return V_CONVERT_SATURATES || !vi16_any_equal(vi16_min(least, other_least), vi16_set(INT16_MIN));
}

#endif
