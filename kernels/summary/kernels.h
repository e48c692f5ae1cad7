/* The extremes and the float64 sum of the finite values, and the number of the others, in one pass. */
#ifndef QNT_KERNELS_SUMMARY_H
#define QNT_KERNELS_SUMMARY_H

#include <stddef.h>
#include <stdint.h>

#define QNT_SUM_LANES 16

/* Start from min = +inf, max = -inf and zeros. Element i is added to sums[i % QNT_SUM_LANES], which fixes the
 * order of additions for every vector width. A zero extreme is stored as +0. */
typedef struct qnt_summary {
    double sums[QNT_SUM_LANES];
    double min, max;
    uint64_t non_finite;
} qnt_summary;

typedef void qnt_summarize_fn(const void *x, size_t n, qnt_summary *summary);

#define QNT_SUMMARY_KERNELS(X)                        \
    X(summary, summarize_f32, qnt_summarize_fn, BASE) \
    X(summary, summarize_f64, qnt_summarize_fn, BASE)

#endif
