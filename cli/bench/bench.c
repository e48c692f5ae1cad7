#include <stdlib.h>
#include <string.h>

#include "bench/machine/machine.h"
#include "bench/timing/race.h"
#include "cli/bench/input.h"
#include "cli/bench/selection.h"
#include "cli/bench/tables.h"
#include "cli/common/options.h"
#include "formats/results/history.h"
#include "formats/results/results.h"
#include "support/progress.h"

extern const cli_command bench_command;

typedef struct bench_request {
    workload_request wanted;
    bool peers, peers_only, list, json;
    const char *input, *output, *history;
} bench_request;

typedef struct bench_run {
    const bench_request *request;
    bench_workload *workloads;
    size_t count;
    qnt_tier peers_tier;
    peer_set peers;
    float *given;
    bench_values values;
    bench_buffers buffers;
    output_file *outputs[2];
    size_t output_count;
    json_t *results;
} bench_run;

static qnt_tier best_of(qnt_tier_set tiers) { return (qnt_tier)(31 - __builtin_clz(tiers)); }

static qnt_tier base_of(qnt_tier tier) {
    return tier == QNT_TIER_avx512vnni || tier == QNT_TIER_neondot ? tier - 1 : tier;
}

/* Peers get the instructions of the best tier that is timed, and all of them if that is this CPU's best. */
static bool start_peers(bench_run *run, failure *why) {
    qnt_tier_set timed = 0;
    for (size_t i = 0; i < run->count; i++)
        timed |= run->workloads[i].tiers;
    const qnt_tier ours = best_of(timed), best = best_of(qnt_detect_tiers());
    const bool unlimited = ours == best || (ours == base_of(best) && !run->request->wanted.tier);
    run->peers_tier = ours;
    if (!peers_load(&run->peers, unlimited ? NULL : qnt_tier_name(ours), why))
        return false;
    if (!run->peers.count)
        cli_warn("no peer module was found: install a peer (Debian: libxnnpack-dev, libpthreadpool-dev and "
                 "libcpuinfo-dev), build again and run from the build folder");
    json_t *versions = json_object();
    for (size_t i = 0; i < run->peers.count; i++) {
        const char *library = run->peers.modules[i]->library;
        if (run->peers.versions[i])
            json_object_set_new(versions, library, json_text(run->peers.versions[i]));
        else if (i == 0 || strcmp(library, run->peers.modules[i - 1]->library) != 0)
            cli_warn("%s is left out: it cannot be started on the tier %s", library, qnt_tier_name(ours));
    }
    return json_object_set_new(results_context(run->results), "peers", versions) == 0 || failed_memory(why);
}

static bool add_output(bench_run *run, output_file *output) {
    run->outputs[run->output_count] = output;
    run->output_count += output != NULL;
    return output != NULL;
}

static bool prepare(bench_run *run, failure *why) {
    const bench_request *request = run->request;
    run->results = json_pack("{so s[]}", "context", machine_context(), "benchmarks");
    json_t *context = results_context(run->results);
    if (json_object_set_new(context, "quick", json_boolean(request->wanted.quick)) != 0 ||
        !bench_buffers_open(&run->buffers, &run->values, 0))
        return failed_memory(why);
    if ((request->output && !add_output(run, output_open(request->output, why))) ||
        (request->history && !add_output(run, history_open(request->history, context, why))))
        return false;
    if (request->input && !(run->given = load_input_values(request->input, &run->values, context, why)))
        return false;
    return !(request->peers || request->peers_only) || start_peers(run, why);
}

static void warn(const json_t *context) {
    const json_t *warnings = json_object_get(context, "warnings");
    for (size_t i = 0; i < json_array_size(warnings); i++)
        cli_warn("%s", json_string_value(json_array_get(warnings, i)));
}

/* A case with a wrong output gets no rows, and does not stop the others. */
static bool time_workloads(bench_run *run) {
    static const peer_set no_peers;
    const workload_request *wanted = &run->request->wanted;
    bool all_right = true;
    for (size_t i = 0; i < run->count; i++) {
        const bench_workload *workload = &run->workloads[i];
        /* Peers run on one thread, and are held to one tier. */
        const bool fair = !(workload->source->flags & BENCH_ALL_CORES) &&
                          base_of(best_of(workload->tiers)) == base_of(run->peers_tier);
        const race_rules rules = {.buffers = &run->buffers,
                                  .peers = fair ? &run->peers : &no_peers,
                                  .peers_only = run->request->peers_only,
                                  .quick = wanted->quick,
                                  .with_limit = !wanted->awkward};
        char name[BENCH_NAME_SIZE];
        bench_row_name(workload, "*", name);
        progress_show(i, run->count, name);
        failure why;
        if (!race_run(&rules, workload, results_rows(run->results), &why)) {
            cli_fail(&why);
            all_right = false;
        }
    }
    progress_clear();
    return all_right;
}

static bool save(bench_run *run, failure *why) {
    const size_t count = run->output_count;
    for (size_t i = 0; i < count; i++) {
        if (!results_print(output_stream(run->outputs[i]), run->results))
            return failed_memory(why);
    }
    run->output_count = 0;
    return output_commit_all(run->outputs, count, why);
}

static int measure(bench_run *run) {
    failure why;
    if (!prepare(run, &why))
        return cli_fail(&why);
    if (!run->request->json)
        print_machine(results_context(run->results));
    warn(results_context(run->results));
    const bool all_right = time_workloads(run);
    if (!json_array_size(results_rows(run->results)))
        return all_right ? cli_error("no case that matches applies, or has a peer") : CLI_CHECK_FAILED;
    /* Saving comes first, so that a closed pipe does not cost the run. */
    const bool saved = all_right && save(run, &why);
    if (run->request->json && !results_print(stdout, run->results))
        return cli_error("out of memory");
    if (!run->request->json && print_speeds(run->results) != CLI_OK)
        return CLI_ERROR;
    return !all_right ? CLI_CHECK_FAILED : saved ? CLI_OK : cli_fail(&why);
}

static int list_rows(const bench_run *run) {
    json_t *names = json_array();
    for (const bench_workload *workload = run->workloads; workload < run->workloads + run->count;
         workload++) {
        for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
            char name[BENCH_NAME_SIZE];
            bench_row_name(workload, qnt_tier_name(tier), name);
            if (workload->tiers >> tier & 1)
                run->request->json ? json_array_append_new(names, json_string(name)) : puts(name);
        }
    }
    if (run->request->json)
        return cli_print_json(names);
    json_decref(names);
    return CLI_OK;
}

static int serve(const bench_request *request) {
    bench_run run = {.request = request};
    failure why;
    const bench_purpose purpose = request->wanted.awkward ? BENCH_FOR_AWKWARD : BENCH_FOR_TIMING;
    const int status = !select_workloads(&request->wanted, purpose, &run.workloads, &run.count, &why)
                           ? cli_fail(&why)
                       : request->list ? list_rows(&run)
                                       : measure(&run);
    while (run.output_count)
        output_discard(run.outputs[--run.output_count]);
    json_decref(run.results);
    bench_buffers_close(&run.buffers);
    free(run.given);
    free(run.workloads);
    return status;
}

static int run_bench(int argc, char **argv) {
    bench_request request = {0};
    const cli_option options[] = {
        {"--filter", "GLOB", FILTER_HELP, parse_list, &request.wanted.filters},
        {"--isa", "TIER", "only this tier, with any peers held to its instructions", parse_text,
         &request.wanted.tier},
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
        {"--list", NULL, "print the rows' names, and time nothing", parse_flag, &request.list},
        {"-o, --output", "FILE", "write the results as JSON", parse_text, &request.output},
        {"--history", "FOLDER",
         "also keep them as FOLDER/machine/commit-time.json, for scripts/report to chart", parse_text,
         &request.history},
        {0},
    };
    cli_arguments arguments;
    const bool parsed = cli_parse(&bench_command, options, argc, argv, &arguments);
    request.json = arguments.json;
    const int status = parsed ? serve(&request) : arguments.exit_status;
    string_list_free(&request.wanted.filters);
    return status;
}

const cli_command bench_command = {
    .name = "bench",
    .summary = "Time every kernel on every tier that this CPU runs.",
    .synopsis = "[OPTION...]",
    .details =
        "Rows are named kernel/tier/size. Each output is checked against scalar's before it is timed;\n"
        "if one differs, the exit status is 1 and no file is written.",
    .example = "quantkern bench --quick -o results.json\n"
               "quantkern bench --peers --filter 'quantize_f32_i8/*/64Ki*'",
    .run = run_bench,
};
