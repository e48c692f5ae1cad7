/* 4 rows by 8 columns, in int16 products. A step is only two deep, because runtimes do all of a loop's loads
 * before its arithmetic: with six loads and eight sums, that just fits x86's registers. */
#define TILE ((tile_layout){.columns = 8, .run = 2, .step = 2})
#define TILE_ROWS 4U
#define TILE_VECTORS 2U
#define TILE_WIDENS 1
#include "kernels/gemm/tile.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 2 : 1; }

/* A load can widen, so weights lie as plain bytes, and each sum is already one column's. */
QNT_INLINE void pmaddwd_put(uint8_t *runs, size_t column, size_t k, int8_t weight) {
    runs[column * TILE.run + k] = (uint8_t)weight;
}

QNT_INLINE void pmaddwd_gather(vint sum[2]) { (void)sum; }

QNT_INLINE void pmaddwd_separate(vint sum[2], int32_t row_excess) {
    (void)sum;
    (void)row_excess;
}

QNT_INLINE vint tile_add_inputs(vint total, vint staged) { return vi16_add(total, staged); }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    V_UNROLLED
    for (size_t i = 0; i < in.panels * TILE_VECTORS; i++) {
        const size_t p = i / TILE_VECTORS, v = i % TILE_VECTORS;
        const uint8_t *panel = in.w + p * in.panel_bytes;
        const vint w = in.wide ? v_load(panel + v * V_BYTES) : wasm_i16x8_load8x8(panel + v * V_BYTES / 2);
        V_UNROLLED
        for (size_t r = 0; r < in.rows; r++) {
            const vint x = wasm_v128_load32_splat(in.x + r * in.row_bytes);
            sums->at[r][p][v] = vi32_add(sums->at[r][p][v], vi32_multiply_halves(w, x));
        }
    }
}

#include "kernels/gemm/blocking.h"
