/* The outcome of comparing two builds, or two stored runs. */
#ifndef QNT_BENCH_COMPARE_COMPARISON_H
#define QNT_BENCH_COMPARE_COMPARISON_H

#include "bench/catalog.h"
#include "bench/compare/outputs.h"
#include "bench/statistics.h"
#include "support/failure.h"
#include "support/globs.h"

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
    bool bits_changed;
    output_change outputs;
    bool change_allowed, loss_allowed; /* by the rules */
    double old_time, new_time;         /* nanoseconds a call */
    /* Logarithms of ratios of times, so that slower and faster are symmetric. */
    interval change;
    double margin; /* the threshold or the noise floor, whichever is larger */
    char note[192];
} compared_row;

/* What fails a comparison. */
typedef struct comparison_rules {
    string_list allow_changed, allow_lost;
    bool strict;
} comparison_rules;

typedef struct comparison {
    comparison_rules rules; /* an input */
    compared_row *rows;     /* to free */
    size_t count;
    double threshold; /* an input, and a logarithm too */
    bool stored;      /* results files, not libraries */
    bool side_by_side;
    bool other_machine; /* which may well lack tiers */
    char note[512];     /* how the two were compared */
} comparison;

const char *verdict_name(verdict value);

static inline bool has_ratio(const compared_row *row) { return row->verdict < VERDICT_BROKEN; }

/* Slower or faster if the whole interval is beyond the margin, and the same if it is within `tolerance`. */
verdict judge(interval change, double margin, double tolerance);

/* The smallest slowdown that would have been called one, given the row's noise. */
double smallest_visible_change(const compared_row *row);

/* Fails if a glob of the rules matches no row. The rows need only their names and families. */
bool comparison_check_rules(const comparison *result, failure *why);

/* After comparison_passes. */
bool row_fails(const comparison *result, const compared_row *row);

/* Marks what the rules allow, and tells whether nothing is left that fails. */
bool comparison_passes(comparison *result);

static inline bool is_lost(const comparison *result, const compared_row *row) {
    return row->verdict == VERDICT_ONLY_OLD && !result->other_machine;
}

#endif
