#include "kernels/affine_simd.h"
#include "kernels/dequantize/kernels.h"

/* The difference needs 33 bits. Each half's is exact in a float, so their sum rounds just once. */
QNT_INLINE vf32 dequantize_difference_i32(vint codes, vint zero_point) {
    const vint low_bits = vi32_set(0xFFFF);
    const vint high = vi32_sub(vi32_shift_right(codes, 16), vi32_shift_right(zero_point, 16));
    const vint low = vi32_sub(v_and(codes, low_bits), v_and(zero_point, low_bits));
    return vf32_add(vf32_mul(vf32_from_i32(high), vf32_set(0x1p16F)), vf32_from_i32(low));
}

QNT_INLINE vf32 dequantize_vector(const void *q, size_t i, affine_params params, qnt_type code) {
    const vint codes = vi32_load_code(q, i, code, V_LANES);
    const vf32 steps = code == QNT_INT32 ? dequantize_difference_i32(codes, params.zero_point)
                                         : vf32_from_i32(vi32_sub(codes, params.zero_point));
    return vf32_mul(steps, params.scale);
}

QNT_INLINE void dequantize_at(const void *q, void *x, const qnt_tile *tile, size_t column,
                              affine_params of_row, qnt_layout layout, qnt_type code, qnt_type real,
                              bool stream) {
    const affine_params params = layout == QNT_BY_ROW ? of_row : column_params(tile, column, V_LANES);
    const vf32 values = dequantize_vector(q, column, params, code);
    if (stream)
        v_stream(qnt_target_at(x, column, real), vf32_bits(values));
    else
        vf32_store_real(x, column, real, V_LANES, values);
}

/* A row of at least one vector. Stores limit the speed, so in a long row all but the first and last are
 * aligned; those two overlap their neighbours. */
QNT_INLINE void dequantize_row(const void *q, void *x, const qnt_tile *tile, affine_params of_row,
                               qnt_layout layout, qnt_type code, qnt_type real, bool stream) {
    const size_t n = tile->columns;
    size_t i = stream || n >= 4 * V_LANES ? (0 - (uintptr_t)x) / qnt_element_size(real) % V_LANES : 0;
    if (i > 0)
        dequantize_at(q, x, tile, 0, of_row, layout, code, real, false);
    /* The commonest case gains a few percent from writing its two halves in turns. */
    if (layout == QNT_BY_ROW && real == QNT_FLOAT32 && qnt_element_size(code) == 1 && !stream) {
        const size_t turn = 8 * V_LANES, half = (n - i) / (2 * turn) * turn;
        for (const size_t end = i + half; i != end; i += turn) {
            V_UNROLLED
            for (size_t part = 0; part < turn; part += V_LANES)
                dequantize_at(q, x, tile, i + part, of_row, layout, code, real, false);
            V_UNROLLED
            for (size_t part = 0; part < turn; part += V_LANES)
                dequantize_at(q, x, tile, half + i + part, of_row, layout, code, real, false);
        }
        i += half;
    }
    /* Longer steps than these gain nothing from unrolling. */
    const bool unrolled = !stream && real != QNT_BFLOAT16 && code != QNT_INT32 && layout == QNT_BY_ROW;
    for (; unrolled && i + 4 * V_LANES <= n; i += 4 * V_LANES) {
        V_UNROLLED
        for (size_t part = 0; part < 4; part++)
            dequantize_at(q, x, tile, i + part * V_LANES, of_row, layout, code, real, stream);
    }
    for (; i + V_LANES <= n; i += V_LANES)
        dequantize_at(q, x, tile, i, of_row, layout, code, real, stream);
    if (i < n)
        dequantize_at(q, x, tile, n - V_LANES, of_row, layout, code, real, false);
}

QNT_INLINE void dequantize_rows(const void *q, void *x, const qnt_tile *tile, qnt_layout layout,
                                qnt_type code, qnt_type real, bool stream) {
    for (size_t row = 0, i = 0; row < tile->rows; row++, i += tile->columns) {
        const affine_params of_row = row_params(tile, layout == QNT_BY_ROW ? row : 0);
        dequantize_row(qnt_source_at(q, i, code), qnt_target_at(x, i, real), tile, of_row, layout, code, real,
                       stream);
    }
}

/* Rows shorter than a vector take one each, which runs into the next row. Returns the number of rows done:
 * the last few have no room for that. */
QNT_INLINE size_t dequantize_tiny_rows(const void *q, void *x, const qnt_tile *tile, qnt_type code,
                                       qnt_type real) {
    const size_t total = tile->rows * tile->columns;
    size_t row = 0;
    for (size_t i = 0; i + V_LANES <= total; i += tile->columns, row++)
        vf32_store_real(x, i, real, V_LANES, dequantize_vector(q, i, row_params(tile, row), code));
    return row;
}

/* The rows from `row` on, of less than a vector each. They are few, so one copy serves all types. */
QNT_NOINLINE void dequantize_partial_rows(const void *q, void *x, const qnt_tile *tile, size_t row,
                                          qnt_layout layout, qnt_type code, qnt_type real) {
    const size_t n = tile->columns % V_LANES;
    for (; row < tile->rows; row++) {
        const affine_params params = layout == QNT_BY_ROW ? row_params(tile, row) : column_params(tile, 0, n);
        const vint codes = v_load_partial(qnt_source_at(q, row * n, code), n * qnt_element_size(code));
        const vint reals = vf32_as_real(dequantize_vector(&codes, 0, params, code), real);
        v_store_partial(qnt_target_at(x, row * n, real), reals, n * qnt_element_size(real));
    }
}

QNT_INLINE void dequantize(const void *q, void *x, const qnt_tile *whole, qnt_layout layout, qnt_type code,
                           qnt_type real) {
    const qnt_tile tile = *whole; /* or each store might change it */
    if (tile.columns < V_LANES) {
        const size_t done = layout == QNT_BY_ROW ? dequantize_tiny_rows(q, x, &tile, code, real) : 0;
        dequantize_partial_rows(q, x, whole, done, layout, code, real);
    } else if (real == QNT_FLOAT32 && tile.beyond_cache &&
               qnt_rows_can_stream(x, tile.columns * sizeof(float)) && (uintptr_t)x % sizeof(float) == 0) {
        dequantize_rows(q, x, &tile, layout, code, real, true);
        v_stream_fence();
    } else {
        dequantize_rows(q, x, &tile, layout, code, real, false);
    }
}

#define QNT_DEFINE_DEQUANTIZE(pair, code, real)                                            \
    void KERNEL(dequantize_##pair)(const void *q, void *x, const qnt_tile *tile) {         \
        dequantize(q, x, tile, QNT_BY_ROW, code, real);                                    \
    }                                                                                      \
    void KERNEL(dequantize_columns_##pair)(const void *q, void *x, const qnt_tile *tile) { \
        dequantize(q, x, tile, QNT_BY_COLUMN, code, real);                                 \
    }
QNT_DEQUANTIZE_PAIRS(QNT_DEFINE_DEQUANTIZE)
