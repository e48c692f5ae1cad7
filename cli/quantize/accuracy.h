/* What quantizing did to some values. Everything but `non_finite` is about the finite ones. */
#ifndef QNT_CLI_QUANTIZE_ACCURACY_H
#define QNT_CLI_QUANTIZE_ACCURACY_H

#include <stddef.h>
#include <stdint.h>

/* All zeros stands for no values. */
typedef struct accuracy {
    uint64_t finite, non_finite, clipped;
    float min, max;
    double signal, noise; /* sums of the squares of values and of errors */
    double largest_error;
} accuracy;

/* Fills all but `clipped`. Both arrays hold float32; `values` may have any alignment. The same input gives
 * the same bits on every CPU. The memory from `upcoming` on, which need not exist, is fetched into the cache
 * meanwhile. */
accuracy accuracy_measure(const void *values, const float *restored, size_t count, const void *upcoming);

void accuracy_add(accuracy *total, const accuracy *part);

/* In decibels. Infinite if nothing was lost; NaN without a signal. */
double accuracy_sqnr(const accuracy *result);

double accuracy_clipped_share(const accuracy *result);

#endif
