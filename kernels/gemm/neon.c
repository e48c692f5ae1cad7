/* 4 rows by 16 columns. Adding two products in int16 before widening saves a quarter of the instructions, but
 * twice -128 * -128 does not fit. So every second run of activations is staged as ~x = -x - 1 and its product
 * is subtracted: x0 * w0 + (x1 + 1) * w1 stays within 32640 of zero. The offsets take the extra w1 off again.
 */
#include "kernels/gemm/tile.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 2 : 1; }

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    V_UNROLLED
    for (size_t r = 0; r < in.rows; r++) {
        const vint x = vi16_set((int16_t)qnt_load_u16(in.x + r * in.row_bytes, 0));
        const vint inverted = vi16_set((int16_t)qnt_load_u16(in.x + r * in.row_bytes, 1));
        V_UNROLLED
        for (size_t i = 0; i < in.panels * TILE_VECTORS; i++) {
            const size_t p = i / TILE_VECTORS, v = i % TILE_VECTORS;
            const uint8_t *w = in.w + p * in.panel_bytes + v / 2 * V_BYTES;
            const vint first = vi16_product(x, v_load(w), v % 2);
            const vint both = vi16_subtract_product(first, inverted, v_load(w + 2 * (size_t)V_BYTES), v % 2);
            sums->at[r][p][v] = vpadalq_s16(sums->at[r][p][v], AS_I16(both));
        }
        /* Without a barrier gcc starts all rows at once, and spills sums. */
        __asm__ volatile("");
    }
}

#include "kernels/gemm/blocking.h"
