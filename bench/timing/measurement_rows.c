/* Turns a measurement's timings into the rows of a results file. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "bench/statistics.h"
#include "bench/timing/measurement.h"

static double median_time(const double *times, size_t count) {
    double copy[GBENCH_MAX_SAMPLES];
    return median_of(memcpy(copy, times, count * sizeof *times), count);
}

/* CPU time leaves out the moments when another process had the core, but it sees only one thread. */
static const double *samples_of(const measurement *m, const gbench_candidate *timing) {
    return m->threads ? timing->real_times : timing->cpu_times;
}

static double time_of(const measurement *m, const gbench_candidate *timing) {
    return median_time(samples_of(m, timing), timing->sample_count);
}

static bool set_real(json_t *row, const char *key, double value) {
    return json_object_set_new(row, key, json_real(value)) == 0;
}

static bool set_text(json_t *row, const char *key, const char *text) {
    return json_object_set_new(row, key, json_string(text)) == 0;
}

/* The array owns the row that is returned. */
static json_t *append_row(const measurement *m, const char *runner, const gbench_candidate *timing,
                          json_t *rows) {
    const bench_job *job = &m->tiers[0].task.job;
    char name[BENCH_NAME_SIZE];
    bench_row_name(m->workload, runner, name);
    json_t *samples = json_array();
    for (size_t i = 0; i < timing->sample_count; i++)
        json_array_append_new(samples, json_real(samples_of(m, timing)[i]));
    const double items = job->operations ? job->operations : job->elements;
    json_t *row = json_pack("{ss ss sI sf sf ss sf ss* so}", "name", name, "family", m->workload->family,
                            "iterations", (json_int_t)timing->calls, "real_time",
                            median_time(timing->real_times, timing->sample_count), "cpu_time",
                            median_time(timing->cpu_times, timing->sample_count), "time_unit", "ns",
                            "items_per_second", items / time_of(m, timing) * 1e9, "unit",
                            job->operations ? "operations" : NULL, "samples", samples);
    return json_array_append_new(rows, row) == 0 ? row : NULL;
}

static bool append_tier(const measurement *m, const measured_tier *tier, json_t *rows) {
    const double time = time_of(m, &tier->timing);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, tier->digest);
    json_t *row = append_row(m, tier->task.tier, &tier->timing, rows);
    if (!row || !set_text(row, "digest", digest) ||
        !set_real(row, "speedup", time_of(m, &m->tiers[0].timing) / time))
        return false;
    if (tier->task.threads)
        return json_object_set_new(row, "threads", json_integer((json_int_t)tier->task.threads->workers)) ==
               0;
    if (!set_real(row, "compute_time", time_of(m, &m->compute)))
        return false;
    return !m->limit.sample_count || (set_real(row, "limit_time", time_of(m, &m->limit)) &&
                                      set_real(row, "limit_share", time_of(m, &m->limit) / time));
}

static bool append_peer(const measurement *m, const measured_peer *peer, json_t *rows) {
    const measured_tier *best = &m->tiers[m->tier_count - 1];
    const char *label = peer->adapter->label;
    char runner[48];
    snprintf(runner, sizeof runner, "%s%s%s", peer->module->library, label ? "-" : "", label ? label : "");
    json_t *row = append_row(m, runner, &peer->timing, rows);
    if (!row || !set_text(row, "peer", peer->module->library) || !set_text(row, "versus", best->task.tier) ||
        !set_real(row, "ratio", time_of(m, &peer->timing) / time_of(m, &best->timing)))
        return false;
    if (m->yardstick)
        return json_object_set_new(row, "yardstick", json_true()) == 0;
    return set_real(row, "differing", (double)peer->differing / (double)peer->outputs) &&
           json_object_set_new(row, "differing_count", json_integer((json_int_t)peer->differing)) == 0;
}

void measurement_time_loop(const measurement *m, timed_case *timed) {
    timed->loop_median = time_of(m, &m->compute);
    timed->loop_fastest = INFINITY;
    for (size_t i = 0; i < m->compute.sample_count; i++)
        timed->loop_fastest = fmin(timed->loop_fastest, m->compute.real_times[i]);
}

bool measurement_append_rows(const measurement *m, json_t *rows) {
    bool ok = true;
    for (size_t i = 0; ok && i < m->tier_count; i++)
        ok = !m->tiers[i].reported || append_tier(m, &m->tiers[i], rows);
    for (size_t i = 0; ok && i < m->peer_count; i++)
        ok = append_peer(m, &m->peers[i], rows);
    return ok;
}
