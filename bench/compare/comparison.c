#include "bench/compare/comparison.h"

const char *verdict_name(verdict value) {
    static const char *const names[VERDICT_COUNT] = {
        [VERDICT_SLOWER] = "slower",
        [VERDICT_FASTER] = "faster",
        [VERDICT_SAME] = "same",
        [VERDICT_INCONCLUSIVE] = "inconclusive",
        [VERDICT_NONE] = "no verdict",
        [VERDICT_BROKEN] = "broken",
        [VERDICT_ONLY_OLD] = "only in old",
        [VERDICT_ONLY_NEW] = "only in new",
        [VERDICT_NEITHER] = "in neither",
    };
    return names[value];
}

verdict judge(interval change, double margin, double tolerance) {
    if (change.low > margin)
        return VERDICT_SLOWER;
    if (change.high < -margin)
        return VERDICT_FASTER;
    return change.low >= -tolerance && change.high <= tolerance ? VERDICT_SAME : VERDICT_INCONCLUSIVE;
}

double smallest_visible_change(const compared_row *row) {
    return row->margin + row->change.middle - row->change.low;
}

static bool check_globs(const comparison *result, const char *option, const string_list *globs,
                        failure *why) {
    for (size_t i = 0; i < globs->count; i++) {
        bool matched = false;
        for (const compared_row *row = result->rows; row < result->rows + result->count; row++)
            matched |= bench_name_matches(&globs->items[i], 1, row->family, row->name);
        if (!matched)
            return failed(why, "%s '%s' matches no case that is compared", option, globs->items[i]);
    }
    return true;
}

bool comparison_check_rules(const comparison *result, failure *why) {
    return check_globs(result, "--allow-changed", &result->rules.allow_changed, why) &&
           check_globs(result, "--allow-lost", &result->rules.allow_lost, why);
}

static bool allows(const string_list *globs, const compared_row *row) {
    return bench_name_matches(globs->items, globs->count, row->family, row->name);
}

bool row_fails(const comparison *result, const compared_row *row) {
    return row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_BROKEN ||
           (row->bits_changed && !row->change_allowed) || (is_lost(result, row) && !row->loss_allowed) ||
           (result->rules.strict && (row->verdict == VERDICT_INCONCLUSIVE || row->verdict == VERDICT_NONE));
}

bool comparison_passes(comparison *result) {
    const comparison_rules *rules = &result->rules;
    bool fails = false;
    for (compared_row *row = result->rows; row < result->rows + result->count; row++) {
        row->change_allowed = row->bits_changed && allows(&rules->allow_changed, row);
        row->loss_allowed = is_lost(result, row) && allows(&rules->allow_lost, row);
        fails |= row_fails(result, row);
    }
    return !fails;
}
