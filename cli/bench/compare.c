#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/compare/files.h"
#include "cli/bench/tables.h"
#include "cli/bench/verdicts.h"
#include "cli/common/options.h"

static int serve(const compare_request *request, comparison *result, bool json, bool markdown) {
    if (json && markdown)
        return cli_usage_error(&compare_command, "give --json or --markdown, not both");
    failure why;
    if (!compare_files(request, result, &why))
        return cli_fail(&why);
    const bool passed = comparison_passes(result);
    bool any = false;
    for (const compared_row *row = result->rows; row < result->rows + result->count; row++)
        any |=
            has_ratio(row) || row->verdict == VERDICT_BROKEN || (is_lost(result, row) && !row->loss_allowed);
    if (!result->count)
        return cli_error("nothing was compared: no case matches");
    const int status = json       ? print_verdict_json(result, passed && any)
                       : markdown ? print_verdict_markdown(result)
                                  : print_verdict_table(result);
    if (!any)
        return cli_error("nothing was compared: no case is in both %s and %s", request->paths[0],
                         request->paths[1]);
    return status != CLI_OK || passed ? status : CLI_CHECK_FAILED;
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
    bool markdown = false;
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
        {"--markdown", NULL, "print Markdown, for a pull request", parse_flag, &markdown},
        {0},
    };
    cli_arguments arguments;
    if (cli_parse(&compare_command, options, argc, argv, &arguments)) {
        result.threshold = log1p(percent / 100);
        memcpy(request.paths, arguments.operands, sizeof request.paths);
        arguments.exit_status = serve(&request, &result, arguments.json, markdown);
    }
    free(result.rows);
    string_list_free(&request.wanted.filters);
    string_list_free(&result.rules.allow_changed);
    string_list_free(&result.rules.allow_lost);
    return arguments.exit_status;
}

const cli_command compare_command = {
    .name = "compare",
    .summary = "Find slowdowns and changed bits between two builds, or two results files.",
    .synopsis = "OLD NEW [OPTION...]",
    .details = "OLD and NEW are both builds of libquantkern.so, which are run in turns, or both files from\n"
               "'quantkern bench -o'. A time ratio above 1 means that NEW is slower.\n"
               "Exit status: 1 if a case is slower, broken, lost or gives other bits; 2 if nothing could be "
               "compared.",
    .example = "quantkern compare old/libquantkern.so build/libquantkern.so --quick --filter quantize\n"
               "quantkern compare last-week.json today.json",
    .min_operands = 2,
    .max_operands = 2,
    .run = run_compare,
};
