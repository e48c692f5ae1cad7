#include "bench/timing/run.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/input.h"
#include "bench/libraries/own_cases.h"
#include "bench/machine/cores.h"
#include "bench/machine/machine.h"
#include "bench/timing/measurement.h"
#include "formats/results/history.h"
#include "formats/results/results.h"
#include "support/paths.h"
#include "support/progress.h"

static qnt_tier best_of(qnt_tier_set tiers) { return (qnt_tier)(31 - __builtin_clz(tiers)); }

/* Peers get the instructions of the best tier that is timed, and all of them if that is this CPU's best. */
static bool start_peers(bench_run *run, failure *why) {
    qnt_tier_set timed = 0;
    for (size_t i = 0; i < run->count; i++)
        timed |= run->workloads[i].tiers;
    const qnt_tier ours = best_of(timed), best = best_of(qnt_detect_tiers());
    const bool unlimited = ours == best || (qnt_tier_vocabulary(ours) == qnt_tier_vocabulary(best) &&
                                            !run->request->wanted.tier);
    run->peers_tier = ours;
    if (!peers_load(&run->peers, unlimited ? NULL : qnt_tier_name(ours), why))
        return false;
    if (!run->peers.count)
        run->request->warn("no peer module was found: scripts/run installs the peers and builds them; then "
                           "run from the build folder");
    json_t *versions = json_object();
    for (size_t i = 0; i < run->peers.count; i++) {
        const char *library = run->peers.modules[i]->library;
        if (run->peers.versions[i])
            json_object_set_new(versions, library, json_text(run->peers.versions[i]));
        else if (i == 0 || strcmp(library, run->peers.modules[i - 1]->library) != 0)
            run->request->warn("%s is left out: it cannot be started on the tier %s", library,
                               qnt_tier_name(ours));
    }
    return json_object_set_new(results_context(run->results), "peers", versions) == 0 || failed_memory(why);
}

static bool add_output(bench_run *run, output_file *output) {
    run->outputs[run->output_count] = output;
    run->output_count += output != NULL;
    return output != NULL;
}

/* Codes are random bits, whatever the input. */
static bool any_case_takes_values(bench_run *run) {
    bool any = false;
    for (size_t i = 0; !any && i < run->count; i++) {
        bench_task task = {.source = run->workloads[i].source,
                           .size = &run->workloads[i].size,
                           .tier = qnt_tier_name(QNT_TIER_scalar),
                           .buffers = &run->buffers};
        any = bench_task_open(&task) != BENCH_READY || task.takes_values;
        bench_task_close(&task);
    }
    return any;
}

bool bench_run_prepare(bench_run *run, failure *why) {
    const bench_request *request = run->request;
    run->cores = cores_keep_to_fastest();
    run->cases = calloc(run->count + 1, sizeof *run->cases);
    run->results = json_pack("{so s[]}", "context", machine_context(), "benchmarks");
    json_t *context = results_context(run->results);
    if (!run->cases || json_object_set_new(context, "quick", json_boolean(request->wanted.quick)) != 0 ||
        (request->threads > 1 &&
         json_object_set_new(context, "threads", json_integer((json_int_t)request->threads)) != 0) ||
        !bench_buffers_open(&run->buffers, &run->values, 0))
        return failed_memory(why);
    if ((request->output && !add_output(run, output_open(request->output, why))) ||
        (request->history && !add_output(run, history_open(request->history, context, why))))
        return false;
    if (request->output && path_is_folder(request->output))
        return failed(why, "-o and --history both name %s", request->output);
    if (request->input &&
        !(run->input_values = load_input_values(request->input, &run->values, context, why)))
        return false;
    if (request->input && !any_case_takes_values(run))
        return failed(why, "--input has no effect: none of these cases reads floating-point values");
    return !(request->peers || request->peers_only) || start_peers(run, why);
}

static timed_case time_case(void *context, size_t index) {
    static const peer_set no_peers;
    bench_run *run = context;
    const bench_request *request = run->request;
    const bench_workload *workload = &run->workloads[index];
    /* Peers run on one thread, and are held to one tier. */
    const bool fair = !(workload->source->flags & BENCH_ALL_CORES) &&
                      qnt_tier_vocabulary(best_of(workload->tiers)) == qnt_tier_vocabulary(run->peers_tier);
    const measurement_rules rules = {.buffers = &run->buffers,
                                     .peers = fair ? &run->peers : &no_peers,
                                     .peers_only = request->peers_only,
                                     .quick = request->wanted.quick,
                                     .with_limit = !request->wanted.awkward,
                                     .threads = request->threads,
                                     .cores = run->cores};
    char name[BENCH_NAME_SIZE], label[BENCH_NAME_SIZE + 32];
    bench_row_name(workload, request->library ? "own" : "*", name);
    snprintf(label, sizeof label, "%s%s", run->done < run->count ? "" : "disturbed, so again: ", name);
    progress_show(run->done, run->count, label);
    timed_case timed = {0};
    failure why;
    if ((request->library && !own_workload_survives(workload, &run->buffers, &why)) ||
        !measure_workload(&rules, workload, &timed, &why)) {
        request->fail(&why);
        run->any_wrong = true;
    } else if (request->library && !json_array_size(timed.rows)) {
        request->warn("%s is left out: its set-up declined", name);
    }
    return timed;
}

bool bench_run_time(bench_run *run) {
    /* What the timed code prints must not end up among the results. */
    fflush(stdout);
    const int results = dup(STDOUT_FILENO);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    for (; run->done < run->count; run->done++)
        run->cases[run->done] = time_case(run, run->done);
    disturbance_settle(run->cases, run->count, time_case, run, results_context(run->results));
    for (size_t i = 0; i < run->count; i++) {
        json_array_extend(results_rows(run->results), run->cases[i].rows);
        json_decref(run->cases[i].rows);
    }
    progress_clear();
    fflush(stdout);
    dup2(results, STDOUT_FILENO);
    close(results);
    return !run->any_wrong;
}

bool bench_run_save(bench_run *run, failure *why) {
    const size_t count = run->output_count;
    for (size_t i = 0; i < count; i++) {
        if (!results_print(output_stream(run->outputs[i]), run->results))
            return failed_memory(why);
    }
    run->output_count = 0;
    return output_commit_all(run->outputs, count, why);
}

void bench_run_free(bench_run *run) {
    while (run->output_count)
        output_discard(run->outputs[--run->output_count]);
    json_decref(run->results);
    bench_buffers_close(&run->buffers);
    free(run->input_values);
    free(run->cases);
    free(run->workloads);
}
