#include <string.h>

#include "bench/libraries/own_cases.h"
#include "bench/timing/run.h"
#include "cli/bench/own_speeds.h"
#include "cli/bench/tables.h"
#include "cli/common/options.h"
#include "formats/results/results.h"
#include "support/overwrite.h"
#include "support/text.h"

static void warn(const json_t *context) {
    const json_t *warnings = json_object_get(context, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        cli_warn("%s", json_string_value(json_array_get(warnings, i)));
}

static int measure(bench_run *run, bool json) {
    failure why;
    if (!bench_run_prepare(run, &why))
        return cli_fail(&why);
    if (!json)
        print_machine(results_context(run->results));
    warn(results_context(run->results));
    const bool all_right = bench_run_time(run);
    if (!json_array_size(results_rows(run->results)))
        return all_right ? cli_error("no case that matches %s", run->request->peers_only    ? "has a peer"
                                                                : run->request->threads > 1 ? "takes threads"
                                                                                            : "applies")
                         : CLI_CHECK_FAILED;
    /* Saving comes first, so that a closed pipe does not cost the run. */
    const bool saved = all_right && bench_run_save(run, &why);
    if (json && !results_print(stdout, run->results))
        return cli_error("out of memory");
    if (!json && (run->request->library ? print_own_speeds : print_speeds)(run->results) != CLI_OK)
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

static int serve(const bench_request *request, bool list, bool force, bool json) {
    bench_run run = {.request = request};
    failure why;
    if (list &&
        (request->output || request->history || request->input || request->peers || request->peers_only))
        return cli_usage_error(&bench_command,
                               "--list times nothing, so it takes no -o, --history, --input or --peers");
    if (request->threads > 1 && (request->peers || request->peers_only))
        return cli_usage_error(&bench_command, "peers run on one thread, so they cannot go with --threads");
    if (request->output && strcmp(request->output, "-") == 0)
        return cli_usage_error(&bench_command, "-o needs a file's name; --json prints the results");
    if (request->library &&
        (request->peers || request->peers_only || request->history || request->threads > 1))
        return cli_usage_error(&bench_command,
                               "--peers, --history and --threads are for quantkern's cases, not a library's");
    const char *const inputs[] = {request->input, request->library};
    if (!force && !outputs_spare_inputs(&request->output, 1, inputs, 2, &why))
        return cli_fail(&why);
    const bench_purpose purpose = request->wanted.awkward ? BENCH_FOR_AWKWARD : BENCH_FOR_TIMING;
    bench_library library = {.path = request->library};
    const bool selected =
        library.path ? load_own_workloads(&library, &request->wanted, &run.workloads, &run.count, &why)
                     : select_workloads(&request->wanted, purpose, &run.workloads, &run.count, &why);
    const int status = !selected ? cli_fail(&why) : list ? list_rows(&run, json) : measure(&run, json);
    bench_run_free(&run);
    library_close(&library);
    return status;
}

static int run_bench(int argc, char **argv) {
    bench_request request = {.warn = cli_warn, .fail = cli_fail};
    bool list = false, force = false;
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
        {"--list", NULL, "print the rows' names, and time nothing", parse_flag, &list},
        {"-o, --output", "FILE", "write the results as JSON", parse_text, &request.output},
        {"--force", NULL, "let -o replace LIBRARY or the file of --input", parse_flag, &force},
        {"--history", "FOLDER",
         "also keep them as FOLDER/machine/commit-time.json, for scripts/report to chart", parse_text,
         &request.history},
        {0},
    };
    cli_arguments arguments;
    const bool parsed = cli_parse(&bench_command, options, argc, argv, &arguments);
    request.library = parsed && arguments.operand_count ? arguments.operands[0] : NULL;
    const int status = parsed ? serve(&request, list, force, arguments.json) : arguments.exit_status;
    string_list_free(&request.wanted.filters);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Time every kernel on every tier that this CPU runs.",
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
