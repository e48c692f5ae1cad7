/* What a tier's file gives to blocking.h. A tile is the sums of a few rows by a few panels, kept in
 * registers. Row and panel counts are constants wherever these are inlined. Before including this, it defines
 *
 *     TILE          a tile_layout
 *     TILE_ROWS     the most rows
 *     TILE_VECTORS  the sums for one row of one panel
 *     TILE_WIDENS   1 to stage activations as int16, for pmaddwd.h, or 0 for bytes
 *
 * and afterwards
 *
 *     tile_panels(rows)                how many panels fill the registers beside that many rows
 *     tile_step(sums, inputs)          adds the products of one step along the depth
 *     tile_add_inputs(total, staged)   adds up staged activations, in int16 lanes if they are int16, else
 * int32
 *
 * A tile that multiplies two rows at once defines TILE_PAIRS as 1, and also
 *
 *     tile_pair_rows(staged, row_bytes, rows, depth)   interleaves the staged rows
 *     tile_part_rows(sums, inputs)                     gives each row its own sums again
 *
 * A tier with a second kernel for some weights defines TILE_HAS_RIVAL as 1, and its own gemm_plan.
 */
#ifndef QNT_KERNELS_GEMM_TILE_H_PER_TIER
#define QNT_KERNELS_GEMM_TILE_H_PER_TIER

#include "kernels/gemm/job.h"
#include "kernels/simd/simd.h"

#ifndef TILE_PAIRS
#define TILE_PAIRS 0
#endif
#ifndef TILE_HAS_RIVAL
#define TILE_HAS_RIVAL 0
#endif
#define TILE_MOST_PANELS 4U
#define TILE_INPUT_BYTES ((size_t)(TILE_WIDENS ? 2 : 1))

/* A panel holds a few output channels (columns) over the whole depth, as [depth / run][column][run], which is
 * the order in which the tile reads them. Spare bytes are 0. */
typedef struct tile_layout {
    size_t columns, run;
    size_t step;       /* the depth is rounded up to this */
    uint32_t inverted; /* the bits to invert in every four staged bytes; see neon.c */
} tile_layout;

typedef struct tile_sums {
    vint at[TILE_ROWS][TILE_MOST_PANELS][TILE_VECTORS];
} tile_sums;

typedef struct tile_inputs {
    const uint8_t *x, *w;
    size_t row_bytes, panel_bytes;
    size_t rows, panels;
    bool wide; /* each weight is an int16 of its own, for winograd.h */
} tile_inputs;

#endif
