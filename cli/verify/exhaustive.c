/* `verify --exhaustive`: the sweeps of verify/exhaustive/, one after another, each on all cores. */
#include <inttypes.h>

#include "cli/verify/verify.h"
#include "support/pool.h"
#include "verify/exhaustive/sweep.h"
#include "verify/tables.h"

static json_t *report_tier(const verify_request *request, const sweep *s, const sweep_plan *plan,
                           const sweep_outcome *outcome, size_t index) {
    const qnt_kernels *table = plan->tiers[index];
    const sweep_mismatch *mismatch = &outcome->mismatches[index];
    json_t *entry = json_pack("{sssssssbsIsb}", "kernel", s->kernel, "sweep", sweep_describe(s).text, "tier",
                              qnt_tier_name(table->tier), "emulated", table->emulated, "inputs",
                              (json_int_t)outcome->inputs, "passed", !mismatch->found);
    if (!mismatch->found)
        return entry;
    char what[128], replay[256];
    failure why;
    failed(&why, "the input 0x%" PRIx64 " at scale %a gives 0x%" PRIx64 ", but scalar gives 0x%" PRIx64,
           mismatch->input, (double)mismatch->scale, mismatch->got, mismatch->expected);
    snprintf(what, sizeof what, "%s on %s", s->kernel, table_label(table).text);
    snprintf(replay, sizeof replay, "quantkern verify --exhaustive --sample %zu --filter %s --isa %s%s",
             plan->sample, s->kernel, qnt_tier_name(table->tier), table->emulated ? " --emulated" : "");
    verify_print_failure(request, what, &why);
    if (!request->json)
        printf("  replay: %s\n", replay);
    json_object_set_new(entry, "problem", json_string(why.message));
    json_object_set_new(entry, "replay", json_string(replay));
    return entry;
}

static void print_sweep(const sweep *s, const sweep_plan *plan, uint64_t inputs) {
    printf("%-28s %10" PRIu64 " inputs on", s->kernel, inputs);
    for (size_t i = 0; i < plan->tier_count; i++)
        printf("%s %s", i ? "," : "", table_label(plan->tiers[i]).text);
    printf(": %s\n", sweep_describe(s).text);
    fflush(stdout);
}

int verify_exhaustively(const verify_request *request, size_t sample) {
    qnt_threads threads = pool_start(0);
    verify_outcome all = {0};
    json_t *entries = json_array();
    for (const sweep *s = sweeps; s < sweeps + sweep_count; s++) {
        sweep_plan plan = plan_sweep(&request->selection, s);
        if (plan.tier_count == 0)
            continue;
        plan.sample = sample;
        plan.threads = &threads;
        char label[128];
        snprintf(label, sizeof label, "of sweep %td of %zu: %s", s - sweeps + 1, sweep_count, s->kernel);
        const sweep_outcome outcome = sweep_run(s, &plan, label);
        if (!request->json)
            print_sweep(s, &plan, outcome.inputs);
        for (size_t i = 0; i < plan.tier_count; i++) {
            json_array_append_new(entries, report_tier(request, s, &plan, &outcome, i));
            ++*(outcome.mismatches[i].found ? &all.failed : &all.passed);
        }
    }
    pool_stop(&threads);
    if (all.passed + all.failed > 0)
        return verify_finish(request, all, json_pack("{so}", "sweeps", entries));
    json_decref(entries);
    return cli_error(
        "nothing to sweep: --exhaustive needs a vector tier, and a --filter that matches a swept kernel");
}
