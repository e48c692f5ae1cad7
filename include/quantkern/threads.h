/* How a large call borrows the caller's threads. The library never starts one of its own. */
#ifndef QUANTKERN_THREADS_H
#define QUANTKERN_THREADS_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef void qnt_task(void *job, size_t index, size_t worker);

/* Pass NULL in place of this struct to stay on the calling thread. The bits are the same either way. */
typedef struct qnt_threads {
    /* Must call task(job, index, worker) once for each index below count, in any order, and return when
     * all have finished. `worker` is below `workers`, and tasks that run at the same time must not share
     * it. Calls are never nested. */
    void (*parallel_for)(void *context, size_t count, qnt_task *task, void *job);
    void *context;
    size_t workers; /* with 0 or 1, parallel_for is not called */
} qnt_threads;

#ifdef __cplusplus
}
#endif
#endif
