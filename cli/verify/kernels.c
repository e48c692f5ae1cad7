/* The default mode of `verify`: each kernel of each tier against scalar. */
#include <inttypes.h>
#include <stdlib.h>

#include "cli/common/table.h"
#include "cli/verify/verify.h"
#include "support/json.h"
#include "verify/checks.h"
#include "verify/tables.h"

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
    for (size_t i = 0; i < request->selection.table_count; i++) {
        const qnt_kernels *kernels = request->selection.tables[i];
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

static int report_checks(const verify_request *request, const kernel_checks *kernels) {
    verify_outcome all = {0}, by_tier[QNT_TIER_COUNT] = {{0}};
    json_t *entries = json_array();
    for (size_t k = 0; k < catalog_size; k++) {
        for (size_t i = 0; i < kernels[k].count; i++) {
            const harness_check *check = &kernels[k].checks[i];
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
    failure why;
    kernel_checks *kernels = check_kernels(&request->selection, request->seed, &why);
    const int status = kernels ? report_checks(request, kernels) : cli_fail(&why);
    free(kernels);
    return status;
}

int verify_print_digests(const verify_request *request) {
    const qnt_kernels *kernels = request->selection.tables[0];
    harness h;
    failure why;
    if (!harness_start(&h, &why))
        return cli_fail(&why);
    json_t *digests = json_object();
    for (const catalog_kernel *kernel = catalog; kernel < catalog + catalog_size; kernel++) {
        if (!verify_wants(&request->selection, kernel, kernels->tier))
            continue;
        trial t;
        const digest_text digest = catalog_digest(kernel, kernels, &h.for_candidate, &t);
        json_object_set_new(digests, kernel->name, json_string(digest.hex));
        if (!request->json)
            printf("{\"%s\", \"%s\"},\n", kernel->name, digest.hex);
    }
    harness_stop(&h);
    const int status = json_object_size(digests) == 0 ? cli_error(NO_KERNEL_MATCHES)
                       : request->json                ? cli_print_json(json_pack("{sO}", "digests", digests))
                                                      : CLI_OK;
    json_decref(digests);
    return status;
}
