/* Float64 sums over the finite values, and the number of the others, in one pass. */
#ifndef QNT_KERNELS_SUMMARY_KERNELS_H
#define QNT_KERNELS_SUMMARY_KERNELS_H

#include "kernels/scalar.h"

#define QNT_SUM_LANES 16

/* Start from min = +inf, max = -inf and zeros. Element i is added to sums[i % QNT_SUM_LANES], which fixes the
 * order of additions for every vector width. A zero extreme is stored as +0. */
typedef struct qnt_summary {
    double sums[QNT_SUM_LANES];
    double min, max;
    uint64_t non_finite;
} qnt_summary;

typedef void qnt_summarize_fn(const void *x, size_t n, qnt_summary *summary);

/* A matrix of float32, float16 or bfloat16, whose rows start `stride` elements apart. Row by row, each finite
 * value is added to its column's sum, widens its range and is counted. A zero extreme is stored as +0. */
typedef struct qnt_column_summaries {
    qnt_type real;
    size_t rows, columns, stride;
    double *sums;
    float *mins, *maxs;
    int32_t *finite;
} qnt_column_summaries;

QNT_INLINE void qnt_summarize_in_column(const qnt_column_summaries *s, size_t column, float value) {
    if (!qnt_f32_is_finite(value))
        return;
    value += 0.0F; /* -0 becomes +0 */
    s->sums[column] += value;
    s->mins[column] = value < s->mins[column] ? value : s->mins[column];
    s->maxs[column] = value > s->maxs[column] ? value : s->maxs[column];
    s->finite[column]++;
}

typedef void qnt_summarize_columns_fn(const void *x, const qnt_column_summaries *summaries);

#define QNT_ERROR_LANES 8

/* Start from zeros. With e = |x - restored| in float64, or +inf if restored is NaN, finite element i adds x *
 * x to signal[i % QNT_ERROR_LANES] and e * e to noise[i % QNT_ERROR_LANES]. */
typedef struct qnt_error_sums {
    double signal[QNT_ERROR_LANES], noise[QNT_ERROR_LANES];
    double largest; /* e */
    uint64_t non_finite;
} qnt_error_sums;

typedef void qnt_sum_errors_fn(const void *x, const void *restored, size_t n, qnt_error_sums *sums);

#define QNT_SUMMARY_KERNELS(X)                              \
    X(summary, sum_errors_f32, qnt_sum_errors_fn)           \
    X(summary, summarize_columns, qnt_summarize_columns_fn) \
    X(summary, summarize_f32, qnt_summarize_fn)             \
    X(summary, summarize_f64, qnt_summarize_fn)

#endif
