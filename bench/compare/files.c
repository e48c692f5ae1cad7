#include "bench/compare/files.h"

#include <stdlib.h>
#include <string.h>

#include "bench/compare/paired.h"
#include "bench/compare/stored.h"
#include "formats/results/results.h"

static bool is_library(const input_file *file) {
    return file->size >= 4 &&
           (memcmp(file->bytes, "\177ELF", 4) == 0 || memcmp(file->bytes, "\xCF\xFA\xED\xFE", 4) == 0);
}

static bool compare_libraries(const compare_request *request, const input_file *files, comparison *result,
                              failure *why) {
    paired_request paired = {{request->paths[0], &files[0]},
                             {request->paths[1], &files[1]},
                             .quick = request->wanted.quick,
                             .all_tiers = !request->wanted.tier};
    bench_workload *workloads = NULL;
    const bench_purpose purpose = request->wanted.awkward ? BENCH_FOR_AWKWARD : BENCH_FOR_PAIRING;
    if (!select_workloads(&request->wanted, purpose, &workloads, &paired.count, why))
        return false;
    paired.workloads = workloads;
    const bool ok = compare_paired(&paired, result, why);
    free(workloads);
    return ok;
}

static json_t *parse_results(const compare_request *request, const char *path, const input_file *file,
                             failure *why) {
    json_t *results = results_parse(file->bytes, file->size, why);
    if (!results)
        failed_in(why, "%s", path);
    const json_t *warnings = json_object_get(results_context(results), "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        request->warn("%s: %s", path, json_string_value(json_array_get(warnings, i)));
    return results;
}

static bool compare_results(const compare_request *request, const input_file *files, comparison *result,
                            failure *why) {
    const workload_request *wanted = &request->wanted;
    if (wanted->quick || wanted->awkward)
        return failed(why, "%s is for libraries: results files have been timed already",
                      wanted->quick ? "--quick" : "--awkward");
    const bench_selection selection = {
        .filters = wanted->filters.items, .filter_count = wanted->filters.count, .tier = wanted->tier};
    json_t *old = parse_results(request, request->paths[0], &files[0], why);
    json_t *new = old ? parse_results(request, request->paths[1], &files[1], why) : NULL;
    const bool ok = new &&compare_stored(old, new, &selection, result, why);
    json_decref(old);
    json_decref(new);
    return ok;
}

static bool compare_opened(const compare_request *request, input_file *files, comparison *result,
                           failure *why) {
    if (!input_open(&files[0], request->paths[0], why) || !input_open(&files[1], request->paths[1], why))
        return false;
    const bool libraries = is_library(&files[0]);
    if (libraries != is_library(&files[1]))
        return failed(why, "%s is a library and %s is not: give two libraries, or two results files",
                      request->paths[!libraries], request->paths[libraries]);
    return libraries ? compare_libraries(request, files, result, why)
                     : compare_results(request, files, result, why);
}

bool compare_files(const compare_request *request, comparison *result, failure *why) {
    input_file files[2] = {{0}};
    const bool ok = compare_opened(request, files, result, why);
    input_close(&files[0]);
    input_close(&files[1]);
    return ok;
}
