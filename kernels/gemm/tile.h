/* What a tier's file gives to blocking.h. A tile is the sums of a few rows by a few panels, kept in
 * registers. Row and panel counts are constants wherever these are inlined. */
#ifndef QNT_KERNELS_GEMM_TILE_H_PER_TIER
#define QNT_KERNELS_GEMM_TILE_H_PER_TIER

#include "kernels/gemm/job.h"
#include "kernels/gemm/layout.h"
#include "kernels/simd/products.h"

#define TILE_ROWS (QNT_ON_ARM ? 4U : 6U)
#define TILE_VECTORS (QNT_ON_ARM ? 4U : 2U) /* accumulators for one row of one panel */
#define TILE_MOST_PANELS 4U
/* Activations are staged as int16 for the tiles of words.h, and as bytes for the others. */
#define TILE_WIDENS (!QNT_ON_ARM && !V_HAS_DOT)
#define TILE_INPUT_BYTES ((size_t)(TILE_WIDENS ? 2 : 1))

#define tile_sums TIERED(tile_sums)
#define tile_inputs TIERED(tile_inputs)
#define tile_panels TIERED(tile_panels)
#define tile_step TIERED(tile_step)
#define tile_multiply TIERED(tile_multiply)
#define tile_seeds TIERED(tile_seeds)

typedef struct tile_sums {
    vint at[TILE_ROWS][TILE_MOST_PANELS][TILE_VECTORS];
} tile_sums;

typedef struct tile_inputs {
    const uint8_t *x, *w;
    size_t row_bytes, panel_bytes;
    size_t rows, panels;
    bool wide; /* each weight is an int16 of its own, for winograd.h */
} tile_inputs;

/* How many panels fill the registers beside this many rows. */
QNT_INLINE size_t tile_panels(size_t rows);

/* Adds the products of one depth step. */
QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in);

/* The rest is the same for every tier. This always takes one step, and rounds the depth up to whole ones. */
QNT_INLINE void tile_multiply(tile_sums *sums, tile_inputs in, size_t depth) {
    V_UNROLLED
    for (size_t i = 0; i < in.rows * in.panels * TILE_VECTORS; i++)
        sums->at[i / TILE_VECTORS / in.panels][i / TILE_VECTORS % in.panels][i % TILE_VECTORS] = vi32_set(0);
    const uint8_t *const end = in.x + depth * TILE_INPUT_BYTES;
    do {
        tile_step(sums, in);
        in.x += QNT_PANEL.depth_step * TILE_INPUT_BYTES;
        in.w += QNT_PANEL.depth_step * QNT_PANEL.columns * (in.wide ? 2 : 1);
    } while (in.x < end);
}

/* What each column adds to its products, up to a whole number of panels. */
QNT_INLINE void tile_seeds(int32_t *seeds, const qnt_filter *filter, size_t channel, size_t columns,
                           int32_t zero_point) {
    for (size_t c = 0; c < qnt_divide_up(columns, QNT_PANEL.columns) * QNT_PANEL.columns; c += V_LANES)
        v_store(seeds + c,
                vi32_sub(v_load(filter->offsets + channel + c),
                         vi32_mul(vi32_set(zero_point), v_load(filter->weight_sums + channel + c))));
}

#endif
