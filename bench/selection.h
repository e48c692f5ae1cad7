/* The options with which bench and compare choose their cases. */
#ifndef QNT_BENCH_SELECTION_H
#define QNT_BENCH_SELECTION_H

#include "bench/catalog.h"
#include "support/failure.h"
#include "support/globs.h"

typedef struct workload_request {
    string_list filters;
    const char *tier; /* NULL for QUANTKERN_ISA's, or else all */
    bool quick, awkward;
} workload_request;

/* Gives an array to free. A tier that cannot run and a filter that matches nothing are failures. */
bool select_workloads(const workload_request *request, bench_purpose purpose, bench_workload **workloads,
                      size_t *count, failure *why);

#endif
