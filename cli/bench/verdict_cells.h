/* A comparison in words, for the table, Markdown and JUnit alike. */
#ifndef QNT_CLI_BENCH_VERDICT_CELLS_H
#define QNT_CLI_BENCH_VERDICT_CELLS_H

#include "bench/compare/comparison.h"

enum { CELL_NAME, CELL_OLD, CELL_NEW, CELL_RATIO, CELL_INTERVAL, CELL_VISIBLE, CELL_VERDICT, CELL_COUNT };

typedef struct row_cells {
    char text[CELL_COUNT][384];
} row_cells;

row_cells heading_cells(const comparison *result);
row_cells cells_of(const comparison *result, const compared_row *row);

static inline bool has_interval(const compared_row *row) { return row->verdict < VERDICT_NONE; }

/* NEW's time as the ratio has it, which for stored runs is without the machine's drift. */
double corrected_new_time(const compared_row *row);

size_t count_verdict(const comparison *result, verdict value);
size_t count_changed_bits(const comparison *result, bool allowed);

/* Such as "Failed: 1 slower, 0 faster, 20 same, 0 inconclusive, 0 with changed bits". */
typedef struct summary_text {
    char text[384];
} summary_text;
summary_text summarise(const comparison *result, bool passed);

/* Broken rows, changed bits, slower and lost rows, then the rest; within each, the largest change first. */
void sort_worst_first(comparison *result);

#endif
