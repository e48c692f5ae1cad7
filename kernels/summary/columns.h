/* Summaries of a matrix's columns, with a column in each lane. */
#ifndef QNT_KERNELS_SUMMARY_COLUMNS_H_PER_TIER
#define QNT_KERNELS_SUMMARY_COLUMNS_H_PER_TIER

#include "kernels/simd/simd.h"
#include "kernels/summary/kernels.h"

/* V_LANES columns, whose first values are at x and whose summaries start at `column`. */
QNT_INLINE void summary_add_band(const void *x, size_t rows, size_t stride, const qnt_column_summaries *s,
                                 size_t column, qnt_type real) {
    vf64 low = vf64_load(s->sums + column), high = vf64_load(s->sums + column + V_LANES / 2);
    vf32 min = vf32_load(s->mins + column), max = vf32_load(s->maxs + column);
    vint finite = v_load(s->finite + column);
    for (size_t row = 0; row < rows; row++) {
        vf32 values = vf32_load_real(x, row * stride, real, V_LANES);
        values = vf32_add(values, vf32_sub(values, values)); /* an infinity becomes NaN, and -0 becomes +0 */
        finite = vi32_count_where(finite, vf32_equal(values, values));
        min = vf32_min_skipping_nan(values, min);
        max = vf32_max_skipping_nan(values, max);
        values = vf32_zero_nan(values);
        low = vf64_add(low, vf64_from_f32_low(values));
        high = vf64_add(high, vf64_from_f32_high(values));
    }
    vf64_store(s->sums + column, low);
    vf64_store(s->sums + column + V_LANES / 2, high);
    vf32_store(s->mins + column, min);
    vf32_store(s->maxs + column, max);
    v_store(s->finite + column, finite);
}

/* A few rows at a time: they may all fall in one set of the first cache. */
QNT_INLINE void summary_add_columns(const void *x, qnt_column_summaries s, qnt_type real) {
    const size_t band = 4, whole = s.columns - s.columns % V_LANES;
    for (size_t first = 0; first < s.rows; first += band) {
        const size_t rows = qnt_min_size(band, s.rows - first);
        for (size_t column = 0; column < whole; column += V_LANES)
            summary_add_band(qnt_source_at(x, first * s.stride + column, real), rows, s.stride, &s, column,
                             real);
        for (size_t row = first; row < first + rows; row++) {
            for (size_t column = whole; column < s.columns; column++)
                qnt_summarize_in_column(&s, column, qnt_load_real(x, row * s.stride + column, real));
        }
    }
}

#endif
