/* Each loop is compiled once, and the kernels choose among them. One loop for each real type and layout takes
 * any codes; the others leave out steps for the cases whose speed matters most. */
#include "kernels/quantize/columns.h"
#include "kernels/quantize/kernels.h"
#include "kernels/quantize/rows.h"

/* The loops for one pair of types. */
typedef struct quantize_loops {
    qnt_type real, code;
    qnt_tile_fn *general, *from_memory;
    quantize_rows_fn *any, *whole, *centred;
} quantize_loops;

QNT_INLINE qnt_quantize_plan quantize_plan_for(qnt_type real, qnt_layout layout, qnt_quantize_codes codes) {
    /* With every option, 16-bit reals leave too few registers for a pipeline. */
    return (qnt_quantize_plan){real, layout, codes,
                               .any_ties = codes == QNT_ANY_CODES && layout == QNT_BY_ROW,
                               .pipelined = real == QNT_FLOAT32 || codes != QNT_ANY_CODES};
}

QNT_NOINLINE size_t quantize_unadjusted(const void *x, uint8_t *q, const qnt_tile *tile) {
    return quantize_rows(x, q, tile, quantize_plan_for(QNT_FLOAT32, QNT_BY_ROW, QNT_UNADJUSTED_INT8));
}

QNT_NOINLINE size_t quantize_by_reciprocal(const void *x, uint8_t *q, const qnt_tile *tile) {
    qnt_quantize_plan plan = quantize_plan_for(QNT_FLOAT32, QNT_BY_ROW, QNT_WHOLE_INT8);
    plan.only_reciprocal = true;
    return quantize_rows(x, q, tile, plan);
}

QNT_INLINE bool quantize_is_whole(qnt_code_rule rule) { return rule.qmax - rule.qmin == UINT8_MAX; }

QNT_NOINLINE bool quantize_all_zero(const int32_t *zero_points, size_t n) {
    vint bits = vi32_set(0);
    V_FOR_EACH(i, count, 0, n, { bits = v_or(bits, vi32_load_code(zero_points, i, QNT_INT32, count)); });
    return vi32_reduce_max(vi32_abs(bits)) == 0;
}

QNT_INLINE bool quantize_is_centred(const qnt_tile *tile, size_t groups) {
    const int32_t *zero_points = tile->zero_points;
    return !zero_points || groups == 0 ||
           (zero_points[0] == 0 && (groups == 1 || quantize_all_zero(zero_points, groups)));
}

QNT_INLINE quantize_rows_fn *quantize_choose(const qnt_tile *tile, quantize_loops loops) {
    const bool int8 = loops.code == QNT_INT8, commonest = int8 && loops.real == QNT_FLOAT32;
    if (tile->rule.ties_away)
        return loops.any;
    if (!quantize_is_whole(tile->rule))
        return int8 && quantize_is_centred(tile, tile->rows) ? loops.centred : loops.any;
    if (commonest && tile->rule.reciprocal)
        return quantize_by_reciprocal;
    return commonest && quantize_is_centred(tile, tile->rows) ? quantize_unadjusted : loops.whole;
}

QNT_INLINE void quantize_by_row(const void *x, void *q, const qnt_tile *tile, quantize_loops loops) {
    if (tile->columns < QNT_GROUP || tile->rows == 0) {
        loops.general(x, q, tile);
    } else if (tile->beyond_cache) {
        loops.from_memory(x, q, tile);
    } else {
        quantize_rows_fn *fast = quantize_choose(tile, loops);
        const size_t done = tile->columns <= QNT_SHORT_BLOCK ? fast(x, q, tile) : 0;
        if (done < tile->rows)
            quantize_in_blocks(x, q, tile, done, fast, loops.general, loops.real);
    }
}

/* Narrowing truncates, so the general loops for int8 serve uint8 too. */
#define QNT_DEFINE_QUANTIZE_8_BIT(name, real)                                                         \
    QNT_NOINLINE void quantize_general_rows_##name(const void *x, void *q, const qnt_tile *tile) {    \
        quantize_general(x, q, *tile, QNT_BY_ROW, real, QNT_INT8);                                    \
    }                                                                                                 \
    QNT_NOINLINE void quantize_general_columns_##name(const void *x, void *q, const qnt_tile *tile) { \
        quantize_general(x, q, *tile, QNT_BY_COLUMN, real, QNT_INT8);                                 \
    }                                                                                                 \
    QNT_NOINLINE void quantize_from_memory_##name(const void *x, void *q, const qnt_tile *tile) {     \
        quantize_rows_from_memory(x, q, tile, real, quantize_general_rows_##name);                    \
    }                                                                                                 \
    QNT_NOINLINE size_t quantize_any_rows_##name(const void *x, uint8_t *q, const qnt_tile *tile) {   \
        return quantize_rows(x, q, tile, quantize_plan_for(real, QNT_BY_ROW, QNT_ANY_CODES));         \
    }                                                                                                 \
    QNT_NOINLINE size_t quantize_whole_i8_##name(const void *x, uint8_t *q, const qnt_tile *tile) {   \
        return quantize_rows(x, q, tile, quantize_plan_for(real, QNT_BY_ROW, QNT_WHOLE_INT8));        \
    }                                                                                                 \
    QNT_NOINLINE size_t quantize_whole_u8_##name(const void *x, uint8_t *q, const qnt_tile *tile) {   \
        return quantize_rows(x, q, tile, quantize_plan_for(real, QNT_BY_ROW, QNT_WHOLE_UINT8));       \
    }                                                                                                 \
    QNT_NOINLINE size_t quantize_centred_##name(const void *x, uint8_t *q, const qnt_tile *tile) {    \
        return quantize_rows(x, q, tile, quantize_plan_for(real, QNT_BY_ROW, QNT_CENTRED_INT8));      \
    }                                                                                                 \
    QNT_NOINLINE void quantize_any_columns_##name(const void *x, void *q, const qnt_tile *tile) {     \
        quantize_columns(x, q, tile, quantize_general_columns_##name,                                 \
                         quantize_plan_for(real, QNT_BY_COLUMN, QNT_ANY_CODES));                      \
    }                                                                                                 \
    void KERNEL(quantize_##name##_i8)(const void *x, void *q, const qnt_tile *tile) {                 \
        quantize_by_row(x, q, tile,                                                                   \
                        (quantize_loops){real, QNT_INT8, quantize_general_rows_##name,                \
                                         quantize_from_memory_##name, quantize_any_rows_##name,       \
                                         quantize_whole_i8_##name, quantize_centred_##name});         \
    }                                                                                                 \
    void KERNEL(quantize_##name##_u8)(const void *x, void *q, const qnt_tile *tile) {                 \
        quantize_by_row(x, q, tile,                                                                   \
                        (quantize_loops){real, QNT_UINT8, quantize_general_rows_##name,               \
                                         quantize_from_memory_##name, quantize_any_rows_##name,       \
                                         quantize_whole_u8_##name, NULL});                            \
    }                                                                                                 \
    void KERNEL(quantize_columns_##name##_i8)(const void *x, void *q, const qnt_tile *tile) {         \
        if ((real) != QNT_FLOAT32 || tile->beyond_cache || !quantize_is_centred(tile, tile->columns)) \
            quantize_any_columns_##name(x, q, tile);                                                  \
        else if (quantize_is_whole(tile->rule))                                                       \
            quantize_columns(x, q, tile, quantize_general_columns_##name,                             \
                             quantize_plan_for(real, QNT_BY_COLUMN, QNT_UNADJUSTED_INT8));            \
        else                                                                                          \
            quantize_columns(x, q, tile, quantize_general_columns_##name,                             \
                             quantize_plan_for(real, QNT_BY_COLUMN, QNT_CENTRED_INT8));               \
    }                                                                                                 \
    void KERNEL(quantize_columns_##name##_u8)(const void *x, void *q, const qnt_tile *tile) {         \
        quantize_any_columns_##name(x, q, tile);                                                      \
    }
QNT_DEFINE_QUANTIZE_8_BIT(f32, QNT_FLOAT32)
QNT_DEFINE_QUANTIZE_8_BIT(f16, QNT_FLOAT16)
QNT_DEFINE_QUANTIZE_8_BIT(bf16, QNT_BFLOAT16)

#define QNT_DEFINE_QUANTIZE_WIDE(pair, real, code)                                       \
    void KERNEL(quantize_##pair)(const void *x, void *q, const qnt_tile *tile) {         \
        quantize_general(x, q, *tile, QNT_BY_ROW, real, code);                           \
    }                                                                                    \
    void KERNEL(quantize_columns_##pair)(const void *x, void *q, const qnt_tile *tile) { \
        quantize_general(x, q, *tile, QNT_BY_COLUMN, real, code);                        \
    }
QNT_QUANTIZE_WIDE_PAIRS(QNT_DEFINE_QUANTIZE_WIDE)
