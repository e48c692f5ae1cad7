/* The extremes of the finite values, and the number of the others. */
#ifndef QNT_KERNELS_MINMAX_KERNELS_H
#define QNT_KERNELS_MINMAX_KERNELS_H

#include <stddef.h>

/* A matrix whose rows start `stride` elements apart. The kernel widens the range of each row, or of each
 * column, to hold its finite values; start from +inf and -inf. A zero that it stores is +0. */
typedef struct qnt_minmax_tile {
    size_t rows, columns, stride;
    float *mins, *maxs;
} qnt_minmax_tile;

typedef void qnt_minmax_fn(const void *x, const qnt_minmax_tile *tile);
typedef size_t qnt_count_fn(const void *x, size_t n);

#define QNT_MINMAX_TYPES(X) \
    X(f32, QNT_FLOAT32)     \
    X(f16, QNT_FLOAT16)     \
    X(bf16, QNT_BFLOAT16)

#define QNT_MINMAX_KERNELS(X)                     \
    X(minmax, minmax_f32, qnt_minmax_fn)          \
    X(minmax, minmax_f16, qnt_minmax_fn)          \
    X(minmax, minmax_bf16, qnt_minmax_fn)         \
    X(minmax, minmax_columns_f32, qnt_minmax_fn)  \
    X(minmax, minmax_columns_f16, qnt_minmax_fn)  \
    X(minmax, minmax_columns_bf16, qnt_minmax_fn) \
    X(minmax, count_nonfinite_f32, qnt_count_fn)  \
    X(minmax, count_nonfinite_f16, qnt_count_fn)  \
    X(minmax, count_nonfinite_bf16, qnt_count_fn)

#endif
