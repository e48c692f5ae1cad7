/* Statistics that assume nothing about how timings are distributed. */
#ifndef QNT_BENCH_STATISTICS_H
#define QNT_BENCH_STATISTICS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct interval {
    double low, middle, high;
} interval;

/* All of these sort `values`, of which there is at least one. */
double quantile_of(double *values, size_t count, double share);
double median_of(double *values, size_t count);

/* The median, and the sign test's bounds that miss the true one with a chance of at most `alpha`. They are
 * infinite if there are too few values for that. */
interval median_interval(double *values, size_t count, double alpha);

#endif
