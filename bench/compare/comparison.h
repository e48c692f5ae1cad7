/* The outcome of comparing two builds, or two stored runs. */
#ifndef QNT_BENCH_COMPARE_COMPARISON_H
#define QNT_BENCH_COMPARE_COMPARISON_H

#include "bench/catalog.h"
#include "bench/statistics.h"

typedef enum verdict {
    VERDICT_SLOWER,
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_INCONCLUSIVE,
    VERDICT_NONE, /* timed on different machines or data */
    /* The rest have no ratio. */
    VERDICT_BROKEN, /* the new side fails or crashes */
    VERDICT_ONLY_OLD,
    VERDICT_ONLY_NEW,
    VERDICT_NEITHER,
    VERDICT_COUNT
} verdict;

typedef struct compared_row {
    char name[BENCH_NAME_SIZE], family[32];
    verdict verdict;
    bool bits_changed, change_allowed;
    double old_time, new_time; /* nanoseconds a call */
    /* Logarithms of ratios of times, so that slower and faster are symmetric. */
    interval change;
    double margin; /* the threshold or the noise floor, whichever is larger */
    char note[192];
} compared_row;

typedef struct comparison {
    compared_row *rows; /* to free */
    size_t count;
    double threshold; /* a logarithm too */
    bool side_by_side;
    char note[512]; /* how the two were compared */
} comparison;

const char *verdict_name(verdict value);

static inline bool has_ratio(const compared_row *row) { return row->verdict < VERDICT_BROKEN; }

/* Slower or faster if the whole interval is beyond the margin, and the same if it is within `tolerance`. */
verdict judge(interval change, double margin, double tolerance);

/* The smallest slowdown that would have been called one, given the row's noise. */
double smallest_visible_change(const compared_row *row);

#endif
