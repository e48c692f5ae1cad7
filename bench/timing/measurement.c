#include "bench/timing/measurement.h"

#include "bench/timing/compute.h"
#include "support/pool.h"

static void repeat_tier(const void *task, size_t calls) {
    bench_task_select(task);
    bench_task_repeat(task, calls);
}

static bool enter_tier(measurement *m, qnt_tier tier, const qnt_threads *threads, failure *why) {
    measured_tier *entry = &m->tiers[m->tier_count++];
    entry->reported = m->workload->tiers >> tier & 1;
    entry->task = (bench_task){.threads = threads,
                               .source = m->workload->source,
                               .size = &m->workload->size,
                               .tier = qnt_tier_name(tier),
                               .buffers = m->rules->buffers};
    entry->timing = (gbench_candidate){.repeat = repeat_tier, .context = &entry->task};
    entry->outcome = bench_task_open(&entry->task);
    return entry->outcome == BENCH_READY || failed(why, "%s", entry->task.failure);
}

static bool check_tier(measurement *m, failure *why) {
    measured_tier *entry = &m->tiers[m->tier_count - 1];
    if (bench_task_check(&entry->task, &entry->digest) != BENCH_READY)
        return failed(why, "%s", entry->task.failure);
    if (entry->digest != m->tiers[0].digest)
        return failed(why, "the output differs from scalar's; 'quantkern verify' shows where");
    const double duration = entry->task.first_call.cpu;
    if (entry != m->tiers || duration < 30e6) {
        measurement_schedule(m, &entry->timing, duration);
        return true;
    }
    /* Repeating so slow a scalar call would take most of the run, so this one stands as its timing. */
    entry->timing.cpu_times[0] = duration;
    entry->timing.real_times[0] = entry->task.first_call.real;
    entry->timing.calls = entry->timing.sample_count = 1;
    return true;
}

/* Sets *skip if the workload turns out not to apply. */
static bool enter_scalar_and_peers(measurement *m, bool *skip, failure *why) {
    const bool asked_threads = m->rules->threads > 1;
    if (!enter_tier(m, QNT_TIER_scalar, asked_threads ? m->threads : NULL, why))
        return *skip = m->tiers[0].outcome == BENCH_LACKING; /* a user's set-up may decline */
    const bench_task *task = &m->tiers[0].task;
    *skip = (m->workload->size.data != BENCH_VALUES && !task->takes_values) ||
            (asked_threads && !task->takes_threads) || (m->rules->peers_only && !measurement_has_peers(m));
    if (*skip)
        return true;
    if (!check_tier(m, why) || !measurement_enter_peers(m, why))
        return false;
    *skip = m->rules->peers_only && !m->peer_count;
    return true;
}

static void enter_limit(measurement *m) {
    const bench_job *job = &m->tiers[0].task.job;
    m->traffic = (limit_traffic){.input = m->rules->buffers->inputs.start,
                                 .output = m->rules->buffers->outputs.start,
                                 .bytes_read = job->bytes_read,
                                 .bytes_written = job->bytes_written};
    limit_tune(&m->traffic);
    m->limit = (gbench_candidate){.repeat = limit_repeat, .context = &m->traffic};
    const double start = bench_cpu_time();
    limit_repeat(&m->traffic, 1);
    measurement_schedule(m, &m->limit, bench_cpu_time() - start);
}

static bool time_candidates(measurement *m, failure *why) {
    gbench_candidate *candidates[QNT_TIER_COUNT + MEASUREMENT_MAX_PEERS + 2];
    size_t count = 0;
    for (size_t i = 0; i < m->tier_count; i++)
        candidates[count++] = &m->tiers[i].timing;
    for (size_t i = 0; i < m->peer_count; i++)
        candidates[count++] = &m->peers[i].timing;
    if (m->limit.repeat)
        candidates[count++] = &m->limit;
    if (m->compute.repeat)
        candidates[count++] = &m->compute;
    return gbench_time(candidates, count) || failed(why, "Google Benchmark gave no timing");
}

static bool run_entered(measurement *m, json_t *rows, failure *why) {
    const qnt_threads *threads = m->threads;
    bool skip = false;
    if (!enter_scalar_and_peers(m, &skip, why))
        return false;
    if (skip)
        return true;
    for (qnt_tier tier = QNT_TIER_scalar + 1; tier < QNT_TIER_COUNT; tier++) {
        if ((m->workload->tiers >> tier & 1) && !(enter_tier(m, tier, threads, why) && check_tier(m, why)))
            return false;
    }
    if (m->rules->with_limit && !threads && !m->tiers[0].task.job.operations)
        enter_limit(m);
    m->compute = (gbench_candidate){.repeat = compute_repeat, .calls = 200, .repetitions = 7};
    return time_candidates(m, why) && (measurement_append_rows(m, rows) || failed_memory(why));
}

bool measure_workload(const measurement_rules *rules, const bench_workload *workload, timed_case *timed,
                      failure *why) {
    const double start = bench_real_time();
    *timed = (timed_case){.rows = json_array()};
    const bool threaded = rules->threads > 1 || (workload->source->flags & BENCH_ALL_CORES);
    qnt_threads pool =
        threaded ? pool_start(rules->threads ? rules->threads : rules->cores) : (qnt_threads){0};
    measurement m = {.rules = rules, .workload = workload, .threads = threaded ? &pool : NULL};
    const bool ok = run_entered(&m, timed->rows, why);
    if (ok && m.compute.sample_count)
        measurement_time_loop(&m, timed);
    if (!ok) {
        char name[BENCH_NAME_SIZE];
        bench_row_name(workload, m.tiers[m.tier_count - 1].task.tier, name);
        failed_in(why, "%s", name);
    }
    for (size_t i = 0; i < m.peer_count; i++)
        m.peers[i].adapter->release(m.peers[i].state);
    for (size_t i = 0; i < m.tier_count; i++)
        bench_task_close(&m.tiers[i].task);
    pool_stop(&pool);
    timed->duration = bench_real_time() - start;
    return ok;
}
