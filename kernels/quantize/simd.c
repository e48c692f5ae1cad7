/* Runs the fast loop wherever it applies, and the careful one on what is left. */
#include "kernels/quantize/careful.h"
#include "kernels/quantize/fast.h"
#include "kernels/quantize/kernels.h"

QNT_INLINE void TIERED(quantize_part_carefully)(const void *x, void *q, const qnt_tile *tile, size_t row,
                                                size_t begin, size_t end, qnt_quantize_plan plan) {
    const qnt_tile part = qnt_tile_part(tile, plan.layout, row, begin, end);
    const size_t i = row * tile->columns + begin;
    plan.careful(qnt_source_at(x, i, plan.real), qnt_target_at(q, i, plan.code), &part);
}

QNT_INLINE TIERED(quantize_constants) TIERED(quantize_limits)(qnt_code_rule rule) {
    return (TIERED(quantize_constants)){.qmin = vi8_set((int8_t)rule.qmin),
                                        .qmax = vi8_set((int8_t)rule.qmax)};
}

QNT_INLINE void TIERED(quantize_row)(const void *x, void *q, const qnt_tile *tile, size_t row,
                                     const TIERED(quantize_constants) * constants, qnt_quantize_plan plan) {
    const size_t n = tile->columns, whole = n - n % QNT_GROUP, size = qnt_element_size(plan.real);
    const bool streams = tile->beyond_cache;
    const size_t length = streams ? QNT_STREAM_BLOCK : QNT_CHECKED_BLOCK,
                 blocks = streams ? qnt_divide_up(whole, QNT_STREAM_BLOCK)
                                  : qnt_divide_up(whole, QNT_CHECKED_BLOCK);
    const void *in = qnt_source_at(x, row * n, plan.real);
    uint8_t *out = qnt_target_at(q, row * n, plan.code);
    for (size_t turn = 0, careful_until = 0; turn < blocks + (whole < n); turn++) {
        /* One more group steps back over finished codes, so that there is no tail. */
        const size_t begin =
            turn < blocks ? qnt_piece_in_turn(turn, blocks, streams) * length : n - QNT_GROUP;
        const size_t end = turn < blocks ? qnt_min_size(begin + length, whole) : n;
        if (streams)
            v_read_ahead(qnt_source_at(in, begin, plan.real), QNT_STREAM_BLOCK * size,
                         QNT_STREAM_BLOCK * size);
        if (turn >= careful_until) {
            if (TIERED(quantize_block)(in, out, begin, end, constants, plan))
                continue;
            /* Data with one NaN tends to have more, so do not try the next few blocks twice. */
            careful_until = turn + 8;
        }
        TIERED(quantize_part_carefully)(x, q, tile, row, begin, end, plan);
    }
}

QNT_INLINE void TIERED(quantize_rows)(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan) {
    TIERED(quantize_prepared) prepared;
    TIERED(quantize_constants) constants = TIERED(quantize_limits)(tile->rule);
    for (size_t first = 0; first < tile->rows; first += QNT_PREPARED) {
        const size_t rows = qnt_min_size(QNT_PREPARED, tile->rows - first);
        const bool fast =
            TIERED(quantize_prepare_scales)(&prepared, tile->scales + first, rows, plan.reciprocal);
        for (size_t turn = 0; turn < rows; turn++) {
            const size_t row = qnt_piece_in_turn(turn, rows, tile->beyond_cache);
            constants.divisor.major = vf32_set(prepared.majors[row]);
            constants.divisor.minor = vf32_set(prepared.minors[row]);
            constants.zero_point = vi16_set((int16_t)qnt_tile_zero_point(tile, first + row));
            if (fast)
                TIERED(quantize_row)(x, q, tile, first + row, &constants, plan);
            else
                TIERED(quantize_part_carefully)(x, q, tile, first + row, 0, tile->columns, plan);
        }
    }
}

QNT_INLINE void TIERED(quantize_columns)(const void *x, void *q, const qnt_tile *tile,
                                         qnt_quantize_plan plan) {
    TIERED(quantize_prepared) prepared;
    TIERED(quantize_constants) constants = TIERED(quantize_limits)(tile->rule);
    constants.columns = &prepared;
    for (size_t first = 0, n = 0; first < tile->columns; first += n) {
        /* The last group steps back over finished codes, so that there is no tail. */
        first = qnt_min_size(first, tile->columns - QNT_GROUP);
        n = qnt_min_size(QNT_PREPARED, (tile->columns - first) / QNT_GROUP * QNT_GROUP);
        const bool fast =
            TIERED(quantize_prepare_scales)(&prepared, tile->scales + first, n, plan.reciprocal);
        for (size_t i = 0; plan.offset && i < n; i += 2 * V_LANES) {
            v_store(prepared.zero_points + i,
                    vi16_pack(TIERED(column_params)(tile, first + i, V_LANES).zero_point,
                              TIERED(column_params)(tile, first + i + V_LANES, V_LANES).zero_point));
        }
        for (size_t turn = 0; turn < tile->rows; turn++) {
            const size_t row = qnt_piece_in_turn(turn, tile->rows, tile->beyond_cache);
            const size_t i = row * tile->columns + first, size = qnt_element_size(plan.real);
            if (tile->beyond_cache)
                v_read_ahead(qnt_source_at(x, i, plan.real), tile->columns * size, n * size);
            if (!fast || !TIERED(quantize_block)(qnt_source_at(x, i, plan.real),
                                                 qnt_target_at(q, i, plan.code), 0, n, &constants, plan))
                TIERED(quantize_part_carefully)(x, q, tile, row, first, first + n, plan);
        }
    }
}

QNT_INLINE void TIERED(quantize_tile)(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan,
                                      bool offset, bool limited) {
    plan.offset = offset;
    plan.limited = limited;
    if (plan.layout == QNT_BY_COLUMN)
        TIERED(quantize_columns)(x, q, tile, plan);
    else
        TIERED(quantize_rows)(x, q, tile, plan);
}

QNT_INLINE bool TIERED(quantize_has_offsets)(const qnt_tile *tile, qnt_layout layout) {
    const size_t groups = layout == QNT_BY_ROW ? tile->rows : tile->columns;
    int32_t bits = 0;
    for (size_t group = 0; tile->zero_points && group < groups; group++)
        bits |= tile->zero_points[group];
    return bits != 0;
}

/* Each call below sees its own constant plan, and so compiles to its own loop. Only float32, the common case,
 * gets loops that leave out the limits, and only its exact division to int8 ones without a zero point. */
QNT_INLINE void TIERED(quantize_specialised)(const void *x, void *q, const qnt_tile *tile,
                                             qnt_quantize_plan plan, bool reciprocal) {
    const int32_t lowest = plan.code == QNT_INT8 ? INT8_MIN : 0;
    const bool limited =
        plan.real != QNT_FLOAT32 || tile->rule.qmin != lowest || tile->rule.qmax != lowest + UINT8_MAX;
    const bool offset = plan.real != QNT_FLOAT32 || plan.code != QNT_INT8 || reciprocal ||
                        TIERED(quantize_has_offsets)(tile, plan.layout);
    plan.reciprocal = reciprocal;
    if (offset && limited)
        TIERED(quantize_tile)(x, q, tile, plan, true, true);
    else if (offset)
        TIERED(quantize_tile)(x, q, tile, plan, true, false);
    else if (limited)
        TIERED(quantize_tile)(x, q, tile, plan, false, true);
    else
        TIERED(quantize_tile)(x, q, tile, plan, false, false);
}

QNT_INLINE void TIERED(quantize_8_bit)(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan) {
    const size_t fewest_rows = plan.layout == QNT_BY_COLUMN ? QNT_FEWEST_FAST_ROWS : 1;
    if (tile->rule.ties_away || tile->columns < QNT_GROUP || tile->rows < fewest_rows)
        plan.careful(x, q, tile);
    else if (tile->rule.reciprocal)
        TIERED(quantize_specialised)(x, q, tile, plan, true);
    else
        TIERED(quantize_specialised)(x, q, tile, plan, false);
}

#define QNT_DEFINE_QUANTIZE_8_BIT_LAYOUT(name, by, from, to)                                  \
    QNT_NOINLINE void TIERED(careful_##name)(const void *x, void *q, const qnt_tile *tile) {  \
        TIERED(quantize_carefully)(x, q, *tile, by, from, to);                                \
    }                                                                                         \
    void KERNEL(name)(const void *x, void *q, const qnt_tile *tile) {                         \
        const qnt_quantize_plan plan = {                                                      \
            .real = (from), .code = (to), .layout = (by), .careful = TIERED(careful_##name)}; \
        TIERED(quantize_8_bit)(x, q, tile, plan);                                             \
    }
#define QNT_DEFINE_QUANTIZE_8_BIT(pair, real, code)                           \
    QNT_DEFINE_QUANTIZE_8_BIT_LAYOUT(quantize_##pair, QNT_BY_ROW, real, code) \
    QNT_DEFINE_QUANTIZE_8_BIT_LAYOUT(quantize_columns_##pair, QNT_BY_COLUMN, real, code)
QNT_QUANTIZE_8_BIT_PAIRS(QNT_DEFINE_QUANTIZE_8_BIT)

#define QNT_DEFINE_QUANTIZE_WIDE(pair, real, code)                                       \
    void KERNEL(quantize_##pair)(const void *x, void *q, const qnt_tile *tile) {         \
        TIERED(quantize_carefully)(x, q, *tile, QNT_BY_ROW, real, code);                 \
    }                                                                                    \
    void KERNEL(quantize_columns_##pair)(const void *x, void *q, const qnt_tile *tile) { \
        TIERED(quantize_carefully)(x, q, *tile, QNT_BY_COLUMN, real, code);              \
    }
QNT_QUANTIZE_WIDE_PAIRS(QNT_DEFINE_QUANTIZE_WIDE)
