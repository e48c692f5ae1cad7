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

QNT_INLINE uint8_t ggml_code_reference(float x, float reciprocal, qnt_type type) {
    if (!qnt_f32_is_finite(reciprocal))
        return 0;
    const float product = qnt_f32_unfused(x * reciprocal), steps = qnt_f32_is_nan(product) ? 0 : product;
    if (type == QNT_Q8_0)
        return (uint8_t)(int32_t)qnt_f32_round(qnt_f32_clamp(steps, -127, 127), true);
    return (uint8_t)qnt_f32_clamp(steps + 8.5F, 0, 15);
}

QNT_INLINE bool ggml_quantize_reference(const void *x, uint8_t *block, size_t n, qnt_type type) {
    const size_t half = QNT_GGML_BLOCK / 2;
    bool none_empty = true;
    for (size_t i = 0; i < n; i += QNT_GGML_BLOCK, block += qnt_ggml_block_bytes(type)) {
        float peak;
        none_empty &= qnt_ggml_find_peak(qnt_source_at(x, i, QNT_FLOAT32), &peak);
        const float step = type == QNT_Q8_0 ? qnt_f32_abs(peak) / 127 : peak / -8;
        const float reciprocal = step == 0 ? 0 : 1 / step;
        qnt_store_u16(block, 0, qnt_f16_from_f32(step));
        uint8_t *codes = block + QNT_GGML_HEADER;
        for (size_t j = 0; j < half; j++) {
            const uint8_t first = ggml_code_reference(qnt_load_f32(x, i + j), reciprocal, type);
            const uint8_t second = ggml_code_reference(qnt_load_f32(x, i + j + half), reciprocal, type);
            codes[j] = type == QNT_Q8_0 ? first : (uint8_t)(first | second << 4);
            if (type == QNT_Q8_0)
                codes[j + half] = second;
        }
    }
    return none_empty;
}

QNT_INLINE void ggml_dequantize_reference(const uint8_t *block, void *x, size_t n, qnt_type type) {
    const size_t half = QNT_GGML_BLOCK / 2;
    for (size_t i = 0; i < n; i += QNT_GGML_BLOCK, block += qnt_ggml_block_bytes(type)) {
        const float step = qnt_f32_from_f16(qnt_load_u16(block, 0));
        const uint8_t *codes = block + QNT_GGML_HEADER;
        for (size_t j = 0; j < QNT_GGML_BLOCK; j++) {
            const int32_t steps =
                type == QNT_Q8_0 ? (int8_t)codes[j] : (codes[j % half] >> j / half * 4 & 15) - 8;
            const float value = (float)steps * step;
            qnt_store_f32(x, i + j, qnt_f32_is_nan(value) ? qnt_f32_from_bits(QNT_F32_QUIET_NAN) : value);
        }
    }
}

bool KERNEL(quantize_f32_q8_0)(const void *x, void *blocks, size_t n) {
    return ggml_quantize_reference(x, blocks, n, QNT_Q8_0);
}
bool KERNEL(quantize_f32_q4_0)(const void *x, void *blocks, size_t n) {
    return ggml_quantize_reference(x, blocks, n, QNT_Q4_0);
}
void KERNEL(dequantize_q8_0_f32)(const void *blocks, void *x, size_t n) {
    ggml_dequantize_reference(blocks, x, n, QNT_Q8_0);
}
void KERNEL(dequantize_q4_0_f32)(const void *blocks, void *x, size_t n) {
    ggml_dequantize_reference(blocks, x, n, QNT_Q4_0);
}
