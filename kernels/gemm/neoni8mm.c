/* 6 rows by 16 columns, 16 deep. SMMLA multiplies a pair of rows by a pair of columns.
 *
 * Rows r and r + 1 share their places. Of each 16 staged bytes, r's has the first 8 of both rows and r + 1's
 * the rest. Of each four columns, r's sum has the first two of both rows and r + 1's the others. An odd last
 * row is left as it is, and SDOT takes it at no greater cost. */
#define TILE ((tile_layout){.columns = 16, .run = 8, .step = 16})
#define TILE_ROWS 6U
#define TILE_VECTORS 4U
#define TILE_WIDENS 0
#define TILE_PAIRS 1
#include "kernels/gemm/tile.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 2 : 1; }

QNT_INLINE vint tile_add_inputs(vint total, vint staged) { return vi32_add_dot(total, staged, vi8_set(1)); }

QNT_INLINE void tile_pair_rows(uint8_t *staged, size_t row_bytes, size_t rows, size_t depth) {
    for (size_t r = 0; r + 1 < rows; r += 2)
        v_pair_rows(staged + r * row_bytes, staged + (r + 1) * row_bytes, depth);
}

QNT_INLINE void neoni8mm_add_run(tile_sums *sums, tile_inputs in, size_t run) {
    vint x[TILE_ROWS / 2];
    V_UNROLLED
    for (size_t r = 0; r < in.rows; r += 2)
        x[r / 2] = r + 1 < in.rows ? v_load(in.x + (r + run) * in.row_bytes)
                                   : v_load_twice(in.x + r * in.row_bytes + run * TILE.run);
    V_UNROLLED
    for (size_t i = 0; i < in.panels * 8; i++) {
        const size_t p = i / 8, pair = i % 8;
        const vint w = v_load(in.w + p * in.panel_bytes + (run * 8 + pair) * V_BYTES);
        V_UNROLLED
        for (size_t r = 0; r < in.rows; r += 2) {
            vint *sum = &sums->at[r + pair % 2][p][pair / 2];
            *sum = v_computed_now(r + 1 < in.rows ? vi32_add_pairs(*sum, x[r / 2], w)
                                                  : vi32_add_dot(*sum, x[r / 2], w));
        }
    }
}

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    neoni8mm_add_run(sums, in, 0);
    neoni8mm_add_run(sums, in, 1);
}

QNT_INLINE void tile_part_rows(tile_sums *sums, tile_inputs in) {
    V_UNROLLED
    for (size_t r = 0; r < in.rows; r += 2) {
        V_UNROLLED
        for (size_t i = 0; i < in.panels * TILE_VECTORS; i++) {
            const size_t p = i / TILE_VECTORS, v = i % TILE_VECTORS;
            if (r + 1 < in.rows)
                v_swap_halves(&sums->at[r][p][v], &sums->at[r + 1][p][v]);
            else
                sums->at[r][p][v] = vpaddq_s32(sums->at[r][p][v], sums->at[r + 1][p][v]);
        }
    }
}

#include "kernels/gemm/blocking.h"
