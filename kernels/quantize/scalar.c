#include "kernels/quantize/kernels.h"

QNT_INLINE void quantize_reference(const void *x, void *q, qnt_tile tile, qnt_layout layout, qnt_type real,
                                   qnt_type code) {
    for (size_t row = 0, i = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++, i++) {
            const size_t group = layout == QNT_BY_ROW ? row : column;
            const int32_t value = qnt_quantize_value(qnt_load_real(x, i, real), tile.scales[group],
                                                     qnt_tile_zero_point(&tile, group), tile.rule);
            qnt_store_code(q, i, code, value);
        }
    }
}

#define QNT_DEFINE_QUANTIZE_REFERENCE(pair, real, code)                                  \
    void KERNEL(quantize_##pair)(const void *x, void *q, const qnt_tile *tile) {         \
        quantize_reference(x, q, *tile, QNT_BY_ROW, real, code);                         \
    }                                                                                    \
    void KERNEL(quantize_columns_##pair)(const void *x, void *q, const qnt_tile *tile) { \
        quantize_reference(x, q, *tile, QNT_BY_COLUMN, real, code);                      \
    }
QNT_QUANTIZE_8_BIT_PAIRS(QNT_DEFINE_QUANTIZE_REFERENCE)
QNT_QUANTIZE_WIDE_PAIRS(QNT_DEFINE_QUANTIZE_REFERENCE)
