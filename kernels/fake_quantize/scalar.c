#include "kernels/fake_quantize/kernels.h"

QNT_INLINE void fake_quantize_reference(const void *x, void *y, qnt_tile tile, qnt_layout layout) {
    for (size_t row = 0, i = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++, i++) {
            const size_t group = layout == QNT_BY_ROW ? row : column;
            const float scale = tile.scales[group];
            const int32_t zero_point = qnt_tile_zero_point(&tile, group);
            const int32_t code = qnt_quantize_value(qnt_load_f32(x, i), scale, zero_point, tile.rule);
            qnt_store_f32(y, i, qnt_dequantize_value(code, scale, zero_point));
        }
    }
}

void KERNEL(fake_quantize_f32)(const void *x, void *y, const qnt_tile *tile) {
    fake_quantize_reference(x, y, *tile, QNT_BY_ROW);
}

void KERNEL(fake_quantize_columns_f32)(const void *x, void *y, const qnt_tile *tile) {
    fake_quantize_reference(x, y, *tile, QNT_BY_COLUMN);
}
