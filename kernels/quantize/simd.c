/* Runs the fast loop wherever it applies, and the general one on what is left. */
#include "kernels/quantize/fast.h"
#include "kernels/quantize/general.h"
#include "kernels/quantize/kernels.h"

QNT_INLINE void quantize_part_general(const void *x, void *q, const qnt_tile *tile, size_t row, size_t begin,
                                      size_t end, qnt_quantize_plan plan) {
    const qnt_tile part = qnt_tile_part(tile, plan.layout, row, begin, end);
    const size_t i = row * tile->columns + begin;
    plan.general(qnt_source_at(x, i, plan.real), qnt_target_at(q, i, plan.code), &part);
}

QNT_INLINE quantize_constants quantize_limits(qnt_code_rule rule) {
    return (quantize_constants){.qmin = vi8_set((int8_t)rule.qmin), .qmax = vi8_set((int8_t)rule.qmax)};
}

QNT_INLINE void quantize_row(const void *x, void *q, const qnt_tile *tile, size_t row,
                             const quantize_constants *constants, qnt_quantize_plan plan) {
    const size_t n = tile->columns;
    const void *in = qnt_source_at(x, row * n, plan.real);
    uint8_t *out = qnt_target_at(q, row * n, plan.code);
    for (size_t begin = 0, end = 0; begin < n; begin = end) {
        /* The last group steps back over finished codes, so that there is no tail. */
        begin = qnt_min_size(begin, n - QNT_GROUP);
        end = begin + qnt_min_size(QNT_CHECKED_BLOCK, (n - begin) / QNT_GROUP * QNT_GROUP);
        if (!quantize_block(in, out, begin, end, constants, plan)) {
            end = qnt_min_size(begin + (size_t)QNT_AFTER_NAN * QNT_CHECKED_BLOCK, n);
            quantize_part_general(x, q, tile, row, begin, end, plan);
        }
    }
}

QNT_INLINE void quantize_row_from_memory(const void *x, void *q, const qnt_tile *tile, size_t row,
                                         const quantize_constants *constants, qnt_quantize_plan plan) {
    const size_t n = tile->columns;
    const void *in = qnt_source_at(x, row * n, plan.real);
    uint8_t *out = qnt_target_at(q, row * n, plan.code);
    const bool bypass = qnt_rows_can_stream(out, n);
    const size_t head = bypass ? (0 - (uintptr_t)out) % QNT_CACHE_LINE : 0, tail = n - (n - head) % QNT_GROUP,
                 blocks = qnt_divide_up(tail - head, QNT_STREAM_BLOCK);
    if (head > 0)
        quantize_part_general(x, q, tile, row, 0, head, plan);
    for (size_t turn = 0, general_until = 0; turn < blocks; turn++) {
        const size_t begin = head + qnt_piece_in_turn(turn, blocks, true) * QNT_STREAM_BLOCK,
                     end = qnt_min_size(begin + QNT_STREAM_BLOCK, tail);
        if (turn >= general_until) {
            if (quantize_block_from_memory(in, out, begin, end, constants, plan, QNT_STREAM_AHEAD, bypass))
                continue;
            general_until = turn + (size_t)QNT_AFTER_NAN * QNT_CHECKED_BLOCK / QNT_STREAM_BLOCK;
        }
        quantize_part_general(x, q, tile, row, begin, end, plan);
    }
    if (tail < n)
        quantize_part_general(x, q, tile, row, tail, n, plan);
}

QNT_INLINE void quantize_rows(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan) {
    quantize_prepared prepared;
    quantize_constants constants = quantize_limits(tile->rule);
    for (size_t first = 0; first < tile->rows; first += QNT_PREPARED) {
        const size_t rows = qnt_min_size(QNT_PREPARED, tile->rows - first);
        const bool fast = quantize_prepare_scales(&prepared, tile->scales + first, rows, plan.reciprocal);
        for (size_t turn = 0; turn < rows; turn++) {
            const size_t row = qnt_piece_in_turn(turn, rows, tile->beyond_cache);
            constants.divisor.major = vf32_set(prepared.majors[row]);
            constants.divisor.minor = vf32_set(prepared.minors[row]);
            constants.zero_point = vi16_set((int16_t)qnt_tile_zero_point(tile, first + row));
            if (fast && !tile->beyond_cache)
                quantize_row(x, q, tile, first + row, &constants, plan);
            else if (fast)
                quantize_row_from_memory(x, q, tile, first + row, &constants, plan);
            else
                quantize_part_general(x, q, tile, first + row, 0, tile->columns, plan);
        }
    }
}

/* The n prepared columns of one row, from element i. False if the result cannot be trusted. */
QNT_INLINE bool quantize_strip(const void *x, void *q, const qnt_tile *tile, size_t i, size_t n,
                               const quantize_constants *constants, qnt_quantize_plan plan) {
    const void *in = qnt_source_at(x, i, plan.real);
    uint8_t *out = qnt_target_at(q, i, plan.code);
    if (!tile->beyond_cache)
        return quantize_block(in, out, 0, n, constants, plan);
    const size_t ahead = qnt_max_size(tile->columns * qnt_element_size(plan.real), QNT_STREAM_AHEAD);
    return quantize_block_from_memory(in, out, 0, n, constants, plan, ahead,
                                      ((uintptr_t)out | n) % QNT_CACHE_LINE == 0);
}

QNT_INLINE void quantize_columns(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan) {
    quantize_prepared prepared;
    quantize_constants constants = quantize_limits(tile->rule);
    constants.columns = &prepared;
    for (size_t first = 0, n = 0; first < tile->columns; first += n) {
        /* The last group steps back over finished codes, so that there is no tail. */
        first = qnt_min_size(first, tile->columns - QNT_GROUP);
        n = qnt_min_size(QNT_PREPARED, (tile->columns - first) / QNT_GROUP * QNT_GROUP);
        const bool fast = quantize_prepare_scales(&prepared, tile->scales + first, n, plan.reciprocal);
        for (size_t i = 0; plan.offset && i < n; i += 2 * V_LANES) {
            v_store(prepared.zero_points + i,
                    vi16_pack(column_params(tile, first + i, V_LANES).zero_point,
                              column_params(tile, first + i + V_LANES, V_LANES).zero_point));
        }
        for (size_t turn = 0; turn < tile->rows; turn++) {
            const size_t row = qnt_piece_in_turn(turn, tile->rows, tile->beyond_cache);
            if (!fast || !quantize_strip(x, q, tile, row * tile->columns + first, n, &constants, plan))
                quantize_part_general(x, q, tile, row, first, first + n, plan);
        }
    }
}

QNT_INLINE void quantize_tile(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan,
                              bool offset, bool limited) {
    plan.offset = offset;
    plan.limited = limited;
    if (plan.layout == QNT_BY_COLUMN)
        quantize_columns(x, q, tile, plan);
    else
        quantize_rows(x, q, tile, plan);
}

QNT_INLINE bool quantize_has_offsets(const qnt_tile *tile, qnt_layout layout) {
    const size_t groups = layout == QNT_BY_ROW ? tile->rows : tile->columns;
    int32_t bits = 0;
    for (size_t group = 0; tile->zero_points && group < groups; group++)
        bits |= tile->zero_points[group];
    return bits != 0;
}

/* Each call below sees its own constant plan, and so compiles to its own loop. Only float32, the common case,
 * gets loops that leave out the limits, and only its exact division to int8 ones without a zero point. */
QNT_INLINE void quantize_specialised(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan,
                                     bool reciprocal) {
    const int32_t lowest = plan.code == QNT_INT8 ? INT8_MIN : 0;
    const bool limited =
        plan.real != QNT_FLOAT32 || tile->rule.qmin != lowest || tile->rule.qmax != lowest + UINT8_MAX;
    const bool offset = plan.real != QNT_FLOAT32 || plan.code != QNT_INT8 || reciprocal ||
                        quantize_has_offsets(tile, plan.layout);
    plan.reciprocal = reciprocal;
    if (offset && limited)
        quantize_tile(x, q, tile, plan, true, true);
    else if (offset)
        quantize_tile(x, q, tile, plan, true, false);
    else if (limited)
        quantize_tile(x, q, tile, plan, false, true);
    else
        quantize_tile(x, q, tile, plan, false, false);
}

QNT_INLINE void quantize_8_bit(const void *x, void *q, const qnt_tile *tile, qnt_quantize_plan plan) {
    const size_t fewest_rows = plan.layout == QNT_BY_COLUMN ? QNT_FEWEST_FAST_ROWS : 1;
    if (tile->rule.ties_away || tile->columns < QNT_GROUP || tile->rows < fewest_rows)
        plan.general(x, q, tile);
    else if (tile->rule.reciprocal)
        quantize_specialised(x, q, tile, plan, true);
    else
        quantize_specialised(x, q, tile, plan, false);
    if (tile->beyond_cache)
        v_stream_fence();
}

#define QNT_DEFINE_QUANTIZE_8_BIT_LAYOUT(name, by, from, to)                          \
    QNT_NOINLINE void general_##name(const void *x, void *q, const qnt_tile *tile) {  \
        quantize_general(x, q, *tile, by, from, to);                                  \
    }                                                                                 \
    void KERNEL(name)(const void *x, void *q, const qnt_tile *tile) {                 \
        const qnt_quantize_plan plan = {                                              \
            .real = (from), .code = (to), .layout = (by), .general = general_##name}; \
        quantize_8_bit(x, q, tile, plan);                                             \
    }
#define QNT_DEFINE_QUANTIZE_8_BIT(pair, real, code)                           \
    QNT_DEFINE_QUANTIZE_8_BIT_LAYOUT(quantize_##pair, QNT_BY_ROW, real, code) \
    QNT_DEFINE_QUANTIZE_8_BIT_LAYOUT(quantize_columns_##pair, QNT_BY_COLUMN, real, code)
QNT_QUANTIZE_8_BIT_PAIRS(QNT_DEFINE_QUANTIZE_8_BIT)

#define QNT_DEFINE_QUANTIZE_WIDE(pair, real, code)                                       \
    void KERNEL(quantize_##pair)(const void *x, void *q, const qnt_tile *tile) {         \
        quantize_general(x, q, *tile, QNT_BY_ROW, real, code);                           \
    }                                                                                    \
    void KERNEL(quantize_columns_##pair)(const void *x, void *q, const qnt_tile *tile) { \
        quantize_general(x, q, *tile, QNT_BY_COLUMN, real, code);                        \
    }
QNT_QUANTIZE_WIDE_PAIRS(QNT_DEFINE_QUANTIZE_WIDE)
