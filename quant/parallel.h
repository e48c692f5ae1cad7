/* Runs tasks on the caller's threads, or on this one. */
#ifndef QNT_QUANT_PARALLEL_H
#define QNT_QUANT_PARALLEL_H

#include "base/numbers.h"
#include "quantkern/threads.h"

/* Enough elements to dwarf the cost of handing a task to a thread. A multiple of every packing and block. */
#define QNT_TASK_ELEMENTS ((size_t)1 << 17)

static inline size_t qnt_worker_count(const qnt_threads *threads) {
    return threads && threads->parallel_for && threads->workers > 1 ? threads->workers : 1;
}

static inline void qnt_run_tasks(const qnt_threads *threads, size_t count, qnt_task *task, void *job) {
    if (count > 1 && qnt_worker_count(threads) > 1) {
        threads->parallel_for(threads->context, count, task, job);
        return;
    }
    for (size_t index = 0; index < count; index++)
        task(job, index, 0);
}

/* How many tasks to cut a job into that is worth so many: at most four for each worker, to even out their
 * pace. */
static inline size_t qnt_task_count(const qnt_threads *threads, double worthwhile) {
    const size_t workers = qnt_min_size(qnt_worker_count(threads), UINT16_MAX);
    const size_t most = workers == 1 ? 1 : workers * 4;
    return worthwhile < 1 ? 1 : worthwhile < (double)most ? (size_t)worthwhile : most;
}

/* The multiple of `grain` that cuts a length into at most so many parts. */
static inline size_t qnt_part_length(size_t length, size_t parts, size_t grain) {
    return qnt_divide_up(qnt_divide_up(length, parts), grain) * grain;
}

typedef void qnt_span_task(void *job, size_t begin, size_t end);

/* Covers [0, n) with spans that start at multiples of `grain`; without threads, with a single span. Only for
 * work whose result does not depend on where it is cut. */
void qnt_run_spans(const qnt_threads *threads, size_t n, size_t grain, qnt_span_task *task, void *job);

#endif
