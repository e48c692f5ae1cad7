#include <string.h>

#include "bench/libraries/own_cases.h"
#include "bench/score/score.h"
#include "bench/timing/run.h"
#include "cli/bench/card.h"
#include "cli/bench/own_speeds.h"
#include "cli/bench/score.h"
#include "cli/bench/tables.h"
#include "cli/common/options.h"
#include "formats/results/results.h"
#include "support/overwrite.h"
#include "support/text.h"

/* The options that only the command reads. */
typedef struct command_flags {
    bool list, force, json, score, verbose;
} command_flags;

static void warn_from(size_t first, const json_t *warnings) {
    for (size_t i = first; i < json_array_size(warnings); i++)
        cli_warn("%s", json_string_value(json_array_get(warnings, i)));
}

static bool add_card(bench_run *run, failure *why) {
    json_t *card =
        status_ok(qnt_set_isa(run->request->wanted.tier), why) ? measure_card(SCORE_SECONDS, why) : NULL;
    return card && (json_object_set_new(run->results, "score", card) == 0 || failed_memory(why));
}

static int refuse_no_rows(const bench_request *request) {
    return cli_error("no case that matches %s", request->peers_only    ? "has a peer"
                                                : request->threads > 1 ? "takes threads"
                                                                       : "applies");
}

static int show(const bench_run *run, command_flags flags) {
    const json_t *results = run->results;
    if (flags.json)
        return results_print(stdout, results) ? CLI_OK : cli_error("out of memory");
    if (!flags.score)
        return run->request->library ? print_own_speeds(results) : print_speeds(results);
    if (flags.verbose && (print_speeds(results) != CLI_OK || putchar('\n') == EOF))
        return CLI_ERROR;
    return print_card(results_card(results));
}

static int measure(bench_run *run, command_flags flags) {
    failure why;
    if (!bench_run_prepare(run, &why))
        return cli_fail(&why);
    if (!flags.json && (!flags.score || flags.verbose))
        print_machine(results_context(run->results));
    const json_t *warnings = json_object_get(results_context(run->results), "warnings");
    const size_t known_before = json_array_size(warnings);
    warn_from(0, warnings);
    if (flags.score && !add_card(run, &why))
        return cli_fail(&why);
    const bool verified =
        !flags.score || json_is_true(json_object_get(results_card(run->results), "verified"));
    const bool all_right = bench_run_time(run) && verified;
    if (!json_array_size(results_rows(run->results)))
        return all_right ? refuse_no_rows(run->request) : CLI_CHECK_FAILED;
    /* Saving comes first, so that a closed pipe does not cost the run. */
    const bool saved = all_right && bench_run_save(run, &why);
    warn_from(known_before, warnings);
    if (show(run, flags) != CLI_OK)
        return CLI_ERROR;
    return !all_right ? CLI_CHECK_FAILED : saved ? CLI_OK : cli_fail(&why);
}

static int list_rows(const bench_run *run, bool json) {
    json_t *names = json_array();
    for (const bench_workload *workload = run->workloads; workload < run->workloads + run->count;
         workload++) {
        for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
            char name[BENCH_NAME_SIZE];
            bench_row_name(workload, qnt_tier_name(tier), name);
            if (workload->tiers >> tier & 1)
                json_array_append_new(names, json_string(name));
        }
    }
    if (json)
        return cli_print_json(names);
    for (size_t i = 0; i < json_array_size(names); i++) {
        text_print(stdout, json_string_value(json_array_get(names, i)));
        putchar('\n');
    }
    json_decref(names);
    return CLI_OK;
}

static int serve(const bench_request *request, command_flags flags) {
    bench_run run = {.request = request};
    failure why;
    if (flags.list && (flags.score || request->output || request->history || request->input ||
                       request->peers || request->peers_only))
        return cli_usage_error(
            &bench_command,
            "--list times nothing, so it takes no -o, --history, --input, --peers or --score");
    if (flags.verbose && !flags.score)
        return cli_usage_error(&bench_command, "--verbose goes with --score");
    if (request->threads > 1 && (request->peers || request->peers_only))
        return cli_usage_error(&bench_command, "peers run on one thread, so they cannot go with --threads");
    if (request->output && strcmp(request->output, "-") == 0)
        return cli_usage_error(&bench_command, "-o needs a file's name; --json prints the results");
    if (request->library &&
        (request->peers || request->peers_only || request->history || request->threads > 1 || flags.score))
        return cli_usage_error(
            &bench_command,
            "--peers, --history, --threads and --score are for quantkern's cases, not a library's");
    const char *const inputs[] = {request->input, request->library};
    if (!flags.force && !outputs_spare_inputs(&request->output, 1, inputs, 2, &why))
        return cli_fail(&why);
    const bench_purpose purpose = request->wanted.awkward ? BENCH_FOR_AWKWARD : BENCH_FOR_TIMING;
    bench_library library = {.path = request->library};
    const bool selected =
        library.path ? load_own_workloads(&library, &request->wanted, &run.workloads, &run.count, &why)
                     : select_workloads(&request->wanted, purpose, &run.workloads, &run.count, &why);
    const int status = !selected    ? cli_fail(&why)
                       : flags.list ? list_rows(&run, flags.json)
                                    : measure(&run, flags);
    bench_run_free(&run);
    library_close(&library);
    return status;
}

static int run_bench(int argc, char **argv) {
    bench_request request = {.warn = cli_warn, .fail = cli_fail};
    command_flags flags = {0};
    const cli_option options[] = {
        {"--filter", "GLOB", FILTER_HELP, parse_list, &request.wanted.filters},
        {"--isa", "TIER", "only this tier, with any peers held to its instructions", parse_text,
         &request.wanted.tier},
        {"--threads", "N", "lend N threads to each call, and skip the cases that take none (default 1)",
         parse_threads, &request.threads},
        {"--quick", NULL, "fewer repetitions, and the largest sizes only for the main kernels", parse_flag,
         &request.wanted.quick},
        {"--peers", NULL, "also time other libraries, and count their outputs that differ from exact",
         parse_flag, &request.peers},
        {"--peers-only", NULL, "the same, but skip the cases that no peer takes part in", parse_flag,
         &request.peers_only},
        {"--awkward", NULL,
         "time short and odd lengths, unaligned buffers, tiny channels, NaNs, ReLU data and subnormals "
         "instead",
         parse_flag, &request.wanted.awkward},
        {"--input", "FILE",
         "use the values of the largest floating-point tensor in an .npy, .npz or .safetensors file",
         parse_text, &request.input},
        {"--score", NULL,
         "add the card of 'quantkern score' to the results, and print it in place of the table", parse_flag,
         &flags.score},
        {"--verbose", NULL, "with --score, print the table too", parse_flag, &flags.verbose},
        {"--list", NULL, "print the rows' names, and time nothing", parse_flag, &flags.list},
        {"-o, --output", "FILE", "write the results as JSON", parse_text, &request.output},
        {"--force", NULL, "let -o replace LIBRARY or the file of --input", parse_flag, &flags.force},
        {"--history", "FOLDER",
         "also keep them as FOLDER/machine/commit-time.json, for scripts/report to chart", parse_text,
         &request.history},
        {0},
    };
    cli_arguments arguments;
    const bool parsed = cli_parse(&bench_command, options, argc, argv, &arguments);
    request.library = parsed && arguments.operand_count ? arguments.operands[0] : NULL;
    flags.json = arguments.json;
    const int status = parsed ? serve(&request, flags) : arguments.exit_status;
    string_list_free(&request.wanted.filters);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Time every kernel on every tier that this CPU runs",
    .synopsis = "[LIBRARY] [OPTION...]",
    .details =
        "Rows are named kernel/tier/size. A filter may give a size of your own: a length (1000, 48Ki),\n"
        "ROWSxOUTPUTSxINPUTS for gemm and linear, or KxK[sSTRIDE]-SIDE-CHANNELS[-OUTPUTS] for conv and\n"
        "depthwise. Each output is checked against scalar's before it is timed; if one differs, the exit\n"
        "status is 1 and no file is written.\n"
        "With a shared LIBRARY, the cases that it declares with <quantkern/cases.h> are timed instead.",
    .example = "quantkern bench --quick -o results.json\n"
               "quantkern bench --filter 'gemm/*/1x576x1536' --threads 2\n"
               "quantkern bench --peers --filter 'quantize_f32_i8/*/64Ki*'",
    .max_operands = 1,
    .run = run_bench,
};
