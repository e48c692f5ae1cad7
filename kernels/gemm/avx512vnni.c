/* 6 rows by 64 columns. VPDPBUSD does not saturate, and 24 independent sums hide its latency. */
#define TILE ((tile_layout){.columns = 32, .run = 4, .step = 4})
#define TILE_ROWS 6U
#define TILE_VECTORS 2U
#define TILE_WIDENS 0
#include "kernels/gemm/tile.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 4 : 2; }

QNT_INLINE vint tile_add_inputs(vint total, vint staged) { return vi32_add_dot(total, staged, vi8_set(1)); }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    vint w[TILE_MOST_PANELS][TILE_VECTORS];
    V_UNROLLED
    for (size_t p = 0; p < in.panels; p++) {
        w[p][0] = v_load(in.w + p * in.panel_bytes);
        w[p][1] = v_load(in.w + p * in.panel_bytes + V_BYTES);
    }
    V_UNROLLED
    for (size_t r = 0; r < in.rows; r++) {
        const vint x = vi32_set(qnt_load_i32(in.x + r * in.row_bytes, 0));
        V_UNROLLED
        for (size_t p = 0; p < in.panels; p++) {
            vint *sum = sums->at[r][p];
            sum[0] = vi32_add_dot(sum[0], x, w[p][0]);
            sum[1] = vi32_add_dot(sum[1], x, w[p][1]);
        }
    }
}

#include "kernels/gemm/blocking.h"
