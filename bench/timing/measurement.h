/* One workload's tiers, peers, memory limit and compute loop, checked and then timed interleaved.
 */
#ifndef QNT_BENCH_TIMING_MEASUREMENT_H
#define QNT_BENCH_TIMING_MEASUREMENT_H

#include <jansson.h>

#include "bench/catalog.h"
#include "bench/job.h"
#include "bench/timing/disturbance.h"
#include "bench/timing/gbench.h"
#include "bench/timing/limit.h"
#include "bench/timing/peers.h"

typedef struct measurement_rules {
    bench_buffers *buffers;
    const peer_set *peers; /* may be empty */
    bool peers_only;       /* skip what no peer does */
    bool quick, with_limit;
    size_t threads; /* 0 for one, or for `cores` in a BENCH_ALL_CORES case */
    size_t cores;
} measurement_rules;

typedef struct measured_tier {
    bench_task task;
    bench_outcome outcome; /* of the set-up */
    uint64_t digest;
    bool reported; /* scalar runs even if it was not asked for */
    gbench_candidate timing;
} measured_tier;

typedef struct measured_peer {
    const bench_peer *module;
    const bench_adapter *adapter;
    void *state;
    size_t outputs, differing;
    gbench_candidate timing;
} measured_peer;

enum { MEASUREMENT_MAX_PEERS = 16 };

typedef struct measurement {
    const measurement_rules *rules;
    const bench_workload *workload;
    const qnt_threads *threads;          /* or NULL. With them, the wall clock counts */
    measured_tier tiers[QNT_TIER_COUNT]; /* from scalar to the best */
    measured_peer peers[MEASUREMENT_MAX_PEERS];
    size_t tier_count, peer_count;
    bool yardstick; /* the peers do a plain quantize in place of the work itself */
    limit_traffic traffic;
    gbench_candidate limit, compute;
} measurement;

/* Fills in `timed` whatever the outcome. A failure names the row, and most often means that its output was
 * wrong. */
bool measure_workload(const measurement_rules *rules, const bench_workload *workload, timed_case *timed,
                      failure *why);

/* The parts of measure_workload. */
bool measurement_has_peers(const measurement *m);
bool measurement_enter_peers(measurement *m, failure *why);
bool measurement_append_rows(const measurement *m, json_t *rows);
void measurement_time_loop(const measurement *m, timed_case *timed);

/* Sets the calls and repetitions from the duration of a first call. */
void measurement_schedule(const measurement *m, gbench_candidate *timing, double nanoseconds);

#endif
