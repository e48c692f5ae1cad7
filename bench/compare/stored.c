#include "bench/compare/stored.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/results/results.h"

/* One process for each side cannot show how much processes differ, so nothing smaller than this is believed.
 */
static const double least_floor = 0.10;

/* A slowdown of many rows can pass for noise, and must not raise the floor over itself. */
static const double greatest_floor = 0.50;

/* How much more than the compute loop other load may slow a kernel, as a factor. In runs without that loop
 * the memory limit stands in for it, and a busy sibling thread can halve the speed of arithmetic alone. */
static const double load_beyond_compute = 1.25, load_beyond_limit = 2;

/* One case may meet a busier spell than a whole run does. */
static const double spell_beyond_limit = 3;

enum { MAX_SAMPLES = 256 };

typedef struct stored_pair {
    json_t *old, *new; /* the tiers' rows, by name */
    double *scratch;   /* for a value from each row */
    /* How much slower the machine was in the new run, by three measures. The last is NAN if a run lacks it.
     */
    double limit_drift, scalar_drift, compute_drift;
    double floor;
} stored_pair;

static bool is_selected(const bench_selection *selection, const json_t *row) {
    return (!selection->tier || strcmp(selection->tier, results_row_name(row).runner) == 0) &&
           (!selection->filter_count ||
            bench_name_matches(selection->filters, selection->filter_count, results_text(row, "family"),
                               results_text(row, "name")));
}

static json_t *name_with(const json_t *row, const char *runner) {
    const results_name name = results_row_name(row);
    return json_sprintf("%s/%s/%s", name.kernel, runner, name.size);
}

/* With `best_of`, each case's last selected row is kept, under the tier "best". NULL without memory. */
static json_t *index_rows(const json_t *results, const bench_selection *best_of) {
    json_t *index = json_object();
    for (size_t i = 0; index && i < json_array_size(results_rows(results)); i++) {
        json_t *row = json_array_get(results_rows(results), i);
        if (json_object_get(row, "peer") || (best_of && !is_selected(best_of, row)))
            continue;
        json_t *name = best_of ? name_with(row, "best") : json_incref(json_object_get(row, "name"));
        if (json_object_set(index, json_string_value(name), row) != 0)
            index = (json_decref(index), NULL);
        json_decref(name);
    }
    return index;
}

static double time_of(const json_t *row) {
    return results_number(row, json_object_get(row, "threads") ? "real_time" : "cpu_time");
}

/* These give NAN if either run lacks the figure. */
static double change_of(double old, double new) { return old > 0 && new > 0 ? log(new / old) : NAN; }

static double limit_change(const stored_pair *pair, const char *name) {
    return change_of(results_number(json_object_get(pair->old, name), "limit_time"),
                     results_number(json_object_get(pair->new, name), "limit_time"));
}

static double compute_change(const stored_pair *pair, const char *name) {
    return change_of(results_number(json_object_get(pair->old, name), "compute_time"),
                     results_number(json_object_get(pair->new, name), "compute_time"));
}

/* Of another tier's row that was timed in turns with this one. A row cannot be its own measure. */
static double tier_change(const stored_pair *pair, const char *name, qnt_tier tier) {
    json_t *other = name_with(json_object_get(pair->old, name), qnt_tier_name(tier));
    const char *key = other && strcmp(json_string_value(other), name) != 0 ? json_string_value(other) : "";
    const double change =
        change_of(time_of(json_object_get(pair->old, key)), time_of(json_object_get(pair->new, key)));
    json_decref(other);
    return change;
}

static double scalar_change(const stored_pair *pair, const char *name) {
    return tier_change(pair, name, QNT_TIER_scalar);
}

/* A busy sibling thread slows arithmetic far more than it slows the memory limit, so a scalar row needs such
 * a measure too: it gets the lowest vector tier. */
static double neighbour_change(const stored_pair *pair, const char *name) {
    double change = NAN;
    for (qnt_tier tier = 0; isnan(change) && tier < QNT_TIER_COUNT; tier++)
        change = tier_change(pair, name, tier);
    return change;
}

static double or_else(double value, double fallback) { return isnan(value) ? fallback : value; }

static double clamp(double value, double low, double high) { return fmax(low, fmin(value, high)); }

static double disagreement(const stored_pair *pair, const char *name) {
    const double arithmetic = isnan(pair->compute_drift) ? scalar_change(pair, name) - pair->scalar_drift
                                                         : compute_change(pair, name) - pair->compute_drift;
    return fabs(arithmetic - (limit_change(pair, name) - pair->limit_drift));
}

static double quantile_over_rows(const stored_pair *pair, double (*figure)(const stored_pair *, const char *),
                                 double share) {
    size_t count = 0;
    for (void *at = json_object_iter(pair->old); at; at = json_object_iter_next(pair->old, at)) {
        pair->scratch[count] = figure(pair, json_object_iter_key(at));
        count += !isnan(pair->scratch[count]);
    }
    return count ? quantile_of(pair->scratch, count, share) : NAN;
}

static void measure_noise(stored_pair *pair) {
    pair->compute_drift = quantile_over_rows(pair, compute_change, 0.5);
    pair->limit_drift = or_else(quantile_over_rows(pair, limit_change, 0.5), or_else(pair->compute_drift, 0));
    pair->scalar_drift = or_else(quantile_over_rows(pair, scalar_change, 0.5), pair->limit_drift);
    pair->floor = clamp(or_else(quantile_over_rows(pair, disagreement, 0.95), 0), log1p(least_floor),
                        log1p(greatest_floor));
}

/* The quartiles of a row's samples, as logarithms relative to their median. A lone sample gets `fallback`. */
static interval spread_of(const json_t *row, double fallback) {
    const json_t *samples = json_object_get(row, "samples");
    double values[MAX_SAMPLES];
    size_t count = 0;
    for (; count < json_array_size(samples) && count < MAX_SAMPLES; count++)
        values[count] = log(json_number_value(json_array_get(samples, count)));
    if (count < 3)
        return (interval){-fallback, 0, fallback};
    const double middle = median_of(values, count);
    return (interval){quantile_of(values, count, 0.25) - middle, 0,
                      quantile_of(values, count, 0.75) - middle};
}

/* How much slower the machine may have been for this row. Another tier's time is quantkern's own code, which
 * may have slowed too, so it is believed only as far as load could explain it. */
static interval drift_for(const stored_pair *pair, const char *name) {
    const double limit = or_else(limit_change(pair, name), pair->limit_drift);
    const double compute = or_else(compute_change(pair, name), or_else(pair->compute_drift, limit));
    const double low = fmin(limit, compute), high = fmax(limit, compute);
    double neighbour = or_else(neighbour_change(pair, name), pair->scalar_drift);
    if (isnan(pair->compute_drift)) {
        const double overall = pair->scalar_drift - pair->limit_drift, most = log(load_beyond_limit);
        neighbour -= overall - clamp(overall, -most, most);
    }
    const double load = log(isnan(pair->compute_drift) ? spell_beyond_limit : load_beyond_compute);
    neighbour = clamp(neighbour, low - load, high + load);
    return (interval){fmin(low, neighbour), (limit + (isnan(pair->compute_drift) ? neighbour : compute)) / 2,
                      fmax(high, neighbour)};
}

/* The interval holds every correction for the machine's drift, and the spread of the samples. */
static void weigh(const stored_pair *pair, const char *name, double threshold, compared_row *row) {
    const double raw = log(row->new_time / row->old_time);
    const interval drift = drift_for(pair, name);
    const interval old = spread_of(json_object_get(pair->old, name), pair->floor / 2);
    const interval new = spread_of(json_object_get(pair->new, name), pair->floor / 2);
    row->change = (interval){raw - drift.high + new.low - old.high, raw - drift.middle,
                             raw - drift.low + new.high - old.low};
    row->margin = fmax(threshold, pair->floor);
    row->verdict = judge(row->change, row->margin, row->margin);
    if (row->verdict != VERDICT_SAME && json_object_get(json_object_get(pair->new, name), "threads")) {
        row->verdict = VERDICT_INCONCLUSIVE;
        snprintf(row->note, sizeof row->note, "on all cores, any other load counts");
    }
    /* A correction may excuse a change, but never create one. */
    if ((row->verdict == VERDICT_SLOWER && raw < row->margin) ||
        (row->verdict == VERDICT_FASTER && raw > -row->margin))
        row->verdict = VERDICT_INCONCLUSIVE;
}

static void add_row(const stored_pair *pair, const char *name, bool same_input, comparison *result) {
    const json_t *old = json_object_get(pair->old, name), *new = json_object_get(pair->new, name);
    compared_row *row = &result->rows[result->count++];
    snprintf(row->name, sizeof row->name, "%s", name);
    snprintf(row->family, sizeof row->family, "%s", results_text(new ? new : old, "family"));
    row->old_time = time_of(old);
    row->new_time = time_of(new);
    if (!old || !new) {
        row->verdict = old ? VERDICT_ONLY_OLD : VERDICT_ONLY_NEW;
        return;
    }
    row->bits_changed = same_input && strcmp(results_text(old, "digest"), results_text(new, "digest")) != 0;
    if (!result->side_by_side) {
        weigh(pair, name, result->threshold, row);
        return;
    }
    row->verdict = VERDICT_NONE;
    row->change.middle = log(row->new_time / row->old_time);
    snprintf(row->note, sizeof row->note, "%.40s, %.40s", results_row_name(old).runner,
             results_row_name(new).runner);
}

static bool same_field(const json_t *old, const json_t *new, const char *key) {
    return strcmp(results_text(results_context(old), key), results_text(results_context(new), key)) == 0;
}

static void explain(const json_t *old, const json_t *new, const stored_pair *pair, comparison *result) {
    const json_t *a = results_context(old), *b = results_context(new);
    if (!same_field(old, new, "input") || !same_field(old, new, "threads"))
        snprintf(result->note, sizeof result->note,
                 "The runs had different --input or --threads, so each case's best tier is shown side by "
                 "side, and "
                 "neither speed nor bits are judged.");
    else if (result->side_by_side)
        snprintf(result->note, sizeof result->note,
                 "The runs are from different machines (%.60s and %.60s), so each case's best tier is shown "
                 "side by side, and only the bits are judged.",
                 results_text(a, "machine"), results_text(b, "machine"));
    else
        snprintf(
            result->note, sizeof result->note,
            "Stored runs are noisy: changes under %.0f%% count as the same. NEW's times are corrected for "
            "the machine's own drift (%+.1f%% by the memory limit, %+.1f%% by %s).%s To see smaller "
            "changes, or how far bits changed, compare the two libraries.",
            100 * expm1(fmax(result->threshold, pair->floor)), 100 * expm1(pair->limit_drift),
            100 * expm1(or_else(pair->compute_drift, pair->scalar_drift)),
            isnan(pair->compute_drift) ? "scalar code" : "the compute loop",
            same_field(old, new, "compiler") && same_field(old, new, "flags")
                ? ""
                : " The compilers or their flags differ.");
}

static void add_lost_rows(const stored_pair *pair, const bench_selection *selection, comparison *result) {
    for (void *at = json_object_iter(pair->old); at; at = json_object_iter_next(pair->old, at)) {
        if (is_selected(selection, json_object_iter_value(at)) &&
            !json_object_get(pair->new, json_object_iter_key(at)))
            add_row(pair, json_object_iter_key(at), false, result);
    }
}

static bool selects_any(const bench_selection *selection, const json_t *results) {
    bool any = false;
    for (size_t i = 0; i < json_array_size(results_rows(results)); i++) {
        const json_t *row = json_array_get(results_rows(results), i);
        any |= !json_object_get(row, "peer") && is_selected(selection, row);
    }
    return any;
}

static bool check_filters(const json_t *old, const json_t *new, const bench_selection *selection,
                          failure *why) {
    for (size_t i = 0; i < selection->filter_count; i++) {
        const bench_selection one = {
            .filters = &selection->filters[i], .filter_count = 1, .tier = selection->tier};
        if (!selects_any(&one, old) && !selects_any(&one, new))
            return failed(why, "no case matches '%s' in either file", *one.filters);
    }
    return true;
}

bool compare_stored(const json_t *old, const json_t *new, const bench_selection *selection,
                    comparison *result, failure *why) {
    if (!check_filters(old, new, selection, why))
        return false;
    const bool same_input = same_field(old, new, "input") && same_field(old, new, "threads");
    result->stored = true;
    result->other_machine = !same_field(old, new, "fingerprint");
    result->side_by_side = !same_input || result->other_machine;
    const bench_selection *best_of = result->side_by_side ? selection : NULL;
    stored_pair pair = {.old = index_rows(old, best_of), .new = index_rows(new, best_of)};
    const stored_pair whole = {.old = index_rows(old, NULL), .new = index_rows(new, NULL)};
    const size_t most = json_object_size(whole.old) + json_object_size(whole.new) + 1;
    pair.scratch = calloc(most, sizeof *pair.scratch);
    result->rows = calloc(most, sizeof *result->rows);
    const bool ok = pair.old && pair.new &&whole.old &&whole.new &&pair.scratch && result->rows;
    if (ok) {
        measure_noise(&pair);
        for (void *at = json_object_iter(pair.new); at; at = json_object_iter_next(pair.new, at)) {
            if (is_selected(selection, json_object_iter_value(at)))
                add_row(&pair, json_object_iter_key(at), same_input, result);
        }
        add_lost_rows(result->other_machine ? &pair : &whole, selection, result);
        explain(old, new, &pair, result);
    }
    json_decref(pair.old);
    json_decref(pair.new);
    json_decref(whole.old);
    json_decref(whole.new);
    free(pair.scratch);
    return ok ? comparison_check_rules(result, why) : failed_memory(why);
}
