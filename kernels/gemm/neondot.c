/* 4 rows by 16 columns, 16 deep: SDOT picks each run of activations from a lane, so a row is loaded once. */
#define TILE ((tile_layout){.columns = 16, .run = 4, .step = 16})
#define TILE_ROWS 4U
#define TILE_VECTORS 4U
#define TILE_WIDENS 0
#include "kernels/gemm/tile.h"

#ifdef QNT_EMULATED
#define NEONDOT_ADD_LANE(sum, w, x, lane) (sum) = vi32_add_dot(sum, vi32_set(vgetq_lane_s32(x, lane)), w)
#else
#define NEONDOT_ADD_LANE(sum, w, x, lane) \
    __asm__("sdot %0.4s, %1.16b, %2.4b[" #lane "]" : "+w"(sum) : "w"(w), "w"(x))
#endif

QNT_INLINE vint neondot_add_run(vint sum, vint w, vint x, size_t run) {
    switch (run) {
    case 0: NEONDOT_ADD_LANE(sum, w, x, 0); break;
    case 1: NEONDOT_ADD_LANE(sum, w, x, 1); break;
    case 2: NEONDOT_ADD_LANE(sum, w, x, 2); break;
    default: NEONDOT_ADD_LANE(sum, w, x, 3);
    }
    return sum;
}

QNT_INLINE size_t tile_panels(size_t rows) { return rows <= 2 ? 2 : 1; }

QNT_INLINE vint tile_add_inputs(vint total, vint staged) { return vi32_add_dot(total, staged, vi8_set(1)); }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    vint x[TILE_ROWS];
    V_UNROLLED
    for (size_t r = 0; r < in.rows; r++)
        x[r] = v_load(in.x + r * in.row_bytes);
    V_UNROLLED
    for (size_t run = 0; run < 4; run++) {
        V_UNROLLED
        for (size_t i = 0; i < in.panels * TILE_VECTORS; i++) {
            const size_t p = i / TILE_VECTORS, v = i % TILE_VECTORS;
            const vint w = v_load(in.w + p * in.panel_bytes + (run * TILE_VECTORS + v) * V_BYTES);
            V_UNROLLED
            for (size_t r = 0; r < in.rows; r++)
                sums->at[r][p][v] = neondot_add_run(sums->at[r][p][v], w, x[r], run);
        }
    }
}

#include "kernels/gemm/blocking.h"
