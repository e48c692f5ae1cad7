/* From the processes of one paired run to verdicts. */
#ifndef QNT_BENCH_COMPARE_SIGNIFICANCE_H
#define QNT_BENCH_COMPARE_SIGNIFICANCE_H

#include "bench/compare/comparison.h"

enum { MAX_PROCESSES = 96 };

typedef struct row_samples {
    compared_row *row;
    /* One value from each process. The ratios are logarithms: new to old, and old's second copy to old. */
    size_t count;
    double changes[MAX_PROCESSES], self_changes[MAX_PROCESSES];
    double old_times[MAX_PROCESSES];
} row_samples;

/* How many processes give each of so many rows an interval that a stray process or two cannot stretch. */
size_t processes_needed(size_t rows);

/* Sets each row's times, interval, margin and verdict. The chance that any is wrongly called slower or faster
 * is at most 5%, by Holm's method. Entries without values are left alone. */
void judge_significance(row_samples *entries, size_t count, double threshold);

/* Whether an undecided row looks like a change: about the threshold or beyond, and unlikely to be 0. */
bool leans(row_samples *entry, double threshold);

#endif
