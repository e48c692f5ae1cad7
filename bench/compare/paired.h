/* Compares two builds of the library by timing them in turns. docs/regressions.md explains the method. */
#ifndef QNT_BENCH_COMPARE_PAIRED_H
#define QNT_BENCH_COMPARE_PAIRED_H

#include "bench/compare/comparison.h"
#include "bench/compare/paired_process.h"

typedef struct paired_request {
    const bench_library *old, *new;
    const bench_workload *workloads;
    size_t count;
    bool quick;
    bool all_tiers; /* no --isa was given */
} paired_request;

bool compare_paired(const paired_request *request, comparison *result, failure *why);

#endif
