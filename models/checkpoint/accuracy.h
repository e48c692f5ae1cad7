/* What quantizing did to some values. Everything but `non_finite` is about the finite ones. */
#ifndef QNT_MODELS_CHECKPOINT_ACCURACY_H
#define QNT_MODELS_CHECKPOINT_ACCURACY_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A channel with a smaller sum of squares holds next to nothing, and does not count as the worst. */
#define NEGLIGIBLE_CHANNEL 1e-30F

/* All zeros stands for no values. */
typedef struct accuracy {
    uint64_t finite, non_finite, clipped;
    float min, max;
    double signal, noise; /* sums of the squares of values and of errors */
    double largest_error;
    bool clipping_unknown;
    bool overflows; /* one of them would not come back finite */
} accuracy;

/* Fills all but the range and `clipped`. Both arrays hold float32; `values` may have any alignment. */
accuracy accuracy_of_errors(const void *values, const float *restored, size_t count);

void accuracy_add(accuracy *total, const accuracy *part);

/* In decibels. Infinite if nothing was lost; NaN without a signal. */
double accuracy_sqnr(const accuracy *result);

/* NaN if it is unknown. */
double accuracy_clipped_share(const accuracy *result);

#endif
