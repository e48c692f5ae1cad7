#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/files.h"
#include "cli/bench/tables.h"
#include "cli/bench/verdicts.h"
#include "cli/common/options.h"
#include "support/output.h"
#include "support/overwrite.h"

typedef struct report_request {
    bool json, markdown, verbose, force;
    const char *junit;
} report_request;

static bool has_evidence(const comparison *result) {
    bool any = false;
    for (const compared_row *row = result->rows; row < result->rows + result->count; row++)
        any |= has_ratio(row) || row_fails(result, row);
    return any;
}

/* Takes over `junit`, which may be NULL. */
static int report(const compare_request *request, comparison *result, const report_request *wanted,
                  output_file *junit) {
    failure why;
    const bool clean = comparison_passes(result), any = has_evidence(result), passed = clean && any;
    if (junit)
        write_verdict_junit(output_stream(junit), result);
    const bool saved = !junit || output_commit(junit, &why);
    const int status = wanted->json       ? print_verdict_json(result, passed)
                       : wanted->markdown ? print_verdict_markdown(result, passed)
                                          : print_verdict_table(result, passed, wanted->verbose);
    if (!saved)
        return cli_fail(&why);
    if (!any)
        return cli_error("nothing was compared: no case is in both %s and %s", request->paths[0],
                         request->paths[1]);
    return status != CLI_OK || passed ? status : CLI_CHECK_FAILED;
}

static int serve(const compare_request *request, comparison *result, const report_request *wanted) {
    if (wanted->json && wanted->markdown)
        return cli_usage_error(&compare_command, "give --json or --markdown, not both");
    if (wanted->junit && strcmp(wanted->junit, "-") == 0)
        return cli_usage_error(&compare_command, "--junit needs a file's name");
    failure why;
    if (!wanted->force && !outputs_spare_inputs(&wanted->junit, 1, request->paths, 2, &why))
        return cli_fail(&why);
    output_file *junit = wanted->junit ? output_open(wanted->junit, &why) : NULL;
    if (wanted->junit && !junit)
        return cli_fail(&why);
    if (compare_files(request, result, &why) &&
        (result->count || failed(&why, "nothing was compared: no case matches")))
        return report(request, result, wanted, junit);
    output_discard(junit);
    return cli_fail(&why);
}

static bool parse_percent(const char *text, void *target, failure *why) {
    char *end = NULL;
    const double percent = *(double *)target = strtod(text, &end);
    return (percent > 0 && percent <= 1e6 && (!*end || strcmp(end, "%") == 0)) ||
           failed(why, "expected a percentage above 0");
}

static int run_compare(int argc, char **argv) {
    compare_request request = {.warn = cli_warn};
    comparison result = {0};
    double percent = 3;
    report_request wanted = {0};
    const cli_option options[] = {
        {"--filter", "GLOB", FILTER_HELP, parse_list, &request.wanted.filters},
        {"--isa", "TIER", "only this tier", parse_text, &request.wanted.tier},
        {"--threshold", "PERCENT", "the smallest change that counts (default 3)", parse_percent, &percent},
        {"--quick", NULL, "libraries: fewer processes, and each case's two smallest sizes", parse_flag,
         &request.wanted.quick},
        {"--awkward", NULL, "libraries: the cases of 'quantkern bench --awkward' instead", parse_flag,
         &request.wanted.awkward},
        {"--strict", NULL, "also fail if a case is inconclusive, or can have no verdict", parse_flag,
         &result.rules.strict},
        {"--allow-changed", "GLOB", "cases whose output bits are meant to change; can be repeated",
         parse_list, &result.rules.allow_changed},
        {"--allow-lost", "GLOB", "cases that NEW is meant to lack; can be repeated", parse_list,
         &result.rules.allow_lost},
        {"--verbose", NULL, "list every case, with its interval", parse_flag, &wanted.verbose},
        {"--markdown", NULL, "print Markdown, for a pull request", parse_flag, &wanted.markdown},
        {"--junit", "FILE", "also write JUnit XML, with a test for each case", parse_text, &wanted.junit},
        {"--force", NULL, "let --junit replace OLD or NEW", parse_flag, &wanted.force},
        {0},
    };
    cli_arguments arguments;
    if (cli_parse(&compare_command, options, argc, argv, &arguments)) {
        result.threshold = log1p(percent / 100);
        memcpy(request.paths, arguments.operands, sizeof request.paths);
        wanted.json = arguments.json;
        arguments.exit_status = serve(&request, &result, &wanted);
    }
    free(result.rows);
    string_list_free(&request.wanted.filters);
    string_list_free(&result.rules.allow_changed);
    string_list_free(&result.rules.allow_lost);
    return arguments.exit_status;
}

const cli_command compare_command = {
    .name = "compare",
    .summary = "Find slowdowns and changed bits between two builds, or two results files",
    .synopsis = "OLD NEW [OPTION...]",
    .details =
        "OLD and NEW are two shared libraries, which are run in turns, or two files from\n"
        "'quantkern bench -o'. A library is a build of libquantkern, or one of your own that declares\n"
        "its cases with <quantkern/cases.h>. A time ratio above 1 means that NEW is slower.\n"
        "Exit status: 1 if a case is slower, broken, lost or gives other bits; 2 if nothing could be "
        "compared.",
    .example = "quantkern compare old/libquantkern.so build/libquantkern.so --quick --filter quantize\n"
               "quantkern compare old/libmine.so new/libmine.so --threshold 1 --junit report.xml\n"
               "quantkern compare last-week.json today.json",
    .min_operands = 2,
    .max_operands = 2,
    .run = run_compare,
};
