#include "kernels/scalar.h"
#include "kernels/minmax/kernels.h"

QNT_INLINE void minmax_widen(float value, float *min, float *max) {
    if (qnt_f32_is_finite(value)) {
        value += 0.0F; /* -0 becomes +0 */
        *min = value < *min ? value : *min;
        *max = value > *max ? value : *max;
    }
}

QNT_INLINE void minmax_rows_reference(const void *x, qnt_minmax_tile tile, qnt_type real) {
    for (size_t row = 0; row < tile.rows; row++) {
        float min = tile.mins[row], max = tile.maxs[row];
        for (size_t column = 0; column < tile.columns; column++)
            minmax_widen(qnt_load_real(x, row * tile.stride + column, real), &min, &max);
        tile.mins[row] = min;
        tile.maxs[row] = max;
    }
}

QNT_INLINE void minmax_columns_reference(const void *x, qnt_minmax_tile tile, qnt_type real) {
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column++)
            minmax_widen(qnt_load_real(x, row * tile.stride + column, real), &tile.mins[column],
                         &tile.maxs[column]);
    }
}

QNT_INLINE size_t count_nonfinite_reference(const void *x, size_t n, qnt_type real) {
    size_t count = 0;
    for (size_t i = 0; i < n; i++)
        count += !qnt_f32_is_finite(qnt_load_real(x, i, real));
    return count;
}

#define QNT_DEFINE_MINMAX_REFERENCE(suffix, real)                                      \
    void KERNEL(minmax_##suffix)(const void *x, const qnt_minmax_tile *tile) {         \
        minmax_rows_reference(x, *tile, real);                                         \
    }                                                                                  \
    void KERNEL(minmax_columns_##suffix)(const void *x, const qnt_minmax_tile *tile) { \
        minmax_columns_reference(x, *tile, real);                                      \
    }                                                                                  \
    size_t KERNEL(count_nonfinite_##suffix)(const void *x, size_t n) {                 \
        return count_nonfinite_reference(x, n, real);                                  \
    }
QNT_MINMAX_TYPES(QNT_DEFINE_MINMAX_REFERENCE)
