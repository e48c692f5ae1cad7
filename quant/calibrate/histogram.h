/* Counts of the bins of kernels/histogram. Zero is the empty histogram.
 *
 * A histogram of few values is just a list of their bins, since a tensor may have thousands of channels.
 * Past that, counts are 64-bit numbers stored as four 16-bit digits. Each digit has its own pages, one for
 * each sign and exponent, allocated when first needed. Counting seldom touches any but the lowest digits, and
 * the busy ones among those fit the first cache. The lowest digits of the commonest exponents lie side by
 * side, as the window that the kernel counts in. */
#ifndef QNT_QUANT_CALIBRATE_HISTOGRAM_H
#define QNT_QUANT_CALIBRATE_HISTOGRAM_H

#include "quant/calibrate/list.h"
#include "quant/calibrate/reals.h"

enum { QNT_COUNT_DIGITS = 4 };

typedef struct qnt_histogram {
    qnt_list few;                        /* of uint32_t; empty once there are pages */
    uint16_t **digits[QNT_COUNT_DIGITS]; /* tables of pages, lowest digit first */
    qnt_bin_window window; /* if it has counts, some of the lowest digit's pages point into it */

    size_t counted; /* while there was no window */
} qnt_histogram;

typedef struct qnt_bin_count {
    uint32_t bin;
    uint64_t count;
} qnt_bin_count;

/* Counts float32 values, and updates the summary except for its sums. */
qnt_status qnt_histogram_take(qnt_histogram *histogram, const qnt_kernels *kernels, const void *x, size_t n,
                              qnt_summary *summary);
qnt_status qnt_histogram_add(qnt_histogram *histogram, uint32_t bin, uint64_t count);
qnt_status qnt_histogram_merge(qnt_histogram *into, const qnt_histogram *from);

/* Appends a qnt_bin_count for each bin in use, by rising bin. The caller frees the list, also on failure. */
qnt_status qnt_histogram_list(const qnt_histogram *histogram, qnt_list *counts);

/* Leaves it empty. */
void qnt_histogram_free(qnt_histogram *histogram);

#endif
