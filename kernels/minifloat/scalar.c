#include "kernels/minifloat/kernels.h"

QNT_INLINE void minifloat_quantize_reference(const void *x, uint8_t *q, qnt_tile tile, qnt_layout layout,
                                             qnt_minifloat format) {
    for (size_t row = 0, i = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++, i++)
            q[i] = qnt_minifloat_encode(qnt_load_f32(x, i) / tile.scales[layout == QNT_BY_ROW ? row : column],
                                        format);
    }
}

QNT_INLINE void minifloat_dequantize_reference(const uint8_t *q, void *x, qnt_tile tile, qnt_layout layout,
                                               qnt_minifloat format) {
    for (size_t row = 0, i = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++, i++) {
            const float value =
                qnt_minifloat_decode(q[i], format) * tile.scales[layout == QNT_BY_ROW ? row : column];
            qnt_store_f32(x, i, qnt_f32_is_nan(value) ? qnt_f32_from_bits(QNT_F32_QUIET_NAN) : value);
        }
    }
}

#define QNT_DEFINE_MINIFLOAT_REFERENCE(type, format) \
    QNT_DEFINE_MINIFLOAT_KERNELS(type, format, minifloat_quantize_reference, minifloat_dequantize_reference)
QNT_MINIFLOAT_TYPES(QNT_DEFINE_MINIFLOAT_REFERENCE)
