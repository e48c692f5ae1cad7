/* Walks a tile of one-byte codes whose rows have their own parameters, and are at least a group long. */
#ifndef QNT_KERNELS_QUANTIZE_ROWS_H_PER_TIER
#define QNT_KERNELS_QUANTIZE_ROWS_H_PER_TIER

#include "kernels/quantize/fast.h"
#include "kernels/quantize/general.h"

/* Returns how many rows it finished: it stops at one that needs the general loop. */
typedef size_t quantize_rows_fn(const void *x, uint8_t *q, const qnt_tile *tile);

QNT_INLINE vint quantize_row_offset(const qnt_tile *tile, size_t row, qnt_quantize_plan plan) {
    return vi16_set((int16_t)(qnt_tile_zero_point(tile, row) - quantize_origin(tile->rule, plan)));
}

/* The body of a quantize_rows_fn. It calls nothing, so a short call has next to no registers to save. */
QNT_INLINE size_t quantize_rows(const void *x, uint8_t *q, const qnt_tile *tile, qnt_quantize_plan plan) {
    const size_t n = tile->columns;
    const bool reciprocal = plan.only_reciprocal || tile->rule.reciprocal;
    quantize_constants constants = quantize_constants_of(tile->rule);
    split_reciprocal next = quantize_divisor(vf32_set(tile->scales[0]), reciprocal);
    for (size_t row = 0;; row++, x = qnt_source_at(x, n, plan.real), q += n) {
        const bool last = row + 1 == tile->rows;
        constants.divisor = next;
        constants.offset = quantize_row_offset(tile, row, plan);
        if (!last) /* a row early, so that nothing waits for the divider */
            next = quantize_divisor(vf32_set(tile->scales[row + 1]), reciprocal);
        if (!shortcut_takes(tile->scales[row]) || !quantize_block(x, q, n, &constants, plan))
            return row;
        if (last)
            return row + 1;
    }
}

/* The rows from `row` on, in blocks. Data with one NaN tends to have more, so the first block is short, and
 * what `fast` does not finish goes to `general` as a long one. */
QNT_NOINLINE void quantize_in_blocks(const void *x, uint8_t *q, const qnt_tile *tile, size_t row,
                                     quantize_rows_fn *fast, qnt_tile_fn *general, qnt_type real) {
    const size_t n = tile->columns;
    for (size_t length = QNT_SHORT_BLOCK; row < tile->rows; row++) {
        qnt_tile part = qnt_tile_part(tile, QNT_BY_ROW, row, 0, n);
        for (size_t begin = 0; begin < n; begin += part.columns) {
            const void *in = qnt_source_at(x, row * n + begin, real);
            uint8_t *out = q + row * n + begin;
            part.columns = qnt_min_size(length, n - begin);
            length = QNT_LONG_BLOCK;
            if (part.columns < QNT_GROUP || !fast(in, out, &part)) {
                part.columns = qnt_min_size(length, n - begin);
                length = QNT_SHORT_BLOCK;
                general(in, out, &part);
            }
        }
    }
}

QNT_INLINE void quantize_row_from_memory(const void *x, uint8_t *q, const qnt_tile *tile, size_t row,
                                         const quantize_constants *constants, qnt_tile_fn *general,
                                         qnt_quantize_plan plan) {
    const size_t n = tile->columns;
    const void *in = qnt_source_at(x, row * n, plan.real);
    uint8_t *out = q + row * n;
    const bool bypass = qnt_rows_can_stream(out, n);
    const size_t head = bypass ? (0 - (uintptr_t)out) % QNT_CACHE_LINE : 0, tail = n - (n - head) % QNT_GROUP,
                 blocks = qnt_divide_up(tail - head, QNT_STREAM_BLOCK);
    if (head > 0)
        quantize_part_by(general, x, q, tile, QNT_BY_ROW, plan.real, row, 0, head);
    for (size_t turn = 0, general_until = 0; turn < blocks; turn++) {
        const size_t begin = head + qnt_piece_in_turn(turn, blocks, true) * QNT_STREAM_BLOCK,
                     end = qnt_min_size(begin + QNT_STREAM_BLOCK, tail);
        if (turn >= general_until) {
            if (quantize_block_from_memory(in, out, begin, end, constants, plan, QNT_STREAM_AHEAD, bypass))
                continue;
            /* Data with one NaN tends to have more. */
            general_until = turn + QNT_SHORT_BLOCK / QNT_STREAM_BLOCK;
        }
        quantize_part_by(general, x, q, tile, QNT_BY_ROW, plan.real, row, begin, end);
    }
    if (tail < n)
        quantize_part_by(general, x, q, tile, QNT_BY_ROW, plan.real, row, tail, n);
}

/* Memory sets the pace here, so one loop serves every option. */
QNT_INLINE void quantize_rows_from_memory(const void *x, uint8_t *q, const qnt_tile *tile, qnt_type real,
                                          qnt_tile_fn *general) {
    const qnt_quantize_plan plan = {.real = real, .any_ties = true};
    quantize_constants constants = quantize_constants_of(tile->rule);
    for (size_t turn = 0; turn < tile->rows; turn++) {
        const size_t row = qnt_piece_in_turn(turn, tile->rows, true);
        constants.divisor = quantize_divisor(vf32_set(tile->scales[row]), tile->rule.reciprocal);
        constants.offset = quantize_row_offset(tile, row, plan);
        if (shortcut_takes(tile->scales[row]))
            quantize_row_from_memory(x, q, tile, row, &constants, general, plan);
        else
            quantize_part_by(general, x, q, tile, QNT_BY_ROW, real, row, 0, tile->columns);
    }
    v_stream_fence();
}

#endif
