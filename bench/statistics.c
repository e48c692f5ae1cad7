#include "bench/statistics.h"

#include <math.h>
#include <stdlib.h>

static int ascending(const void *a, const void *b) {
    const double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

double quantile_of(double *values, size_t count, double share) {
    qsort(values, count, sizeof *values, ascending);
    const double rank = share * (double)(count - 1);
    const double below = values[(size_t)floor(rank)], above = values[(size_t)ceil(rank)];
    return below + (above - below) * (rank - floor(rank));
}

double median_of(double *values, size_t count) { return quantile_of(values, count, 0.5); }

interval median_interval(double *values, size_t count, double alpha) {
    interval result = {-INFINITY, median_of(values, count), INFINITY};
    /* The true median is below values[k] only if at most k values fall under it: a binomial tail. */
    double term = ldexp(1, -(int)count), tail = term;
    for (size_t k = 0; k < count / 2 && 2 * tail <= alpha; k++) {
        result.low = values[k];
        result.high = values[count - 1 - k];
        term *= (double)(count - k) / (double)(k + 1);
        tail += term;
    }
    return result;
}
