/* Compares two builds of the library by timing them in turns. docs/regressions.md explains the method. */
#ifndef QNT_BENCH_COMPARE_PAIRED_H
#define QNT_BENCH_COMPARE_PAIRED_H

#include "bench/compare/comparison.h"
#include "bench/compare/duel.h"

typedef struct paired_request {
    duel_library old, new;
    const bench_workload *workloads;
    size_t count;
    bool quick;
} paired_request;

/* result->threshold is an input. */
bool compare_paired(const paired_request *request, comparison *result, failure *why);

#endif
