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

/* The parameters of a stretch of columns, worked out ahead in vectors. */
typedef struct quantize_prepared {
    _Alignas(V_BYTES) float majors[QNT_PREPARED], minors[QNT_PREPARED];
    _Alignas(V_BYTES) int16_t offsets[QNT_PREPARED]; /* in vi16_pack's order */
} quantize_prepared;

typedef struct quantize_constants {
    split_reciprocal divisor; /* rows only */
    vint offset;              /* rows only */
    vint qmin, qmax, span;
    bool ties_away;
    const quantize_prepared *columns;
} quantize_constants;

QNT_INLINE quantize_constants quantize_constants_of(qnt_code_rule rule) {
    return (quantize_constants){.qmin = vi8_set((int8_t)rule.qmin),
                                .qmax = vi8_set((int8_t)rule.qmax),
                                .span = vi8_set((int8_t)(rule.qmax - rule.qmin)),
                                .ties_away = rule.ties_away};
}

/* A loop for any codes counts them from qmin, so that their sign plays no part. */
QNT_INLINE int32_t quantize_origin(qnt_code_rule rule, qnt_quantize_plan plan) {
    return plan.codes == QNT_ANY_CODES ? rule.qmin : 0;
}

/* One loop serves both rules. With FMA the quotient is x * major + x * minor, and without it x * minor /
 * major, so a minor of 0 or a major of 1 leaves the product with the reciprocal. */
QNT_INLINE split_reciprocal quantize_divisor(vf32 scale, bool reciprocal) {
    const vf32 one = vf32_set(1);
    if (V_HAS_FMA)
        return reciprocal ? (split_reciprocal){vf32_div(one, scale), vf32_set(0)} : shortcut_prepare(scale);
    return reciprocal ? (split_reciprocal){one, vf32_div(one, scale)} : (split_reciprocal){scale, one};
}

QNT_INLINE vf32 quantize_quotient(vf32 values, size_t i, const quantize_constants *constants,
                                  qnt_quantize_plan plan) {
    split_reciprocal divisor = constants->divisor;
    if (plan.layout == QNT_BY_COLUMN) {
        QNT_COMPUTE_NOW(values); /* or it is loaded twice, and loads set the pace here */
        divisor.major = vf32_load(constants->columns->majors + i);
        divisor.minor = vf32_load(constants->columns->minors + i);
    }
    if (plan.only_reciprocal)
        return vf32_mul(values, V_HAS_FMA ? divisor.major : divisor.minor);
    if (!V_HAS_FMA)
        return vf32_div(vf32_mul(values, divisor.minor), divisor.major);
    /* A saturating conversion leaves no trace of the shortcut overflowing, so keep it from doing so. */
    if (V_CONVERT_SATURATES)
        values = vf32_clamp(values, vf32_set(-0x1p60F), vf32_set(0x1p60F));
    return shortcut_divide(values, divisor);
}

/* Setting the last bit of a float makes rounding to even round ties away. Below 2^22 a tie's last bit is 0,
 * so the tie moves outwards by an ulp, and no other value moves onto a tie or past one. Larger values
 * saturate either way. An infinity becomes NaN, which is right only where the block is then done again. */
QNT_INLINE vint quantize_steps(vf32 quotient, const quantize_constants *constants, qnt_quantize_plan plan) {
    if (!plan.any_ties)
        return vi32_from_f32_even(quotient);
    if (V_CONVERT_SATURATES)
        return vi32_from_f32(quotient, constants->ties_away);
    return vi32_from_f32_even(vf32_from_bits(v_or(vf32_bits(quotient), vi32_set(constants->ties_away))));
}

/* Interleaving with zeros widens bfloat16 in one step. It works within each 16 bytes, and vi16_pack then puts
 * the lanes back in order. */
QNT_INLINE bool quantize_interleaves(qnt_quantize_plan plan) {
    return plan.real == QNT_BFLOAT16 && plan.layout == QNT_BY_ROW;
}

QNT_INLINE vint quantize_in_order(vint codes, qnt_quantize_plan plan) {
#if V_BYTES > 16
    return quantize_interleaves(plan) ? v_restore_halves(codes) : v_restore_order(codes);
#else
    (void)plan;
    return v_restore_order(codes);
#endif
}

/* What a group is after each of its first three stages. The fourth orders and stores it. */
typedef struct quantize_stages {
    vf32 quotients[4];
    vint steps[2], codes;
    vint least; /* of all steps so far; x86 converts NaN and overflow to the least integer */
} quantize_stages;

QNT_INLINE void quantize_divide_half(quantize_stages *stages, const void *x, size_t group, size_t half,
                                     const quantize_constants *constants, qnt_quantize_plan plan) {
    const size_t i = group + 2 * half * V_LANES;
    vf32 first, second;
    if (quantize_interleaves(plan)) {
        vint both = v_load(qnt_source_at(x, i, plan.real));
        QNT_COMPUTE_NOW(both); /* or it is loaded twice */
        first = vf32_from_bits(vi16_zip(vi32_set(0), both, false));
        second = vf32_from_bits(vi16_zip(vi32_set(0), both, true));
    } else {
        first = vf32_load_real(x, i, plan.real, V_LANES);
        second = vf32_load_real(x, i + V_LANES, plan.real, V_LANES);
    }
    stages->quotients[2 * half] = quantize_quotient(first, i, constants, plan);
    QNT_COMPUTE_NOW(stages->quotients[2 * half]);
    stages->quotients[2 * half + 1] = quantize_quotient(second, i + V_LANES, constants, plan);
    QNT_COMPUTE_NOW(stages->quotients[2 * half + 1]);
}

QNT_INLINE void quantize_divide(quantize_stages *stages, const void *x, size_t i,
                                const quantize_constants *constants, qnt_quantize_plan plan) {
    quantize_divide_half(stages, x, i, 0, constants, plan);
    quantize_divide_half(stages, x, i, 1, constants, plan);
}

QNT_INLINE void quantize_round(quantize_stages *stages, const quantize_constants *constants,
                               qnt_quantize_plan plan) {
    const vf32 *quotients = stages->quotients;
    stages->steps[0] = vi16_pack(quantize_steps(quotients[0], constants, plan),
                                 quantize_steps(quotients[1], constants, plan));
    QNT_COMPUTE_NOW(stages->steps[0]);
    stages->steps[1] = vi16_pack(quantize_steps(quotients[2], constants, plan),
                                 quantize_steps(quotients[3], constants, plan));
    QNT_COMPUTE_NOW(stages->steps[1]);
}

QNT_INLINE void quantize_narrow(quantize_stages *stages, size_t i, const quantize_constants *constants,
                                qnt_quantize_plan plan) {
    vint first = stages->steps[0], second = stages->steps[1];
    if (!V_CONVERT_SATURATES) {
        stages->least = vi16_min(stages->least, vi16_min(first, second));
        QNT_COMPUTE_NOW(stages->least);
    }
    if (qnt_plan_adds_zero_point(plan) && plan.layout == QNT_BY_ROW) {
        first = vi16_add_saturated(first, constants->offset);
        second = vi16_add_saturated(second, constants->offset);
    } else if (qnt_plan_adds_zero_point(plan)) {
        first = vi16_add_saturated(first, v_load(constants->columns->offsets + i));
        second = vi16_add_saturated(second, v_load(constants->columns->offsets + i + 2 * V_LANES));
    }
    stages->codes = plan.codes == QNT_ANY_CODES || plan.codes == QNT_WHOLE_UINT8
                        ? vu8_pack_unordered(first, second)
                        : vi8_pack_unordered(first, second);
    QNT_COMPUTE_NOW(stages->codes);
}

QNT_INLINE vint quantize_codes(const quantize_stages *stages, const quantize_constants *constants,
                               qnt_quantize_plan plan) {
    const vint codes = quantize_in_order(stages->codes, plan);
    if (plan.codes == QNT_ANY_CODES)
        return vi8_add_wrapping(vu8_min(codes, constants->span), constants->qmin);
    return plan.codes == QNT_CENTRED_INT8 ? vi8_min(vi8_max(codes, constants->qmin), constants->qmax) : codes;
}

QNT_INLINE vint quantize_group(quantize_stages *stages, const void *x, size_t i,
                               const quantize_constants *constants, qnt_quantize_plan plan) {
    quantize_divide(stages, x, i, constants, plan);
    quantize_round(stages, constants, plan);
    quantize_narrow(stages, i, constants, plan);
    return quantize_codes(stages, constants, plan);
}

QNT_INLINE bool quantize_trusted(const quantize_stages *stages) {
    return V_CONVERT_SATURATES || !vi16_any_equal(stages->least, vi16_set(INT16_MIN));
}

/* n is at least three whole groups. Each iteration takes four successive groups one stage further, so that no
 * instruction waits for another of the same iteration. Without that, the long chain fills the CPU's
 * scheduler. */
QNT_INLINE void quantize_pipelined(quantize_stages *stages, const void *x, uint8_t *q, size_t n,
                                   const quantize_constants *constants, qnt_quantize_plan plan) {
    quantize_divide(stages, x, 0, constants, plan);
    quantize_round(stages, constants, plan);
    quantize_divide(stages, x, QNT_GROUP, constants, plan);
    quantize_narrow(stages, 0, constants, plan);
    quantize_round(stages, constants, plan);
    quantize_divide(stages, x, 2 * QNT_GROUP, constants, plan);
    const size_t last = n - 3 * QNT_GROUP;
    for (size_t i = 0; i != last; i += QNT_GROUP) {
        v_store(q + i, quantize_codes(stages, constants, plan));
        quantize_narrow(stages, i + QNT_GROUP, constants, plan);
        quantize_round(stages, constants, plan);
        quantize_divide(stages, x, i + 3 * QNT_GROUP, constants, plan);
    }
    v_store(q + last, quantize_codes(stages, constants, plan));
    quantize_narrow(stages, last + QNT_GROUP, constants, plan);
    quantize_round(stages, constants, plan);
    v_store(q + last + QNT_GROUP, quantize_codes(stages, constants, plan));
    quantize_narrow(stages, last + 2 * QNT_GROUP, constants, plan);
    v_store(q + last + 2 * QNT_GROUP, quantize_codes(stages, constants, plan));
}

/* Quantizes at least one group, and by column only whole ones. False if the result cannot be trusted. */
QNT_INLINE bool quantize_block(const void *x, uint8_t *q, size_t n, const quantize_constants *constants,
                               qnt_quantize_plan plan) {
    quantize_stages stages;
    stages.least = vi32_set(0);
    size_t done = 0;
    /* Without FMA the divider sets the pace. */
    if (V_HAS_FMA && plan.pipelined && n >= 3 * QNT_GROUP) {
        done = n - n % QNT_GROUP;
        quantize_pipelined(&stages, x, q, done, constants, plan);
    }
    for (; done < n; done += QNT_GROUP) {
        /* The last group steps back over finished codes, so that there is no tail. */
        const size_t i = plan.layout == QNT_BY_ROW ? qnt_min_size(done, n - QNT_GROUP) : done;
        v_store(q + i, quantize_group(&stages, x, i, constants, plan));
    }
    return quantize_trusted(&stages);
}

/* The whole groups [begin, end), when memory sets the pace. The input `ahead` bytes on is asked for. With
 * `bypass`, q + begin is aligned and the codes go past the caches, which saves reading the lines that they
 * fill. */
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
