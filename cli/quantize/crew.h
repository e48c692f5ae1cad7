/* Threads for tasks that can fail, each with buffers that it keeps from one task to the next. */
#ifndef QNT_CLI_QUANTIZE_CREW_H
#define QNT_CLI_QUANTIZE_CREW_H

#include "quantkern/threads.h"
#include "support/failure.h"

typedef enum scratch_use {
    SCRATCH_SCALES, /* these three serve a whole tensor, the rest a task */
    SCRATCH_ZERO_POINTS,
    SCRATCH_TASK_RESULTS,
    SCRATCH_OUTPUT,
    SCRATCH_WIDENED,
    SCRATCH_RESTORED,
    SCRATCH_BOUNDS,
    SCRATCH_COUNT
} scratch_use;

typedef struct crew {
    qnt_threads threads; /* to lend to the library */
    struct crew *members;
    struct {
        void *bytes;
        size_t size;
    } scratch[SCRATCH_COUNT];
} crew;

/* `member` is a crew of one, so a task may run tasks of its own. */
typedef bool crew_task(void *job, size_t index, crew *member, failure *why);

/* `workers` as for pool_start. */
crew crew_start(size_t workers);
void crew_stop(crew *team);

/* Runs the task for each index below count. The failure given is that of the lowest index. */
bool crew_run(crew *team, size_t count, crew_task *task, void *job, failure *why);

/* Uninitialised memory, valid until the next call for the same use. */
void *crew_scratch(crew *team, scratch_use use, size_t size, failure *why);

#endif
