/* One run of `quantkern bench`: from workloads to results files. */
#ifndef QNT_BENCH_TIMING_RUN_H
#define QNT_BENCH_TIMING_RUN_H

#include "bench/buffers.h"
#include "bench/selection.h"
#include "bench/timing/disturbance.h"
#include "bench/timing/peers.h"
#include "support/json.h"

typedef struct bench_request {
    workload_request wanted;
    bool peers, peers_only;
    size_t threads; /* 0 if none were asked for */
    const char *input, *output, *history;
    const char *library;                                  /* whose own cases are timed, or NULL */
    PRINTF_LIKE(1) void (*warn)(const char *format, ...); /* told of peers that are left out */
    int (*fail)(const failure *why);                      /* told of each case with a wrong output */
} bench_request;

/* The caller zeroes it, and sets the first three. */
typedef struct bench_run {
    const bench_request *request;
    bench_workload *workloads; /* taken over */
    size_t count;
    json_t *results;

    /* Private. */
    timed_case *cases;
    size_t done, cores;
    bool any_wrong;
    qnt_tier peers_tier;
    peer_set peers;
    float *input_values;
    bench_values values;
    bench_buffers buffers;
    output_file *outputs[2];
    size_t output_count;
} bench_run;

/* Describes the machine, opens the outputs, and loads the input and the peers. */
bool bench_run_prepare(bench_run *run, failure *why);

/* False if a case's output was wrong. That case gets no rows, and does not stop the others. */
bool bench_run_time(bench_run *run);

bool bench_run_save(bench_run *run, failure *why);
void bench_run_free(bench_run *run);

#endif
