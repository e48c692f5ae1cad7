/* The histogram bin of each value: the top 20 bits of its float32, so its sign, exponent and 11 more. */
#ifndef QNT_KERNELS_HISTOGRAM_H
#define QNT_KERNELS_HISTOGRAM_H

#include <stddef.h>
#include <stdint.h>

#define QNT_BIN_SHIFT 12

/* Lists the bins of the values that are finite and not zero, in order, and returns how many. Zeros are left
 * out because they are often half of a tensor, and increments of one counter wait for each other.
 * `bins` has room for n; those past the result are unspecified. */
typedef size_t qnt_histogram_fn(const void *x, size_t n, uint32_t *bins);

#define QNT_HISTOGRAM_KERNELS(X) X(histogram, histogram_f32, qnt_histogram_fn, BASE)

#endif
