#include "cli/bench/verdict_cells.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define APPEND(array, ...) append(array, sizeof(array), __VA_ARGS__)
PRINTF_LIKE(3) static void append(char *text, size_t size, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text + strlen(text), size - strlen(text), format, arguments);
    va_end(arguments);
}

row_cells heading_cells(const comparison *result) {
    row_cells cells = {{"case", "old", "new", "time ratio", "interval", "can see", "verdict"}};
    if (result->side_by_side)
        strcpy(cells.text[CELL_VERDICT], "tiers");
    else if (result->stored)
        strcpy(cells.text[CELL_NEW], "new, corrected");
    return cells;
}

double corrected_new_time(const compared_row *row) {
    return has_ratio(row) ? row->old_time * exp(row->change.middle) : row->new_time;
}

static void add_time(row_cells *cells, size_t column, double nanoseconds) {
    const size_t step = nanoseconds >= 999.5e3 ? 2 : nanoseconds >= 999.5;
    const double value = nanoseconds / pow(1000, (double)step);
    if (nanoseconds > 0)
        APPEND(cells->text[column], "%.*f %s", value < 10 ? 2 : value < 100, value,
               (const char *[]){"ns", "us", "ms"}[step]);
}

static void add_changed_bits(row_cells *cells, const compared_row *row) {
    const output_change *change = &row->outputs;
    APPEND(cells->text[CELL_VERDICT], ", %s",
           row->change_allowed ? "bits changed (allowed)" : "BITS CHANGED");
    if (change->reshaped)
        APPEND(cells->text[CELL_VERDICT], ": the outputs have another type or size");
    if (!change->changed)
        return;
    APPEND(cells->text[CELL_VERDICT], " in %zu of %zu %s", change->changed, change->outputs,
           change->most_steps ? "outputs" : "bytes");
    if (isinf(change->most_difference))
        APPEND(cells->text[CELL_VERDICT], ", to or from NaN or infinity");
    else if (change->has_reals)
        APPEND(cells->text[CELL_VERDICT], ", by up to %.2g (%.6g ulp)", change->most_difference,
               change->most_steps);
    else if (change->most_steps)
        APPEND(cells->text[CELL_VERDICT], ", by up to %.0f", change->most_steps);
}

row_cells cells_of(const comparison *result, const compared_row *row) {
    row_cells cells = {0};
    APPEND(cells.text[CELL_NAME], "%s", row->name);
    add_time(&cells, CELL_OLD, row->old_time);
    add_time(&cells, CELL_NEW, corrected_new_time(row));
    if (has_ratio(row))
        APPEND(cells.text[CELL_RATIO], "%.3f", exp(row->change.middle));
    if (has_interval(row)) {
        APPEND(cells.text[CELL_INTERVAL], "%.3f to %.3f", exp(row->change.low), exp(row->change.high));
        APPEND(cells.text[CELL_VISIBLE], "%.1f%%", 100 * expm1(smallest_visible_change(row)));
    }
    const bool tiers = result->side_by_side && has_ratio(row);
    APPEND(cells.text[CELL_VERDICT], "%s%s", tiers ? row->note : verdict_name(row->verdict),
           row->loss_allowed ? ", allowed" : "");
    if (row->bits_changed)
        add_changed_bits(&cells, row);
    if (*row->note && !tiers)
        APPEND(cells.text[CELL_VERDICT], " (%s)", row->note);
    return cells;
}

size_t count_verdict(const comparison *result, verdict value) {
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++)
        count += result->rows[i].verdict == value;
    return count;
}

size_t count_changed_bits(const comparison *result, bool allowed) {
    size_t count = 0;
    for (size_t i = 0; i < result->count; i++)
        count += result->rows[i].bits_changed && result->rows[i].change_allowed == allowed;
    return count;
}

summary_text summarise(const comparison *result, bool passed) {
    summary_text summary = {""};
    APPEND(summary.text, "%s: ", passed ? "Passed" : "Failed");
    for (verdict value = 0; value < VERDICT_COUNT; value++) {
        const size_t count = count_verdict(result, value);
        if (count || (value < VERDICT_NONE && !result->side_by_side))
            APPEND(summary.text, "%zu %s, ", count,
                   value == VERDICT_NONE ? "side by side" : verdict_name(value));
    }
    APPEND(summary.text, "%zu with changed bits", count_changed_bits(result, false));
    if (count_changed_bits(result, true))
        APPEND(summary.text, " (and %zu allowed)", count_changed_bits(result, true));
    size_t lost = 0;
    for (size_t i = 0; i < result->count; i++)
        lost += is_lost(result, &result->rows[i]) && !result->rows[i].loss_allowed;
    if (lost)
        APPEND(summary.text, ". NEW has lost %zu; if that is meant, give --allow-lost or --filter", lost);
    return summary;
}

/* The lower, the worse. */
static int rank_of(const compared_row *row) {
    static const int ranks[VERDICT_COUNT] = {
        [VERDICT_BROKEN] = 0,   [VERDICT_SLOWER] = 2,       [VERDICT_ONLY_OLD] = 3,
        [VERDICT_FASTER] = 5,   [VERDICT_INCONCLUSIVE] = 6, [VERDICT_NONE] = 7,
        [VERDICT_ONLY_NEW] = 8, [VERDICT_NEITHER] = 9,      [VERDICT_SAME] = 10};
    const int rank = row->loss_allowed ? ranks[VERDICT_ONLY_NEW] : ranks[row->verdict];
    const int bits = !row->bits_changed ? rank : row->change_allowed ? 4 : 1;
    return bits < rank ? bits : rank;
}

static double size_of_change(const compared_row *row) {
    return row->verdict == VERDICT_FASTER ? -row->change.middle : row->change.middle;
}

static int worse_first(const void *first, const void *second) {
    const compared_row *a = first, *b = second;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    const double x = size_of_change(a), y = size_of_change(b);
    return x != y ? (x < y) - (x > y) : strcmp(a->name, b->name);
}

void sort_worst_first(comparison *result) {
    qsort(result->rows, result->count, sizeof *result->rows, worse_first);
}
