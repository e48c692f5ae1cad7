/* Counting values by bin. A bin is the top 20 bits of a float32: its sign, its exponent and 11 more.
 * Zeros, NaNs and infinities have no bin. */
#ifndef QNT_KERNELS_HISTOGRAM_KERNELS_H
#define QNT_KERNELS_HISTOGRAM_KERNELS_H

#include "kernels/affine.h"

enum {
    QNT_BIN_SHIFT = 12,
    QNT_BINS = 1 << (32 - QNT_BIN_SHIFT),
    QNT_PAGE_BINS = 1 << (23 - QNT_BIN_SHIFT), /* of one sign and exponent */

    /* A window holds the counters of some successive exponents: all the positive bins, then the negative. */
    QNT_WINDOW_EXPONENTS = 16,
    QNT_WINDOW_BINS = 2 * QNT_WINDOW_EXPONENTS * QNT_PAGE_BINS,
    QNT_WINDOW_SPARE = 64, /* counters after those, which the kernel may change at will */
    QNT_WINDOW_LAST_START = 255 - QNT_WINDOW_EXPONENTS,
    QNT_WINDOW_WRAPPED = QNT_BINS
};

typedef struct qnt_bin_window {
    uint16_t *counts;
    uint32_t start; /* the first biased exponent, from 1 to QNT_WINDOW_LAST_START */
} qnt_bin_window;

/* Increments the window's counter for each value, and stores the extremes: infinities included, NaNs skipped
 * and a zero as +0. What is left to do is listed in `rest`, in any order, and its length returned: the top 20
 * bits of all other values but zeros, and QNT_WINDOW_WRAPPED plus the index of each counter that wraps to 0.
 * `rest` has room for n; those past the result are unspecified. */
typedef size_t qnt_histogram_fn(const void *x, size_t n, qnt_bin_window window, uint32_t *rest,
                                float extremes[2]);

/* Only lists the bins, in order, and returns how many. `bins` is like `rest` above. */
typedef size_t qnt_histogram_bins_fn(const void *x, size_t n, uint32_t *bins);

enum { QNT_CANDIDATES = 16, QNT_CANDIDATE_SUMS = 4 };

/* Parameters to compare, for integer codes of up to 16 bits. Places past `count` must hold valid ones too,
 * and their errors are unspecified. */
typedef struct qnt_candidates {
    float scales[QNT_CANDIDATES];
    int32_t zero_points[QNT_CANDIDATES];
    double errors[QNT_CANDIDATES];
    size_t count;
    qnt_code_rule rule;
} qnt_candidates;

/* Fake-quantizes finite values with each candidate, and adds weight * (restored - value)^2 to its error, in
 * float64. The last n % QNT_CANDIDATE_SUMS terms are added first. Each other term i goes to partial sum
 * i % QNT_CANDIDATE_SUMS, and those are added in order. */
typedef void qnt_histogram_errors_fn(const float *values, const double *weights, size_t n,
                                     qnt_candidates *candidates);

#define QNT_HISTOGRAM_KERNELS(X)                                \
    X(histogram, histogram_errors_f32, qnt_histogram_errors_fn) \
    X(histogram, histogram_f32, qnt_histogram_fn)               \
    X(histogram, histogram_bins_f32, qnt_histogram_bins_fn)

/* The counter of a bin, or QNT_WINDOW_BINS if it is outside the window. */
static inline uint32_t qnt_window_index(uint32_t start, uint32_t bin) {
    const uint32_t offset = bin % (QNT_BINS / 2) - start * QNT_PAGE_BINS;
    return offset < QNT_WINDOW_BINS / 2 ? bin / (QNT_BINS / 2) * (QNT_WINDOW_BINS / 2) + offset
                                        : QNT_WINDOW_BINS;
}

static inline uint32_t qnt_window_bin(uint32_t start, uint32_t index) {
    return index / (QNT_WINDOW_BINS / 2) * (QNT_BINS / 2) + start * QNT_PAGE_BINS +
           index % (QNT_WINDOW_BINS / 2);
}

#endif
