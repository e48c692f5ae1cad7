/* Threads for tasks that can fail, each with buffers that it keeps from one task to the next. */
#ifndef QNT_MODELS_CHECKPOINT_WORKERS_H
#define QNT_MODELS_CHECKPOINT_WORKERS_H

#include "quantkern/threads.h"
#include "support/failure.h"

typedef enum scratch_use {
    SCRATCH_SCALES, /* these four serve a whole tensor, the rest a task */
    SCRATCH_ZERO_POINTS,
    SCRATCH_TASK_RESULTS,
    SCRATCH_MOVED,
    SCRATCH_OUTPUT,
    SCRATCH_WIDENED,
    SCRATCH_RESTORED,
    SCRATCH_BOUNDS,
    SCRATCH_COUNT
} scratch_use;

typedef struct workers {
    qnt_threads threads; /* to lend to the library */
    struct workers *members;
    struct {
        void *bytes;
        size_t size;
    } scratch[SCRATCH_COUNT];
} workers;

/* `member` is a team of one, so a task may run tasks of its own. */
typedef bool workers_task(void *job, size_t index, workers *member, failure *why);

/* `threads` as for pool_start. */
workers workers_start(size_t threads);
void workers_stop(workers *team);

/* Runs the task for each index below count. The failure given is that of the lowest index. */
bool workers_run(workers *team, size_t count, workers_task *task, void *job, failure *why);

/* Uninitialised memory, valid until the next call for the same use. */
void *workers_scratch(workers *team, scratch_use use, size_t size, failure *why);

#endif
