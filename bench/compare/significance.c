#include "bench/compare/significance.h"

#include <math.h>

static const double alpha = 0.05;

/* Where the linker puts a function decides a few branch predictions in each call. Fresh processes cannot vary
 * that, since they move a library by whole pages. */
static double placement_allowance(double nanoseconds) { return fmin(25 / nanoseconds, 0.05); }

size_t processes_needed(size_t rows) { return 13 + (size_t)ceil(1.25 * log2((double)rows)); }

static void describe(row_samples *entry, double threshold) {
    compared_row *row = entry->row;
    const interval noise = median_interval(entry->self_changes, entry->count, alpha);
    row->old_time = median_of(entry->old_times, entry->count);
    row->margin = fmax(fmax(threshold, placement_allowance(row->old_time)), fmax(-noise.low, noise.high));
    row->new_time = row->old_time * exp(median_of(entry->changes, entry->count));
    row->verdict = VERDICT_INCONCLUSIVE;
}

static bool is_open(const row_samples *entry) {
    return entry->count && entry->row->verdict != VERDICT_SLOWER && entry->row->verdict != VERDICT_FASTER;
}

void judge_significance(row_samples *entries, size_t count, double threshold) {
    size_t open = 0;
    for (row_samples *entry = entries; entry < entries + count; entry++) {
        if (entry->count)
            describe(entry, threshold);
        open += entry->count > 0;
    }
    /* Each change that is found leaves a larger share of alpha for the rest. */
    for (size_t before = 0; open && open != before;) {
        before = open;
        for (row_samples *entry = entries; entry < entries + count; entry++) {
            if (!is_open(entry))
                continue;
            compared_row *row = entry->row;
            row->change = median_interval(entry->changes, entry->count, alpha / (double)before);
            row->verdict = judge(row->change, row->margin, threshold);
            open -= !is_open(entry);
        }
    }
}

bool leans(row_samples *entry, double threshold) {
    const interval likely = median_interval(entry->changes, entry->count, 0.3);
    return fabs(likely.middle) > 0.75 * threshold && (likely.low > 0 || likely.high < 0);
}
