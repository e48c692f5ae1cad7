#include "bench/selection.h"

#include <stdlib.h>

static bool check_tier(const char *tier, failure *why) {
    if (!tier || status_ok(qnt_set_isa(tier), why))
        return true;
    failed(why, "--isa %.100s: %s; this CPU runs:", tier, why->message);
    for (size_t i = 0; qnt_supported_isa(i); i++)
        failed(why, "%s %s", why->message, qnt_supported_isa(i));
    return false;
}

static bool check_filter(bench_selection selection, size_t index, failure *why) {
    selection.filters += index;
    selection.filter_count = 1;
    if (bench_count(&selection))
        return true;
    const char *expected = bench_expected_size(&selection);
    return expected
               ? failed(why, "the size in '%s': expected %s", *selection.filters, expected)
               : failed(why, "no case matches '%s'; 'quantkern bench --list' names them, as KERNEL/TIER/SIZE",
                        *selection.filters);
}

bool select_workloads(const workload_request *request, bench_purpose purpose, bench_workload **workloads,
                      size_t *count, failure *why) {
    const char *forced = getenv("QUANTKERN_ISA");
    const bench_selection selection = {.filters = request->filters.items,
                                       .filter_count = request->filters.count,
                                       .tier = request->tier       ? request->tier
                                               : forced && *forced ? forced
                                                                   : NULL,
                                       .purpose = purpose,
                                       .quick = request->quick};
    if (!check_tier(selection.tier, why))
        return false;
    for (size_t i = 0; i < selection.filter_count; i++) {
        if (!check_filter(selection, i, why))
            return false;
    }
    return bench_select(&selection, workloads, count) || failed_memory(why);
}
