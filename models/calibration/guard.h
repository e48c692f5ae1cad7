/* Notices a range that is set by a mask's stand-in (-1e9, the lowest float) or another far outlier. Each
 * channel's values are counted by their power of two, so the verdict does not depend on their order.
 * The Python extension compiles this too, so it may use only the library's public API and libc. */
#ifndef QNT_MODELS_CALIBRATION_GUARD_H
#define QNT_MODELS_CALIBRATION_GUARD_H

#include "quantkern.h"

/* Bin b starts at 2^(b + LEAST_POWER). The first and the last also take all that lies beyond them. */
enum { MAGNITUDE_BINS = 64, LEAST_POWER = -16 };

/* Of one channel, without zeros and what is not finite. Counts merge by addition. */
typedef struct magnitude_counts {
    uint64_t bins[MAGNITUDE_BINS];
} magnitude_counts;

typedef struct chosen_range {
    const qnt_encoding *encoding;
    float far, scale; /* `far` is the end of greater magnitude */
    int32_t zero_point;
} chosen_range;

static inline float far_end(float min, float max) { return -min > max ? min : max; }

/* Adds what qnt_observe_part has just accepted for that observer. `counts` has one entry for each channel. */
qnt_status guard_count(magnitude_counts *counts, const qnt_observer *observer, const qnt_tensor *x,
                       size_t first, size_t n);

/* Whether any counted value is about as large as `far`, or larger. */
bool guard_reaches(const magnitude_counts *counts, float far);

/* These two give a bound between the ordinary values and those that spoil the range, or 0 if none does. */
float guard_bound(const magnitude_counts *counts, const chosen_range *range);
float guard_bound_from_extremes(float highest, const chosen_range *range);

#endif
