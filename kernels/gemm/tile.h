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

typedef struct tile_sums {
    vint at[TILE_ROWS][TILE_MOST_PANELS][TILE_VECTORS];
} tile_sums;

typedef struct tile_inputs {
    const uint8_t *x, *w;
    size_t row_bytes, panel_bytes;
    size_t rows, panels;
} tile_inputs;

/* How many panels fill the registers beside this many rows. */
QNT_INLINE size_t tile_panels(size_t rows);

/* Adds the products of one depth step. */
QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in);

#endif
