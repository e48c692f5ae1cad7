/* What the quantize, dequantize and fake-quantize families work on. */
#ifndef QNT_KERNELS_AFFINE_H
#define QNT_KERNELS_AFFINE_H

#include "kernels/scalar.h"

typedef struct qnt_code_rule {
    int32_t qmin, qmax;
    bool ties_away, reciprocal;
} qnt_code_rule;

/* A dense matrix. A kernel with `columns` in its name has a scale and zero point for each column; the
 * others have one for each row, so that a single row is a whole tensor. */
typedef struct qnt_tile {
    size_t rows, columns;
    const float *scales;        /* finite, normal and positive */
    const int32_t *zero_points; /* values of the code type, or NULL for all 0 */
    qnt_code_rule rule;
    bool beyond_cache; /* a hint: the whole job is larger than the last cache */
} qnt_tile;

/* Ordinary stores into a line that is being streamed are slow, so each row must be long or fill its lines. */
QNT_INLINE bool qnt_rows_can_stream(const void *out, size_t row_bytes) {
    return row_bytes >= 16384 || ((uintptr_t)out | row_bytes) % QNT_CACHE_LINE == 0;
}

typedef void qnt_tile_fn(const void *in, void *out, const qnt_tile *tile);

typedef enum qnt_layout { QNT_BY_ROW, QNT_BY_COLUMN } qnt_layout;

QNT_INLINE int32_t qnt_tile_zero_point(const qnt_tile *tile, size_t group) {
    return tile->zero_points ? tile->zero_points[group] : 0;
}

/* The columns [begin, end) of one row, as a tile of their own. */
QNT_INLINE qnt_tile qnt_tile_part(const qnt_tile *tile, qnt_layout layout, size_t row, size_t begin,
                                  size_t end) {
    const size_t group = layout == QNT_BY_ROW ? row : begin;
    qnt_tile part = *tile;
    part.rows = 1;
    part.columns = end - begin;
    part.scales += group;
    part.zero_points = tile->zero_points ? tile->zero_points + group : NULL;
    return part;
}

/* clamp(round(x / scale) + zero_point), with NaN counting as 0. */
QNT_INLINE int32_t qnt_quantize_value(float x, float scale, int32_t zero_point, qnt_code_rule rule) {
    const float quotient = rule.reciprocal ? x * (1 / scale) : x / scale;
    /* 2^33 saturates every code type, whatever the zero point, and converts safely. */
    const float bounded = qnt_f32_is_nan(quotient) ? 0 : qnt_f32_clamp(quotient, -0x1p33F, 0x1p33F);
    const int64_t steps = (int64_t)qnt_f32_round(bounded, rule.ties_away);
    return (int32_t)qnt_i64_clamp(steps + zero_point, rule.qmin, rule.qmax);
}

QNT_INLINE float qnt_dequantize_value(int32_t code, float scale, int32_t zero_point) {
    return (float)((int64_t)code - zero_point) * scale;
}

#endif
