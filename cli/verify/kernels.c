/* The default mode of `verify`: each kernel of each tier against scalar, on all cores. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/common/table.h"
#include "cli/verify/verify.h"
#include "support/json.h"
#include "support/pool.h"
#include "support/progress.h"
#include "verify/harness.h"
#include "verify/tables.h"

typedef struct kernel_checks {
    harness_check checks[QNT_TIER_COUNT];
    size_t count;
} kernel_checks;

typedef struct checking {
    const verify_request *request;
    kernel_checks *kernels; /* one for each of the catalog's */
    harness *harnesses;
    _Atomic size_t done;
    size_t total;
} checking;

static int nothing_matches(void) {
    return cli_error("no kernel matches --filter; quantkern list names them");
}

static void plan_checks(checking *work) {
    const verify_request *request = work->request;
    for (size_t k = 0; k < catalog_size; k++) {
        kernel_checks *planned = &work->kernels[k];
        for (size_t i = 0; i < request->table_count; i++) {
            const qnt_kernels *table = request->tables[i],
                              *before = planned->count ? planned->checks[planned->count - 1].kernels : NULL;
            const bool same_code = before && before->tier == catalog_code_tier(&catalog[k], table->tier);
            if (!same_code && verify_wants(request, &catalog[k], table->tier))
                planned->checks[planned->count++].kernels = table;
        }
        work->total += planned->count;
    }
}

static void check_one_kernel(void *context, size_t k, size_t worker) {
    checking *work = context;
    kernel_checks *planned = &work->kernels[k];
    if (planned->count == 0)
        return;
    progress_show(work->done, work->total, catalog[k].name);
    harness_check_kernel(&work->harnesses[worker], &catalog[k], work->request->seed, planned->checks,
                         planned->count);
    work->done += planned->count;
}

static bool run_checks(checking *work, failure *why) {
    qnt_threads threads = pool_start(qnt_min_size(pool_cpu_count(), catalog_size));
    work->harnesses = calloc(threads.workers, sizeof *work->harnesses);
    bool ready = work->harnesses || failed_memory(why);
    for (size_t worker = 0; work->harnesses && ready && worker < threads.workers; worker++)
        ready = harness_start(&work->harnesses[worker], why);
    if (ready)
        threads.parallel_for(threads.context, catalog_size, check_one_kernel, work);
    for (size_t worker = 0; work->harnesses && worker < threads.workers; worker++)
        harness_stop(&work->harnesses[worker]);
    free(work->harnesses);
    pool_stop(&threads);
    progress_clear();
    return ready;
}

static json_t *report_check(const verify_request *request, const catalog_kernel *kernel,
                            const harness_check *check) {
    const qnt_kernels *table = check->kernels;
    json_t *entry =
        json_pack("{sssssssbsb}", "family", kernel->family, "kernel", kernel->name, "tier",
                  qnt_tier_name(table->tier), "emulated", table->emulated, "passed", check->passed);
    json_object_set_new(entry, "digest", check->digest.hex[0] ? json_string(check->digest.hex) : json_null());
    if (!check->passed) {
        char what[128], replay[256];
        snprintf(what, sizeof what, "%s on %s", kernel->name, table_label(table).text);
        snprintf(replay, sizeof replay, "quantkern verify --filter %s --isa %s%s --seed %" PRIu64,
                 kernel->name, qnt_tier_name(table->tier), table->emulated ? " --emulated" : "",
                 request->seed);
        verify_print_failure(request, what, &check->why);
        if (!request->json)
            printf("  replay: %s\n", replay);
        json_object_set_new(entry, "problem", json_text(check->why.message));
        json_object_set_new(entry, "replay", json_string(replay));
    }
    return entry;
}

static int print_tiers(const verify_request *request, const verify_outcome by_tier[QNT_TIER_COUNT]) {
    text_table table = table_start("llrr");
    table_headings(&table, "tier|run|kernels passed|failed");
    for (size_t i = 0; i < request->table_count; i++) {
        const qnt_kernels *kernels = request->tables[i];
        const verify_outcome outcome = by_tier[kernels->tier];
        if (outcome.passed + outcome.failed > 0) {
            table_cell(&table, "%s", qnt_tier_name(kernels->tier));
            table_cell(&table, "%s", kernels->emulated ? "emulated" : "native");
            table_cell(&table, "%zu", outcome.passed);
            table_cell(&table, "%zu", outcome.failed);
        }
    }
    return table_print(&table);
}

static int report_checks(const checking *work) {
    const verify_request *request = work->request;
    verify_outcome all = {0}, by_tier[QNT_TIER_COUNT] = {{0}};
    json_t *entries = json_array();
    for (size_t k = 0; k < catalog_size; k++) {
        for (size_t i = 0; i < work->kernels[k].count; i++) {
            const harness_check *check = &work->kernels[k].checks[i];
            json_array_append_new(entries, report_check(request, &catalog[k], check));
            ++*(check->passed ? &all.passed : &all.failed);
            ++*(check->passed ? &by_tier[check->kernels->tier].passed
                              : &by_tier[check->kernels->tier].failed);
        }
    }
    const int printed = request->json ? CLI_OK : print_tiers(request, by_tier);
    const int status = verify_finish(request, all, json_pack("{so}", "checks", entries));
    return printed == CLI_OK ? status : printed;
}

int verify_kernels(const verify_request *request) {
    checking work = {.request = request, .kernels = calloc(catalog_size, sizeof *work.kernels)};
    if (!work.kernels)
        return cli_error("out of memory");
    plan_checks(&work);
    failure why;
    const int status = work.total == 0           ? nothing_matches()
                       : run_checks(&work, &why) ? report_checks(&work)
                                                 : cli_fail(&why);
    free(work.kernels);
    return status;
}

int verify_print_digests(const verify_request *request) {
    const qnt_kernels *kernels = request->tables[0];
    harness h;
    failure why;
    if (!harness_start(&h, &why))
        return cli_fail(&why);
    json_t *digests = json_object();
    for (const catalog_kernel *kernel = catalog; kernel < catalog + catalog_size; kernel++) {
        if (!verify_wants(request, kernel, kernels->tier))
            continue;
        trial t;
        const digest_text digest = catalog_digest(kernel, kernels, &h.for_candidate, &t);
        json_object_set_new(digests, kernel->name, json_string(digest.hex));
        if (!request->json)
            printf("{\"%s\", \"%s\"},\n", kernel->name, digest.hex);
    }
    harness_stop(&h);
    const int status = json_object_size(digests) == 0 ? nothing_matches()
                       : request->json                ? cli_print_json(json_pack("{sO}", "digests", digests))
                                                      : CLI_OK;
    json_decref(digests);
    return status;
}
