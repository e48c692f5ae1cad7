/* The two passes from which exact order statistics are made. Both skip NaNs and infinities, and store a zero
 * as +0. */
#ifndef QNT_KERNELS_SELECT_KERNELS_H
#define QNT_KERNELS_SELECT_KERNELS_H

#include <stddef.h>
#include <stdint.h>

#define QNT_SELECT_LONGEST ((size_t)1 << 30)

/* Stores the extremes of each `block` values, the last block perhaps fewer: +inf and -inf if none is finite.
 * Returns the number of finite values. `block` is from 1 to QNT_SELECT_LONGEST. */
typedef size_t qnt_select_bounds_fn(const void *x, size_t n, size_t block, float *mins, float *maxs);

/* Two bounds that are not NaN, and counts of finite values, which the filter adds to. */
typedef struct qnt_band {
    float low, high;
    uint64_t finite, below_low, above_low, above_high;
} qnt_band;

/* Lists the values strictly between the bounds, in order, and returns how many. Values equal to a bound are
 * only counted, so that ties cannot swell the list. `kept` has room for n, which is at most
 * QNT_SELECT_LONGEST; those past the result are unspecified. */
typedef size_t qnt_select_filter_fn(const void *x, size_t n, qnt_band *band, float *kept);

#define QNT_SELECT_KERNELS(X)                          \
    X(select, select_bounds_f32, qnt_select_bounds_fn) \
    X(select, select_filter_f32, qnt_select_filter_fn)

#endif
