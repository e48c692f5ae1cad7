/* 4 rows by 16 columns. Adding two products in int16 before widening saves a quarter of the instructions, but
 * twice -128 * -128 does not fit. So every second run of activations is staged as ~x = -x - 1 and its product
 * is subtracted: x0 * w0 + (x1 + 1) * w1 stays within 32640 of zero. The offsets take the extra w1 off again.
 */
#define TILE ((tile_layout){.columns = 16, .run = 2, .step = 4, .inverted = 0xFFFF0000})
#define TILE_ROWS 4U
#define TILE_VECTORS 4U
#define TILE_WIDENS 0
#include "kernels/gemm/tile.h"

QNT_INLINE size_t tile_panels(size_t rows) { return rows == 1 ? 2 : 1; }

/* One row by one panel. Assembly, because gcc spills sums and clang 14 extracts each upper half first. */
QNT_INLINE void neon_add_row(vint sum[4], vint x, vint inverted, const vint w[4]) {
    vint pairs[4];
#ifdef QNT_EMULATED
    for (size_t v = 0; v < 4; v++) {
        pairs[v] = vi16_subtract_product(vi16_product(x, w[v / 2], v % 2), inverted, w[2 + v / 2], v % 2);
        sum[v] = vpadalq_s16(sum[v], AS_I16(pairs[v]));
    }
#else
    __asm__ volatile("smull %4.8h, %8.8b, %10.8b\n\t"
                     "smull2 %5.8h, %8.16b, %10.16b\n\t"
                     "smull %6.8h, %8.8b, %11.8b\n\t"
                     "smull2 %7.8h, %8.16b, %11.16b\n\t"
                     "smlsl %4.8h, %9.8b, %12.8b\n\t"
                     "smlsl2 %5.8h, %9.16b, %12.16b\n\t"
                     "smlsl %6.8h, %9.8b, %13.8b\n\t"
                     "smlsl2 %7.8h, %9.16b, %13.16b\n\t"
                     "sadalp %0.4s, %4.8h\n\t"
                     "sadalp %1.4s, %5.8h\n\t"
                     "sadalp %2.4s, %6.8h\n\t"
                     "sadalp %3.4s, %7.8h"
                     : "+w"(sum[0]), "+w"(sum[1]), "+w"(sum[2]), "+w"(sum[3]), "=&w"(pairs[0]),
                       "=&w"(pairs[1]), "=&w"(pairs[2]), "=&w"(pairs[3])
                     : "w"(x), "w"(inverted), "w"(w[0]), "w"(w[1]), "w"(w[2]), "w"(w[3]));
#endif
}

QNT_INLINE vint tile_add_inputs(vint total, vint staged) {
    return vpadalq_s16(total, vpaddlq_s8(AS_I8(staged)));
}

QNT_INLINE void tile_step(tile_sums *sums, tile_inputs in) {
    V_UNROLLED
    for (size_t p = 0; p < in.panels; p++) {
        vint w[4];
        V_UNROLLED
        for (size_t v = 0; v < 4; v++)
            w[v] = v_load(in.w + p * in.panel_bytes + v * V_BYTES);
        V_UNROLLED
        for (size_t r = 0; r < in.rows; r++) {
            const uint8_t *x = in.x + r * in.row_bytes;
            neon_add_row(sums->at[r][p], vi16_set((int16_t)qnt_load_u16(x, 0)),
                         vi16_set((int16_t)qnt_load_u16(x, 1)), w);
        }
    }
}

#include "kernels/gemm/blocking.h"
