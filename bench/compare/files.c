#include "bench/compare/files.h"

#include <stdlib.h>

#include "bench/compare/paired.h"
#include "bench/compare/stored.h"
#include "bench/libraries/own_cases.h"
#include "formats/results/results.h"

static bool inspect_both(const compare_request *request, bench_library *files, failure *why) {
    if (!library_inspect(&files[0], why) || !library_inspect(&files[1], why))
        return false;
    const bool own = files[0].facts->case_count;
    if (own != (files[1].facts->case_count > 0))
        return failed(why, "%s declares its own cases, and %s is a build of libquantkern", files[!own].path,
                      files[own].path);
    if (own && *files[1].facts->dependency)
        request->warn("%s needs %s. The two builds share such libraries, so code in them is not compared",
                      files[1].path, files[1].facts->dependency);
    return true;
}

static bool compare_libraries(const compare_request *request, bench_library *files, comparison *result,
                              failure *why) {
    if (!inspect_both(request, files, why))
        return false;
    const workload_request *wanted = &request->wanted;
    paired_request paired = {&files[0], &files[1], .quick = wanted->quick, .all_tiers = !wanted->tier};
    bench_workload *workloads = NULL;
    const bench_purpose purpose = wanted->awkward ? BENCH_FOR_AWKWARD : BENCH_FOR_PAIRING;
    const bool selected = files[0].facts->case_count
                              ? select_own_workloads(files, 2, NULL, wanted, &workloads, &paired.count, why)
                              : select_workloads(wanted, purpose, &workloads, &paired.count, why);
    paired.workloads = workloads;
    const bool ok = selected && compare_paired(&paired, result, why);
    free(workloads);
    return ok;
}

static json_t *parse_results(const compare_request *request, const bench_library *side, failure *why) {
    const char *path = side->path;
    json_t *results = results_parse(side->file.bytes, side->file.size, why);
    if (!results)
        failed_in(why, "%s", path);
    const json_t *warnings = json_object_get(results_context(results), "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        request->warn("%s: %s", path, json_string_value(json_array_get(warnings, i)));
    return results;
}

static bool compare_results(const compare_request *request, const bench_library *files, comparison *result,
                            failure *why) {
    const workload_request *wanted = &request->wanted;
    if (wanted->quick || wanted->awkward)
        return failed(why, "%s is for libraries: results files have been timed already",
                      wanted->quick ? "--quick" : "--awkward");
    const bench_selection selection = {
        .filters = wanted->filters.items, .filter_count = wanted->filters.count, .tier = wanted->tier};
    json_t *old = parse_results(request, &files[0], why);
    json_t *new = old ? parse_results(request, &files[1], why) : NULL;
    const bool ok = new &&compare_stored(old, new, &selection, result, why);
    json_decref(old);
    json_decref(new);
    return ok;
}

static bool compare_opened(const compare_request *request, bench_library *files, comparison *result,
                           failure *why) {
    if (!input_open(&files[0].file, files[0].path, why) || !input_open(&files[1].file, files[1].path, why))
        return false;
    const bool libraries = is_shared_library(&files[0].file);
    if (libraries != is_shared_library(&files[1].file))
        return failed(why, "%s is a library and %s is not: give two libraries, or two results files",
                      request->paths[!libraries], request->paths[libraries]);
    return libraries ? compare_libraries(request, files, result, why)
                     : compare_results(request, files, result, why);
}

bool compare_files(const compare_request *request, comparison *result, failure *why) {
    bench_library files[2] = {{.path = request->paths[0]}, {.path = request->paths[1]}};
    const bool ok = compare_opened(request, files, result, why);
    library_close(&files[0]);
    library_close(&files[1]);
    return ok;
}
