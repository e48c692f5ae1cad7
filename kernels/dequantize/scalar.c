#include "kernels/dequantize/kernels.h"

QNT_INLINE void dequantize_reference(const void *q, void *x, qnt_tile tile, qnt_layout layout, qnt_type code,
                                     qnt_type real) {
    for (size_t row = 0, i = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++, i++) {
            const size_t group = layout == QNT_BY_ROW ? row : column;
            const float value = qnt_dequantize_value(qnt_load_code(q, i, code), tile.scales[group],
                                                     qnt_tile_zero_point(&tile, group));
            qnt_store_real(x, i, real, value);
        }
    }
}

#define QNT_DEFINE_DEQUANTIZE_REFERENCE(pair, code, real)                                  \
    void KERNEL(dequantize_##pair)(const void *q, void *x, const qnt_tile *tile) {         \
        dequantize_reference(q, x, *tile, QNT_BY_ROW, code, real);                         \
    }                                                                                      \
    void KERNEL(dequantize_columns_##pair)(const void *q, void *x, const qnt_tile *tile) { \
        dequantize_reference(q, x, *tile, QNT_BY_COLUMN, code, real);                      \
    }
QNT_DEQUANTIZE_PAIRS(QNT_DEFINE_DEQUANTIZE_REFERENCE)
