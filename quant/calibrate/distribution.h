/* A histogram as the searches see it, and the ranges that they find. All are in float32. */
#ifndef QNT_QUANT_CALIBRATE_DISTRIBUTION_H
#define QNT_QUANT_CALIBRATE_DISTRIBUTION_H

#include "kernels/scalar.h"
#include "quant/calibrate/histogram.h"
#include "quantkern/quantize.h"

typedef struct qnt_interval {
    float min, max;
} qnt_interval;

/* Entries are in rising order. One of them holds the exact zeros, even if there are none. */
typedef struct qnt_distribution {
    qnt_interval extremes;
    uint64_t total;
    size_t size, zeros_at;
    uint64_t *counts;
    float *values; /* each bin's edge nearer zero, kept within the extremes */
} qnt_distribution;

/* `total` counts the zeros too, and is at least 1. */
qnt_status qnt_distribution_make(const qnt_histogram *histogram, uint64_t total, qnt_interval extremes,
                                 qnt_distribution *distribution);
void qnt_distribution_free(qnt_distribution *distribution);

double qnt_distribution_mean(const qnt_distribution *distribution);
uint64_t qnt_distribution_outside(const qnt_distribution *distribution, qnt_interval range);

static inline float qnt_interval_magnitude(qnt_interval range) {
    return -range.min > range.max ? -range.min : range.max;
}

static inline float qnt_interval_clamp(qnt_interval range, float x) {
    return qnt_f32_clamp(x, range.min, range.max) + 0.0F;
}

/* [-threshold, threshold] with each end kept within the extremes. */
static inline qnt_interval qnt_interval_within(qnt_interval extremes, float threshold) {
    return (qnt_interval){qnt_interval_clamp(extremes, -threshold), qnt_interval_clamp(extremes, threshold)};
}

qnt_interval qnt_search_percentile(const qnt_distribution *distribution, double percentile, bool symmetric);

/* `levels` is the number of codes that share [0, threshold]. */
qnt_status qnt_search_entropy(const qnt_distribution *distribution, size_t bins, uint64_t levels,
                              qnt_interval *range);

/* The encoding must be per tensor. */
qnt_status qnt_search_mse(const qnt_distribution *distribution, const qnt_encoding *encoding, bool symmetric,
                          qnt_interval *range);

#endif
