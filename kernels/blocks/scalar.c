#include "kernels/blocks/kernels.h"

void KERNEL(minmax_blocks_f32)(const void *x, size_t blocks, size_t length, float *mins, float *maxs) {
    for (size_t block = 0; block < blocks; block++) {
        float min = INFINITY, max = -INFINITY;
        for (size_t i = block * length; i < (block + 1) * length; i++) {
            const float value = qnt_load_f32(x, i) + 0.0F; /* -0 becomes +0 */
            if (qnt_f32_is_finite(value)) {
                min = value < min ? value : min;
                max = value > max ? value : max;
            }
        }
        mins[block] = min;
        maxs[block] = max;
    }
}

QNT_INLINE void blocks_quantize_reference(const void *x, void *q, qnt_tile tile, qnt_type code) {
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t i = row * tile.columns; i < (row + 1) * tile.columns; i++)
            qnt_store_code(q, i, code,
                           qnt_quantize_value(qnt_load_f32(x, i), tile.scales[row],
                                              qnt_tile_zero_point(&tile, row), tile.rule));
    }
}

QNT_INLINE void blocks_dequantize_reference(const void *q, void *x, qnt_tile tile, qnt_type code) {
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t i = row * tile.columns; i < (row + 1) * tile.columns; i++)
            qnt_store_f32(x, i,
                          qnt_dequantize_value(qnt_load_code(q, i, code), tile.scales[row],
                                               qnt_tile_zero_point(&tile, row)));
    }
}

#define QNT_DEFINE_BLOCKS_REFERENCE(suffix, code)                                                 \
    void KERNEL(quantize_blocks_f32_##suffix)(const void *x, void *q, const qnt_tile *tile) {     \
        blocks_quantize_reference(x, q, *tile, code);                                             \
    }                                                                                             \
    void KERNEL(dequantize_blocks_##suffix##_f32)(const void *q, void *x, const qnt_tile *tile) { \
        blocks_dequantize_reference(q, x, *tile, code);                                           \
    }
QNT_BLOCKS_CODE_TYPES(QNT_DEFINE_BLOCKS_REFERENCE)
