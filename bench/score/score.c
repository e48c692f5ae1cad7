#include "bench/score/score.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/job.h"
#include "bench/machine/cores.h"
#include "bench/machine/machine.h"
#include "bench/score/rounds.h"
#include "bench/timing/gbench.h"
#include "formats/results/card.h"
#include "formats/results/results.h"
#include "support/pool.h"
#include "support/progress.h"

static work_machine describe_machine(size_t workers) {
    const gbench_machine found = gbench_describe_machine();
    work_machine machine = {.memory_bytes = (double)sysconf(_SC_PHYS_PAGES) * (double)sysconf(_SC_PAGESIZE),
                            .workers = workers};
    for (const gbench_cache *cache = found.caches; cache < found.caches + found.cache_count; cache++) {
        const double instances = cache->sharing > 0 ? ceil((double)found.cpus / cache->sharing) : 1;
        machine.cache_bytes += cache->bytes * fmin(instances, (double)workers);
    }
    return machine;
}

/* With a file's digits, so that a card looks the same when it is read back. */
static double as_stored(double figure) {
    char text[32];
    snprintf(text, sizeof text, "%.*g", RESULTS_DIGITS, figure);
    return strtod(text, NULL);
}

static json_t *describe_column(const score_speeds *speeds, size_t index, score_column column) {
    const score_row *row = &score_rows[index];
    const double speed = speeds->of[index][column];
    return json_pack("{sf sf}", "speed", as_stored(speed), "limit_share",
                     as_stored(speed * row->cost(row->model) / speeds->of[row->limit][column]));
}

static json_t *describe_rows(const score_speeds *speeds, bool limits) {
    json_t *rows = json_array();
    for (size_t i = 0; i < SCORE_ROW_COUNT; i++) {
        const score_row *row = &score_rows[i];
        if (i != LIMIT_MEMORY && (i < LIMIT_COUNT) != limits)
            continue;
        rows = json_appended(rows, json_pack("{ss ss ss ss so so}", "name", row->name, "title", row->title,
                                             "unit", row->unit, "limit", score_rows[row->limit].name,
                                             card_columns[ONE_THREAD], describe_column(speeds, i, ONE_THREAD),
                                             card_columns[ALL_CORES], describe_column(speeds, i, ALL_CORES)));
    }
    return rows;
}

static void add_warnings(json_t *warnings, const score_work *work, work_machine machine, score_calm calm) {
    if (calm.disturbed)
        json_array_append_new(
            warnings, json_sprintf("disturbed: the machine was busy or throttled in %zu of %zu rounds",
                                   calm.rounds - calm.calm_rounds, calm.rounds));
    if (work->shrink > 1)
        json_array_append_new(
            warnings,
            json_sprintf("to fit the time, 1/%zu of each layer was timed and scaled up", work->shrink));
    const double pool = fmin((double)work->float_bytes, (double)(work->copies * work->copy_bytes));
    if (pool < 2 * machine.cache_bytes)
        json_array_append_new(warnings,
                              json_string("too little memory or time to keep the data out of the caches"));
}

static json_t *make_card(const score_request *request, json_t *context, const score_work *work,
                         work_machine machine, const score_speeds *speeds) {
    static const char *const facts[] = {"machine", "fingerprint", "cpu",    "cpu_model", "num_cpus",
                                        "date",    "version",     "commit", "compiler",  "warnings"};
    add_warnings(json_object_get(context, "warnings"), work, machine, speeds->calm);
    json_t *card = json_pack("{ss si si}", "format", CARD_FORMAT, "format_version", CARD_VERSION,
                             "rows_version", SCORE_ROWS_VERSION);
    int status = 0;
    for (size_t i = 0; i < sizeof facts / sizeof facts[0]; i++)
        status |= json_object_set(card, facts[i], json_object_get(context, facts[i]));
    /* clang-format off */
    status |= json_object_update_new(card, json_pack("{ss si sb si si sb si si si so so}",
        "tier", qnt_isa(),
        "threads", (int)machine.workers,
        "verified", request->kernels && !request->wrong_kernels,
        "kernels", (int)request->kernels,
        "wrong_kernels", (int)request->wrong_kernels,
        "disturbed", speeds->calm.disturbed,
        "rounds", (int)speeds->calm.rounds,
        "calm_rounds", (int)speeds->calm.calm_rounds,
        "shrink", (int)work->shrink,
        "rows", describe_rows(speeds, false),
        "limits", describe_rows(speeds, true)));
    /* clang-format on */
    if (status == 0)
        return card;
    json_decref(card);
    return NULL;
}

json_t *score_machine(const score_request *request, failure *why) {
    const double start = bench_real_time(), seconds = (double)request->seconds;
    const size_t cores = cores_keep_to_fastest();
    progress_clear();
    json_t *context = machine_context(), *card = NULL;
    progress_show(0, 1, "packing the layers");
    qnt_threads threads = pool_start(cores);
    const work_machine machine = describe_machine(threads.workers);
    score_work work;
    score_speeds speeds;
    if (work_open(&work, machine, seconds, &threads, why) &&
        rounds_run(&work, &threads, start, seconds, &speeds, why) &&
        !(card = make_card(request, context, &work, machine, &speeds)))
        failed_memory(why);
    work_close(&work);
    pool_stop(&threads);
    json_decref(context);
    progress_clear();
    return card;
}
