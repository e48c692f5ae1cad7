/* One workload's race: its tiers, peers and memory limit, checked and then timed interleaved. */
#ifndef QNT_BENCH_TIMING_RACE_H
#define QNT_BENCH_TIMING_RACE_H

#include <jansson.h>

#include "bench/catalog.h"
#include "bench/job.h"
#include "bench/timing/limit.h"
#include "bench/timing/peers.h"
#include "bench/timing/shim.h"

typedef struct race_rules {
    bench_buffers *buffers;
    const peer_set *peers; /* may be empty */
    bool peers_only;       /* skip what no peer does */
    bool quick, with_limit;
} race_rules;

typedef struct race_tier {
    bench_task task;
    uint64_t digest;
    bool reported; /* scalar runs even if it was not asked for */
    shim_entrant timing;
} race_tier;

typedef struct race_peer {
    const bench_peer *module;
    const bench_adapter *adapter;
    void *state;
    size_t outputs, differing;
    shim_entrant timing;
} race_peer;

enum { RACE_MAX_PEERS = 16 };

typedef struct race {
    const race_rules *rules;
    const bench_workload *workload;
    race_tier tiers[QNT_TIER_COUNT]; /* from scalar to the best */
    race_peer peers[RACE_MAX_PEERS];
    size_t tier_count, peer_count;
    bool yardstick; /* the peers do a plain quantize in place of the work itself */
    limit_traffic traffic;
    shim_entrant limit;
} race;

/* Appends the workload's rows. A failure names the row, and most often means that its output was wrong. */
bool race_run(const race_rules *rules, const bench_workload *workload, json_t *rows, failure *why);

/* The parts of race_run. */
bool race_enter_peers(race *r, failure *why);
bool race_append_rows(const race *r, json_t *rows);

/* Sets the calls and repetitions from the duration of a first call. */
void race_schedule(const race *r, shim_entrant *timing, double nanoseconds);

#endif
