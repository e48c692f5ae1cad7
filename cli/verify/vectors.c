/* `verify --vectors`: a file of known answers, through the public API on each tier. */
#include "cli/verify/verify.h"
#include "support/progress.h"
#include "verify/known_answers/run.h"
#include "verify/tables.h"

static const char *op_name(const json_t *fields) {
    const char *name = json_string_value(json_object_get(fields, "op"));
    return name ? name : "";
}

/* Adds the first failure, if any, to `failures`. */
static bool run_on_each_tier(const verify_request *request, const json_t *fields, size_t index,
                             json_t *failures) {
    for (size_t i = 0; i < request->selection.table_count; i++) {
        const qnt_kernels *kernels = request->selection.tables[i];
        failure why;
        qnt_use_kernels(kernels);
        if (!known_answer_holds(fields, &why)) {
            char what[256];
            snprintf(what, sizeof what, "case %zu (%.100s) on %s", index, op_name(fields),
                     table_label(kernels).text);
            verify_print_failure(request, what, &why);
            json_array_append_new(failures,
                                  json_pack("{sIsssssbso}", "case", (json_int_t)index, "op", op_name(fields),
                                            "tier", qnt_tier_name(kernels->tier), "emulated",
                                            kernels->emulated, "problem", json_text(why.message)));
            return false;
        }
    }
    return true;
}

static int run_cases(const verify_request *request, const char *path, const json_t *cases) {
    verify_outcome outcome = {0};
    json_t *failures = json_array(), *tiers = json_array();
    for (size_t index = 0; index < json_array_size(cases); index++) {
        const json_t *fields = json_array_get(cases, index);
        progress_show(index, json_array_size(cases), path);
        if (globs_allow(&request->selection.filters, op_name(fields)))
            ++*(run_on_each_tier(request, fields, index, failures) ? &outcome.passed : &outcome.failed);
    }
    for (size_t i = 0; i < request->selection.table_count; i++)
        json_array_append_new(tiers, json_string(qnt_tier_name(request->selection.tables[i]->tier)));
    json_t *report = json_pack("{soso}", "tiers", tiers, "failures", failures);
    if (outcome.passed + outcome.failed > 0)
        return verify_finish(request, outcome, report);
    json_decref(report);
    return cli_error("%s: no case's op matches --filter", path);
}

int verify_vectors(const verify_request *request, const char *path) {
    failure why;
    json_t *file = json_read_file(path, &why);
    if (!file)
        return cli_fail(&why);
    const json_t *cases = json_object_get(file, "cases");
    const int status = json_array_size(cases)
                           ? run_cases(request, path, cases)
                           : cli_error("%s: it has no list of \"cases\", or an empty one", path);
    json_decref(file);
    return status;
}
