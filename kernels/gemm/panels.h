/* Packs weights into a tier's panels, and takes its tile along them. */
#ifndef QNT_KERNELS_GEMM_PANELS_H_PER_TIER
#define QNT_KERNELS_GEMM_PANELS_H_PER_TIER

#include "kernels/gemm/tile.h"

#define TILE_STRIP_COLUMNS 256

/* A tile always takes one step. */
QNT_INLINE size_t tile_panel_bytes(size_t depth) {
    return qnt_max_size(qnt_divide_up(depth, TILE.step), 1) * TILE.step * TILE.columns;
}

QNT_INLINE size_t tile_group_panels(const qnt_filter *filter) {
    return qnt_divide_up(filter->outputs, TILE.columns);
}

/* The panel that holds a column of a group. */
QNT_INLINE size_t tile_panel_offset(const qnt_filter *filter, size_t group, size_t column) {
    return (group * tile_group_panels(filter) + column / TILE.columns) * tile_panel_bytes(filter->depth);
}

QNT_INLINE void tile_put(uint8_t *panel, size_t column, size_t k, int8_t weight) {
    uint8_t *runs = panel + k / TILE.run * TILE.run * TILE.columns;
#if TILE_WIDENS
    pmaddwd_put(runs, column, k % TILE.run, weight);
#else
    runs[column * TILE.run + k % TILE.run] = (uint8_t)weight;
#endif
}

static void tile_pack(const qnt_filter *filter, const qnt_packing *packing) {
    for (size_t channel = 0; channel < filter->groups * filter->outputs; channel++) {
        const size_t column = channel % filter->outputs;
        uint8_t *panel = packing->weights + tile_panel_offset(filter, channel / filter->outputs, column);
        int32_t sum = -qnt_filter_zero_point(filter, channel) * (int32_t)filter->depth, excess = 0;
        for (size_t first = 0; first < filter->depth; first += QNT_WEIGHT_CHUNK) {
            int8_t codes[QNT_WEIGHT_CHUNK];
            const size_t count = qnt_min_size(QNT_WEIGHT_CHUNK, filter->depth - first);
            packing->read(packing->source, channel, first, count, codes);
            for (size_t k = 0; k < count; k++) {
                sum += codes[k];
                excess += TILE.inverted >> k % 4 * 8 & 1 ? codes[k] : 0;
                tile_put(panel, column % TILE.columns, first + k, codes[k]);
            }
        }
        packing->weight_sums[channel] = sum;
        packing->offsets[channel] = (int32_t)((uint32_t)packing->offsets[channel] - (uint32_t)excess);
    }
}

QNT_INLINE qnt_layer_plan tile_plan(const qnt_filter *filter, qnt_layer_kernel *run) {
    const uint64_t panels = (uint64_t)filter->groups * tile_group_panels(filter);
    return (qnt_layer_plan){panels * tile_panel_bytes(filter->depth), tile_pack, run, false};
}

/* This always takes one step, and rounds the depth up to whole ones. */
QNT_INLINE void tile_multiply(tile_sums *sums, tile_inputs in, size_t depth) {
    const size_t rows = in.rows + (TILE_PAIRS ? in.rows % 2 : 0);
    V_UNROLLED
    for (size_t i = 0; i < rows * in.panels * TILE_VECTORS; i++)
        sums->at[i / TILE_VECTORS / in.panels][i / TILE_VECTORS % in.panels][i % TILE_VECTORS] = vi32_set(0);
    const uint8_t *const end = in.x + depth * TILE_INPUT_BYTES;
    do {
        tile_step(sums, in);
        in.x += TILE.step * TILE_INPUT_BYTES;
        in.w += TILE.step * TILE.columns * (in.wide ? 2 : 1);
    } while (in.x < end);
#if TILE_PAIRS
    tile_part_rows(sums, in);
#endif
}

/* What each column adds to its products, up to a whole number of panels. */
QNT_INLINE void tile_seeds(int32_t *seeds, const qnt_filter *filter, size_t channel, size_t columns,
                           int32_t zero_point) {
    for (size_t c = 0; c < qnt_divide_up(columns, TILE.columns) * TILE.columns; c += V_LANES)
        v_store(seeds + c,
                vi32_sub(v_load(filter->offsets + channel + c),
                         vi32_mul(vi32_set(zero_point), v_load(filter->weight_sums + channel + c))));
}

#endif
