#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/paired.h"
#include "bench/compare/stored.h"
#include "cli/bench/selection.h"
#include "cli/bench/verdicts.h"
#include "cli/common/options.h"
#include "formats/results/results.h"

extern const cli_command compare_command;

typedef struct compare_request {
    const char *paths[2];
    workload_request wanted;
    string_list allowed;
    double percent;
    bool strict, markdown, json;
} compare_request;

static bool is_library(const input_file *file) {
    return file->size >= 4 &&
           (memcmp(file->bytes, "\177ELF", 4) == 0 || memcmp(file->bytes, "\xCF\xFA\xED\xFE", 4) == 0);
}

static bool compare_libraries(const compare_request *request, const input_file *files, comparison *result,
                              failure *why) {
    paired_request paired = {
        {request->paths[0], &files[0]}, {request->paths[1], &files[1]}, .quick = request->wanted.quick};
    bench_workload *workloads = NULL;
    const bench_purpose purpose = request->wanted.awkward ? BENCH_FOR_AWKWARD : BENCH_FOR_PAIRING;
    if (!select_workloads(&request->wanted, purpose, &workloads, &paired.count, why))
        return false;
    paired.workloads = workloads;
    const bool ok = compare_paired(&paired, result, why);
    free(workloads);
    return ok;
}

static json_t *parse_results(const char *path, const input_file *file, failure *why) {
    json_t *results = results_parse(file->bytes, file->size, why);
    if (!results)
        failed_in(why, "%s", path);
    const json_t *warnings = json_object_get(results_context(results), "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        cli_warn("%s: %s", path, json_string_value(json_array_get(warnings, i)));
    return results;
}

static bool compare_results(const compare_request *request, const input_file *files, comparison *result,
                            failure *why) {
    const workload_request *wanted = &request->wanted;
    const bench_selection selection = {
        .filters = wanted->filters.items, .filter_count = wanted->filters.count, .tier = wanted->tier};
    json_t *old = parse_results(request->paths[0], &files[0], why);
    json_t *new = old ? parse_results(request->paths[1], &files[1], why) : NULL;
    const bool ok = new &&compare_stored(old, new, &selection, result, why);
    json_decref(old);
    json_decref(new);
    return ok;
}

static bool compare_files(const compare_request *request, input_file *files, comparison *result,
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

static bool fails(const compare_request *request, const compared_row *row) {
    return row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_BROKEN ||
           (row->bits_changed && !row->change_allowed) ||
           (request->strict && (row->verdict == VERDICT_INCONCLUSIVE || row->verdict == VERDICT_NONE));
}

static int conclude(const compare_request *request, comparison *result) {
    bool passed = true, any = false;
    for (compared_row *row = result->rows; row < result->rows + result->count; row++) {
        row->change_allowed =
            row->bits_changed &&
            bench_name_matches(request->allowed.items, request->allowed.count, row->family, row->name);
        passed &= !fails(request, row);
        any |= has_ratio(row) || row->verdict == VERDICT_BROKEN;
    }
    if (!result->count)
        return cli_error("nothing was compared: no case matches");
    const int status = request->json       ? print_verdict_json(result, passed && any)
                       : request->markdown ? print_verdict_markdown(result)
                                           : print_verdict_table(result);
    if (!any)
        return cli_error("nothing was compared: no case is in both %s and %s", request->paths[0],
                         request->paths[1]);
    return status != CLI_OK || passed ? status : CLI_CHECK_FAILED;
}

static int serve(const compare_request *request) {
    if (request->json && request->markdown)
        return cli_usage_error(&compare_command, "give --json or --markdown, not both");
    input_file files[2] = {{0}};
    comparison result = {.threshold = log1p(request->percent / 100)};
    failure why;
    const int status =
        compare_files(request, files, &result, &why) ? conclude(request, &result) : cli_fail(&why);
    free(result.rows);
    input_close(&files[0]);
    input_close(&files[1]);
    return status;
}

static bool parse_percent(const char *text, void *target, failure *why) {
    char *end = NULL;
    const double percent = *(double *)target = strtod(text, &end);
    return (percent > 0 && percent <= 1e6 && (!*end || strcmp(end, "%") == 0)) ||
           failed(why, "expected a percentage above 0");
}

static int run_compare(int argc, char **argv) {
    compare_request request = {.percent = 3};
    const cli_option options[] = {
        {"--filter", "GLOB", FILTER_HELP, parse_list, &request.wanted.filters},
        {"--isa", "TIER", "only this tier", parse_text, &request.wanted.tier},
        {"--threshold", "PERCENT", "the smallest change that counts (default 3)", parse_percent,
         &request.percent},
        {"--quick", NULL, "libraries: fewer processes, and each case's two smallest sizes", parse_flag,
         &request.wanted.quick},
        {"--awkward", NULL, "libraries: the cases of 'quantkern bench --awkward' instead", parse_flag,
         &request.wanted.awkward},
        {"--strict", NULL, "also fail if a case is inconclusive, or can have no verdict", parse_flag,
         &request.strict},
        {"--allow-changed", "GLOB", "cases whose output bits are meant to change; can be repeated",
         parse_list, &request.allowed},
        {"--markdown", NULL, "print Markdown, for a pull request", parse_flag, &request.markdown},
        {0},
    };
    cli_arguments arguments;
    if (cli_parse(&compare_command, options, argc, argv, &arguments)) {
        request.json = arguments.json;
        memcpy(request.paths, arguments.operands, sizeof request.paths);
        arguments.exit_status = serve(&request);
    }
    string_list_free(&request.wanted.filters);
    string_list_free(&request.allowed);
    return arguments.exit_status;
}

const cli_command compare_command = {
    .name = "compare",
    .summary = "Find slowdowns and changed bits between two builds, or two results files.",
    .synopsis = "OLD NEW [OPTION...]",
    .details =
        "OLD and NEW are both builds of libquantkern.so, which are run in turns, or both files from\n"
        "'quantkern bench -o'. A time ratio above 1 means that NEW is slower.\n"
        "Exit status: 1 if a case is slower, broken or gives other bits; 2 if nothing could be compared.",
    .example = "quantkern compare old/libquantkern.so build/libquantkern.so --quick --filter quantize\n"
               "quantkern compare last-week.json today.json",
    .min_operands = 2,
    .max_operands = 2,
    .run = run_compare,
};
