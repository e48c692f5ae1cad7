/* Turns a race's timings into the rows of a results file. */
#include <inttypes.h>
#include <string.h>

#include "bench/statistics.h"
#include "bench/timing/race.h"

static double median_time(const double *times, size_t count) {
    double copy[SHIM_MAX_SAMPLES];
    return median_of(memcpy(copy, times, count * sizeof *times), count);
}

/* CPU time leaves out the moments when another process had the core, but it sees only one thread. */
static const double *samples_of(const race *r, const shim_entrant *timing) {
    return r->workload->source->flags & BENCH_ALL_CORES ? timing->real_times : timing->cpu_times;
}

static double time_of(const race *r, const shim_entrant *timing) {
    return median_time(samples_of(r, timing), timing->sample_count);
}

static bool set_real(json_t *row, const char *key, double value) {
    return json_object_set_new(row, key, json_real(value)) == 0;
}

static bool set_text(json_t *row, const char *key, const char *text) {
    return json_object_set_new(row, key, json_string(text)) == 0;
}

/* The array owns the row that is returned. */
static json_t *append_row(const race *r, const char *runner, const shim_entrant *timing, json_t *rows) {
    const bench_job *job = &r->tiers[0].task.job;
    char name[BENCH_NAME_SIZE];
    bench_row_name(r->workload, runner, name);
    json_t *samples = json_array();
    for (size_t i = 0; i < timing->sample_count; i++)
        json_array_append_new(samples, json_real(samples_of(r, timing)[i]));
    const double items = job->operations ? job->operations : job->elements;
    json_t *row = json_pack("{ss ss sI sf sf ss sf ss* so}", "name", name, "family", r->workload->family,
                            "iterations", (json_int_t)timing->calls, "real_time",
                            median_time(timing->real_times, timing->sample_count), "cpu_time",
                            median_time(timing->cpu_times, timing->sample_count), "time_unit", "ns",
                            "items_per_second", items / time_of(r, timing) * 1e9, "unit",
                            job->operations ? "operations" : NULL, "samples", samples);
    return json_array_append_new(rows, row) == 0 ? row : NULL;
}

static bool append_tier(const race *r, const race_tier *tier, json_t *rows) {
    const double time = time_of(r, &tier->timing);
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, tier->digest);
    json_t *row = append_row(r, tier->task.tier, &tier->timing, rows);
    if (!row || !set_text(row, "digest", digest) ||
        !set_real(row, "speedup", time_of(r, &r->tiers[0].timing) / time))
        return false;
    if (tier->task.job.threads)
        return json_object_set_new(row, "threads",
                                   json_integer((json_int_t)tier->task.job.threads->workers)) == 0;
    return !r->limit.sample_count || (set_real(row, "limit_time", time_of(r, &r->limit)) &&
                                      set_real(row, "limit_share", time_of(r, &r->limit) / time));
}

static bool append_peer(const race *r, const race_peer *peer, json_t *rows) {
    const race_tier *best = &r->tiers[r->tier_count - 1];
    const char *label = peer->adapter->label;
    char runner[48];
    snprintf(runner, sizeof runner, "%s%s%s", peer->module->library, label ? "-" : "", label ? label : "");
    json_t *row = append_row(r, runner, &peer->timing, rows);
    if (!row || !set_text(row, "peer", peer->module->library) || !set_text(row, "versus", best->task.tier) ||
        !set_real(row, "ratio", time_of(r, &peer->timing) / time_of(r, &best->timing)))
        return false;
    if (r->yardstick)
        return json_object_set_new(row, "yardstick", json_true()) == 0;
    return set_real(row, "differing", (double)peer->differing / (double)peer->outputs) &&
           json_object_set_new(row, "differing_count", json_integer((json_int_t)peer->differing)) == 0;
}

bool race_append_rows(const race *r, json_t *rows) {
    bool ok = true;
    for (size_t i = 0; ok && i < r->tier_count; i++)
        ok = !r->tiers[i].reported || append_tier(r, &r->tiers[i], rows);
    for (size_t i = 0; ok && i < r->peer_count; i++)
        ok = append_peer(r, &r->peers[i], rows);
    return ok;
}
