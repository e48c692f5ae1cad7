#include "bench/timing/race.h"

#include <math.h>
#include <string.h>

#include "support/pool.h"

static const double millisecond = 1e6;

static bool has_rivals(const race *r) {
    const bench_task *task = &r->tiers[0].task;
    return peers_do(r->rules->peers, task->operation) ||
           (task->yardstick && peers_do(r->rules->peers, "quantize"));
}

/* A first call is cold, so short ones are measured again. */
static double warm_duration(const shim_entrant *timing, double first) {
    double duration = first;
    for (size_t calls = 1; calls <= 4096 && duration * (double)calls < 0.2 * millisecond; calls *= 8) {
        const double start = bench_cpu_time();
        timing->repeat(timing->context, calls);
        duration = fmin(duration, (bench_cpu_time() - start) / (double)calls);
    }
    return fmax(duration, 1);
}

void race_schedule(const race *r, shim_entrant *timing, double nanoseconds) {
    const bool quick = r->rules->quick, against_peers = has_rivals(r);
    const double slice = (quick ? 1 : 2) * millisecond;
    const double allowance = (quick ? 40 : 120) * (against_peers ? 2 : 1) * millisecond;
    const double most = against_peers ? (quick ? 21 : 31) : (quick ? 7 : 11);
    const double duration = warm_duration(timing, nanoseconds);
    timing->calls = (size_t)ceil(slice / duration);
    timing->warm_up_calls = duration < slice ? 1 + timing->calls / 8 : 0;
    timing->repetitions = (size_t)fmax(3, fmin(most, allowance / duration));
}

static void repeat_tier(const void *task, size_t calls) {
    bench_task_select(task);
    bench_task_repeat(task, calls);
}

static bool enter_tier(race *r, qnt_tier tier, const qnt_threads *threads, failure *why) {
    race_tier *entry = &r->tiers[r->tier_count++];
    entry->reported = r->workload->tiers >> tier & 1;
    entry->task = (bench_task){.job.threads = threads,
                               .source = r->workload->source,
                               .size = &r->workload->size,
                               .tier = qnt_tier_name(tier),
                               .buffers = r->rules->buffers};
    entry->timing = (shim_entrant){.repeat = repeat_tier, .context = &entry->task};
    return bench_task_open(&entry->task) == BENCH_READY || failed(why, "%s", entry->task.failure);
}

static bool check_tier(race *r, failure *why) {
    race_tier *entry = &r->tiers[r->tier_count - 1];
    if (bench_task_check(&entry->task, &entry->digest) != BENCH_READY)
        return failed(why, "%s", entry->task.failure);
    if (entry->digest != r->tiers[0].digest)
        return failed(why, "the output differs from scalar's; 'quantkern verify' shows where");
    const double duration = entry->task.first_call.cpu;
    if (entry != r->tiers || duration < 30 * millisecond) {
        race_schedule(r, &entry->timing, duration);
        return true;
    }
    /* Repeating so slow a scalar call would take most of the run, so this one stands as its timing. */
    entry->timing.cpu_times[0] = duration;
    entry->timing.real_times[0] = entry->task.first_call.real;
    entry->timing.calls = entry->timing.sample_count = 1;
    return true;
}

/* Sets *skip if the workload turns out not to apply. */
static bool enter_scalar_and_peers(race *r, bool *skip, failure *why) {
    if (!enter_tier(r, QNT_TIER_scalar, NULL, why))
        return false;
    const bench_task *task = &r->tiers[0].task;
    *skip = (r->workload->size.data != BENCH_VALUES && !task->takes_values) ||
            (r->rules->peers_only && !has_rivals(r));
    if (*skip)
        return true;
    if (!check_tier(r, why) || !race_enter_peers(r, why))
        return false;
    *skip = r->rules->peers_only && !r->peer_count;
    return true;
}

static void enter_limit(race *r) {
    const bench_job *job = &r->tiers[0].task.job;
    r->traffic = (limit_traffic){.input = r->rules->buffers->inputs.start,
                                 .output = r->rules->buffers->outputs.start,
                                 .bytes_read = job->bytes_read,
                                 .bytes_written = job->bytes_written};
    limit_tune(&r->traffic);
    r->limit = (shim_entrant){.repeat = limit_repeat, .context = &r->traffic};
    const double start = bench_cpu_time();
    limit_repeat(&r->traffic, 1);
    race_schedule(r, &r->limit, bench_cpu_time() - start);
}

static bool time_entrants(race *r, failure *why) {
    shim_entrant *entrants[QNT_TIER_COUNT + RACE_MAX_PEERS + 1];
    size_t count = 0;
    for (size_t i = 0; i < r->tier_count; i++)
        entrants[count++] = &r->tiers[i].timing;
    for (size_t i = 0; i < r->peer_count; i++)
        entrants[count++] = &r->peers[i].timing;
    if (r->limit.repeat)
        entrants[count++] = &r->limit;
    return shim_time(entrants, count) || failed(why, "Google Benchmark gave no timing");
}

static bool run_entered(race *r, const qnt_threads *threads, json_t *rows, failure *why) {
    bool skip = false;
    if (!enter_scalar_and_peers(r, &skip, why))
        return false;
    if (skip)
        return true;
    for (qnt_tier tier = QNT_TIER_scalar + 1; tier < QNT_TIER_COUNT; tier++) {
        if ((r->workload->tiers >> tier & 1) && !(enter_tier(r, tier, threads, why) && check_tier(r, why)))
            return false;
    }
    if (r->rules->with_limit && !threads && !r->tiers[0].task.job.operations)
        enter_limit(r);
    return time_entrants(r, why) && (race_append_rows(r, rows) || failed_memory(why));
}

bool race_run(const race_rules *rules, const bench_workload *workload, json_t *rows, failure *why) {
    race r = {.rules = rules, .workload = workload};
    const bool all_cores = workload->source->flags & BENCH_ALL_CORES;
    qnt_threads pool = all_cores ? pool_start(0) : (qnt_threads){0};
    const bool ok = run_entered(&r, all_cores ? &pool : NULL, rows, why);
    if (!ok) {
        char name[BENCH_NAME_SIZE];
        bench_row_name(workload, r.tiers[r.tier_count - 1].task.tier, name);
        failed_in(why, "%s", name);
    }
    for (size_t i = 0; i < r.peer_count; i++)
        r.peers[i].adapter->release(r.peers[i].state);
    for (size_t i = 0; i < r.tier_count; i++)
        bench_task_close(&r.tiers[i].task);
    pool_stop(&pool);
    return ok;
}
