/* The workloads of libraries that declare their own cases. Their rows are named name/own/size. */
#ifndef QNT_BENCH_LIBRARIES_OWN_CASES_H
#define QNT_BENCH_LIBRARIES_OWN_CASES_H

#include "bench/buffers.h"
#include "bench/libraries/library.h"
#include "bench/selection.h"

/* Gives one block to free, with the cases that any of the libraries has. It borrows from their facts.
 * `handle` runs them for a task that names no library. */
bool select_own_workloads(const bench_library *libraries, size_t library_count, void *handle,
                          const workload_request *request, bench_workload **workloads, size_t *count,
                          failure *why);

/* Opens and loads the library at `library->path`, and does the same for it alone. Close it afterwards. */
bool load_own_workloads(bench_library *library, const workload_request *request, bench_workload **workloads,
                        size_t *count, failure *why);

/* Calls it once in a process of its own, and fails if it crashes, hangs or exits there. */
bool own_workload_survives(const bench_workload *workload, bench_buffers *buffers, failure *why);

#endif
