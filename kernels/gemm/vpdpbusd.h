/* The tile of x86 with VNNI. VPDPBUSD does not saturate, so it takes the bytes as they are. */
#ifndef QNT_KERNELS_GEMM_VPDPBUSD_H_PER_TIER
#define QNT_KERNELS_GEMM_VPDPBUSD_H_PER_TIER

#define TILE ((tile_layout){.columns = 2 * V_LANES, .run = 4, .step = 4})
#define TILE_ROWS 6U
#define TILE_VECTORS 2U
#define TILE_WIDENS 0
#include "kernels/gemm/tile.h"

QNT_INLINE vint tile_add_inputs(vint total, vint staged) { return vi32_add_dot(total, staged, vi8_set(1)); }

/* Vector i of a step's weights, counted across the panels. */
QNT_INLINE vint vpdpbusd_weights(tile_inputs in, size_t i) {
    return v_load(in.w + i / TILE_VECTORS * in.panel_bytes + i % TILE_VECTORS * V_BYTES);
}

QNT_INLINE vint vpdpbusd_row(tile_inputs in, size_t r) {
    return vi32_set(qnt_load_i32(in.x + r * in.row_bytes, 0));
}

QNT_INLINE void vpdpbusd_add(tile_sums *sums, size_t r, size_t i, vint x, vint w) {
    vint *sum = &sums->at[r][i / TILE_VECTORS][i % TILE_VECTORS];
    *sum = v_computed_now(vi32_add_dot(*sum, x, w));
}

/* Whichever operand has fewer vectors is held in registers, while the other passes through one. */
QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    const size_t vectors = in.panels * TILE_VECTORS;
    const bool holds_rows = in.rows < vectors;
    const size_t few = holds_rows ? in.rows : vectors, many = holds_rows ? vectors : in.rows;
    vint held[TILE_ROWS];
    /* A short tile uses up a single panel faster than the hardware fetches it from the outer caches. */
    if (in.panels == 1 && in.rows < TILE_ROWS)
        v_read_ahead(in.w, QNT_PREFETCH_BYTES, TILE_VECTORS * V_BYTES);
    V_UNROLLED
    for (size_t h = 0; h < few; h++)
        held[h] = holds_rows ? vpdpbusd_row(in, h) : vpdpbusd_weights(in, h);
    V_UNROLLED
    for (size_t i = 0; i < many; i++) {
        const vint passing = holds_rows ? vpdpbusd_weights(in, i) : vpdpbusd_row(in, i);
        V_UNROLLED
        for (size_t h = 0; h < few; h++) {
            if (holds_rows)
                vpdpbusd_add(sums, h, i, held[h], passing);
            else
                vpdpbusd_add(sums, i, h, passing, held[h]);
        }
    }
}

#endif
