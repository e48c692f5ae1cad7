/* The 8-bit inner loop. It neither divides nor clamps: saturating packs do the clamping, and a block in
 * which the conversion met NaN or overflow is reported, to be done again by general.h. */
#ifndef QNT_KERNELS_QUANTIZE_FAST_H_PER_TIER
#define QNT_KERNELS_QUANTIZE_FAST_H_PER_TIER

#include "kernels/affine_simd.h"
#include "kernels/quantize/plan.h"

/* Four vectors of floats pack into one of codes. */
#define QNT_GROUP (4 * V_LANES)

/* gcc puts off computing a value until its use. In a pipelined loop that keeps the operands alive beside
 * their successors, and costs a copy for each. */
#if defined(QNT_EMULATED) || defined(__clang__)
#define QNT_COMPUTE_NOW(vector) (void)(vector)
#else
#define QNT_COMPUTE_NOW(vector) __asm__ volatile("" : "+" V_CONSTRAINT(vector))
#endif

/* The parameters of a stretch of rows or columns, worked out ahead in vectors. */
typedef struct quantize_prepared {
    _Alignas(V_BYTES) float majors[QNT_PREPARED], minors[QNT_PREPARED];
    _Alignas(V_BYTES) int16_t zero_points[QNT_PREPARED]; /* columns only, in vi16_pack's order */
} quantize_prepared;

typedef struct quantize_constants {
    split_reciprocal divisor; /* rows only */
    vint zero_point;          /* rows only */
    vint qmin, qmax;
    const quantize_prepared *columns;
} quantize_constants;

/* False if the shortcut cannot take one of the n scales. */
QNT_INLINE bool quantize_prepare_scales(quantize_prepared *prepared, const float *scales, size_t n,
                                        bool reciprocal) {
    vmask refused = vmask_first(0);
    V_FOR_EACH(i, count, 0, n, {
        const vf32 loaded = vf32_load_real(scales, i, QNT_FLOAT32, count);
        const vf32 scale = count < V_LANES ? vf32_select(vmask_first(count), loaded, vf32_set(1)) : loaded;
        const split_reciprocal divisor = shortcut_prepare(scale);
        vf32_store(prepared->majors + i,
                   reciprocal && !V_HAS_FMA ? vf32_div(vf32_set(1), scale) : divisor.major);
        vf32_store(prepared->minors + i, divisor.minor);
        refused = vmask_or(refused, shortcut_refuses(scale));
    });
    return !vmask_any(refused);
}

QNT_INLINE vf32 quantize_quotient(const void *x, size_t i, const quantize_constants *constants,
                                  qnt_quantize_plan plan) {
    vf32 values = vf32_load_real(x, i, plan.real, V_LANES);
    split_reciprocal divisor = constants->divisor;
    if (plan.layout == QNT_BY_COLUMN) {
        QNT_COMPUTE_NOW(values); /* or it is loaded twice, and loads set the pace here */
        divisor.major = vf32_load(constants->columns->majors + i);
        divisor.minor = vf32_load(constants->columns->minors + i);
    }
    if (plan.reciprocal)
        return vf32_mul(values, divisor.major);
    /* A saturating conversion leaves no trace of the shortcut overflowing, so keep it from doing so. */
    if (V_CONVERT_SATURATES)
        values = vf32_clamp(values, vf32_set(-0x1p60F), vf32_set(0x1p60F));
    return shortcut_divide(values, divisor);
}

/* What a group is after each of its first three stages. The fourth orders and stores it. */
typedef struct quantize_stages {
    vf32 quotients[4];
    vint steps[2], codes;
    vint least; /* of all steps so far; x86 converts NaN and overflow to the least integer */
} quantize_stages;

QNT_INLINE void quantize_divide(quantize_stages *stages, const void *x, size_t i,
                                const quantize_constants *constants, qnt_quantize_plan plan) {
    stages->quotients[0] = quantize_quotient(x, i, constants, plan);
    QNT_COMPUTE_NOW(stages->quotients[0]);
    stages->quotients[1] = quantize_quotient(x, i + V_LANES, constants, plan);
    QNT_COMPUTE_NOW(stages->quotients[1]);
    stages->quotients[2] = quantize_quotient(x, i + 2 * V_LANES, constants, plan);
    QNT_COMPUTE_NOW(stages->quotients[2]);
    stages->quotients[3] = quantize_quotient(x, i + 3 * V_LANES, constants, plan);
    QNT_COMPUTE_NOW(stages->quotients[3]);
}

QNT_INLINE void quantize_round(quantize_stages *stages) {
    const vf32 *quotients = stages->quotients;
    stages->steps[0] = vi16_pack(vi32_from_f32_even(quotients[0]), vi32_from_f32_even(quotients[1]));
    QNT_COMPUTE_NOW(stages->steps[0]);
    stages->steps[1] = vi16_pack(vi32_from_f32_even(quotients[2]), vi32_from_f32_even(quotients[3]));
    QNT_COMPUTE_NOW(stages->steps[1]);
}

QNT_INLINE void quantize_narrow(quantize_stages *stages, size_t i, const quantize_constants *constants,
                                qnt_quantize_plan plan) {
    vint first = stages->steps[0], second = stages->steps[1];
    if (!V_CONVERT_SATURATES) {
        stages->least = vi16_min(stages->least, vi16_min(first, second));
        QNT_COMPUTE_NOW(stages->least);
    }
    if (plan.offset && plan.layout == QNT_BY_ROW) {
        first = vi16_add_saturated(first, constants->zero_point);
        second = vi16_add_saturated(second, constants->zero_point);
    } else if (plan.offset) {
        first = vi16_add_saturated(first, v_load(constants->columns->zero_points + i));
        second = vi16_add_saturated(second, v_load(constants->columns->zero_points + i + 2 * V_LANES));
    }
    stages->codes =
        plan.code == QNT_INT8 ? vi8_pack_unordered(first, second) : vu8_pack_unordered(first, second);
    QNT_COMPUTE_NOW(stages->codes);
}

QNT_INLINE vint quantize_codes(const quantize_stages *stages, const quantize_constants *constants,
                               qnt_quantize_plan plan) {
    const vint codes = v_restore_order(stages->codes);
    if (!plan.limited)
        return codes;
    return plan.code == QNT_INT8 ? vi8_min(vi8_max(codes, constants->qmin), constants->qmax)
                                 : vu8_min(vu8_max(codes, constants->qmin), constants->qmax);
}

QNT_INLINE vint quantize_group(quantize_stages *stages, const void *x, size_t i,
                               const quantize_constants *constants, qnt_quantize_plan plan) {
    quantize_divide(stages, x, i, constants, plan);
    quantize_round(stages);
    quantize_narrow(stages, i, constants, plan);
    return quantize_codes(stages, constants, plan);
}

QNT_INLINE bool quantize_trusted(const quantize_stages *stages) {
    return V_CONVERT_SATURATES || !vi16_any_equal(stages->least, vi16_set(INT16_MIN));
}

/* At least three groups. Each iteration takes four successive groups one stage further, so that no
 * instruction waits for another of the same iteration. Without that, the long chain fills the CPU's
 * scheduler. */
QNT_INLINE void quantize_pipelined(quantize_stages *stages, const void *x, uint8_t *q, size_t begin,
                                   size_t end, const quantize_constants *constants, qnt_quantize_plan plan) {
    quantize_divide(stages, x, begin, constants, plan);
    quantize_round(stages);
    quantize_divide(stages, x, begin + QNT_GROUP, constants, plan);
    quantize_narrow(stages, begin, constants, plan);
    quantize_round(stages);
    quantize_divide(stages, x, begin + 2 * QNT_GROUP, constants, plan);
    const size_t last = end - 3 * QNT_GROUP;
    for (size_t i = begin; i != last; i += QNT_GROUP) {
        v_store(q + i, quantize_codes(stages, constants, plan));
        quantize_narrow(stages, i + QNT_GROUP, constants, plan);
        quantize_round(stages);
        quantize_divide(stages, x, i + 3 * QNT_GROUP, constants, plan);
    }
    v_store(q + last, quantize_codes(stages, constants, plan));
    quantize_narrow(stages, last + QNT_GROUP, constants, plan);
    quantize_round(stages);
    v_store(q + last + QNT_GROUP, quantize_codes(stages, constants, plan));
    quantize_narrow(stages, last + 2 * QNT_GROUP, constants, plan);
    v_store(q + last + 2 * QNT_GROUP, quantize_codes(stages, constants, plan));
}

/* Quantizes the whole groups [begin, end). False if the result cannot be trusted. */
QNT_INLINE bool quantize_block(const void *x, uint8_t *q, size_t begin, size_t end,
                               const quantize_constants *constants, qnt_quantize_plan plan) {
    quantize_stages stages;
    stages.least = vi32_set(0);
    /* Without FMA the divider sets the pace, and 16-bit reals need the registers for widening. */
    if (V_HAS_FMA && plan.real == QNT_FLOAT32 && end - begin >= 3 * QNT_GROUP) {
        quantize_pipelined(&stages, x, q, begin, end, constants, plan);
    } else {
        for (size_t i = begin; i < end; i += QNT_GROUP)
            v_store(q + i, quantize_group(&stages, x, i, constants, plan));
    }
    return quantize_trusted(&stages);
}

/* The same when memory sets the pace. The input `ahead` bytes on is asked for. With `bypass`, q + begin is
 * aligned and the codes go past the caches, which saves reading the lines that they fill. */
QNT_INLINE bool quantize_block_from_memory(const void *x, uint8_t *q, size_t begin, size_t end,
                                           const quantize_constants *constants, qnt_quantize_plan plan,
                                           size_t ahead, bool bypass) {
    quantize_stages stages;
    stages.least = vi32_set(0);
    for (size_t i = begin; i < end; i += QNT_GROUP) {
        v_read_ahead(qnt_source_at(x, i, plan.real), ahead, QNT_GROUP * qnt_element_size(plan.real));
        const vint codes = quantize_group(&stages, x, i, constants, plan);
        if (bypass)
            v_stream(q + i, codes);
        else
            v_store(q + i, codes);
    }
    return quantize_trusted(&stages);
}

#endif
