/* Walks a tile of one-byte codes whose columns have their own parameters, in strips of whole groups. */
#ifndef QNT_KERNELS_QUANTIZE_COLUMNS_H_PER_TIER
#define QNT_KERNELS_QUANTIZE_COLUMNS_H_PER_TIER

#include "kernels/quantize/fast.h"
#include "kernels/quantize/general.h"

/* For n columns from `first`. False if the shortcut cannot take one of their scales. */
QNT_NOINLINE bool quantize_prepare(quantize_prepared *prepared, const qnt_tile *tile, size_t first, size_t n,
                                   int32_t origin) {
    vmask refused = vmask_first(0);
    for (size_t i = 0; i < n; i += V_LANES) {
        const vf32 scale = vf32_load(tile->scales + first + i);
        const split_reciprocal divisor = quantize_divisor(scale, tile->rule.reciprocal);
        vf32_store(prepared->majors + i, divisor.major);
        vf32_store(prepared->minors + i, divisor.minor);
        refused = vmask_or(refused, shortcut_refuses(scale));
    }
    for (size_t i = 0; i < n; i += 2 * V_LANES) {
        const vint zero_points = vi16_pack(column_params(tile, first + i, V_LANES).zero_point,
                                           column_params(tile, first + i + V_LANES, V_LANES).zero_point);
        v_store(prepared->offsets + i, vi16_sub(zero_points, vi16_set((int16_t)origin)));
    }
    return !vmask_any(refused);
}

/* The n prepared columns of one row, from element i. False if the result cannot be trusted. */
QNT_INLINE bool quantize_strip(const void *x, uint8_t *q, const qnt_tile *tile, size_t i, size_t n,
                               const quantize_constants *constants, qnt_quantize_plan plan) {
    const void *in = qnt_source_at(x, i, plan.real);
    if (plan.codes != QNT_ANY_CODES || !tile->beyond_cache)
        return quantize_block(in, q + i, n, constants, plan);
    const size_t ahead = qnt_max_size(tile->columns * qnt_element_size(plan.real), QNT_STREAM_AHEAD);
    return quantize_block_from_memory(in, q + i, 0, n, constants, plan, ahead,
                                      ((uintptr_t)(q + i) | n) % QNT_CACHE_LINE == 0);
}

QNT_INLINE void quantize_columns(const void *x, uint8_t *q, const qnt_tile *tile, qnt_tile_fn *general,
                                 qnt_quantize_plan plan) {
    if (tile->rule.ties_away || tile->columns < QNT_GROUP || tile->rows < QNT_FEWEST_FAST_ROWS) {
        general(x, q, tile);
        return;
    }
    quantize_prepared prepared;
    quantize_constants constants = quantize_constants_of(tile->rule);
    constants.columns = &prepared;
    for (size_t first = 0, n = 0; first < tile->columns; first += n) {
        /* The last group steps back over finished codes, so that there is no tail. */
        first = qnt_min_size(first, tile->columns - QNT_GROUP);
        n = qnt_min_size(QNT_PREPARED, tile->columns - first) / QNT_GROUP * QNT_GROUP;
        const bool fast = quantize_prepare(&prepared, tile, first, n, quantize_origin(tile->rule, plan));
        for (size_t turn = 0; turn < tile->rows; turn++) {
            const size_t row = qnt_piece_in_turn(turn, tile->rows, tile->beyond_cache);
            if (!fast || !quantize_strip(x, q, tile, row * tile->columns + first, n, &constants, plan))
                quantize_part_by(general, x, q, tile, QNT_BY_COLUMN, plan.real, row, first, first + n);
        }
    }
    if (tile->beyond_cache)
        v_stream_fence();
}

#endif
