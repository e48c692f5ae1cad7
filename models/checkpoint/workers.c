#include "models/checkpoint/workers.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "support/pool.h"

enum { CACHE_LINE = 64 };

typedef struct shared_run {
    workers *members;
    workers_task *task;
    void *job;
    pthread_mutex_t failure_lock;
    atomic_size_t first_failed;
    failure *why;
} shared_run;

workers workers_start(size_t threads) {
    workers team = {.threads = pool_start(threads)};
    if (team.threads.workers > 1)
        team.members = calloc(team.threads.workers, sizeof *team.members);
    return team;
}

static void free_scratch(workers *team) {
    for (size_t use = 0; use < SCRATCH_COUNT; use++)
        free(team->scratch[use].bytes);
}

void workers_stop(workers *team) {
    for (size_t i = 0; team->members && i < team->threads.workers; i++)
        free_scratch(&team->members[i]);
    free_scratch(team);
    free(team->members);
    pool_stop(&team->threads);
    *team = (workers){0};
}

static void run_one(void *job, size_t index, size_t worker) {
    shared_run *run = job;
    failure why;
    if (index > run->first_failed || run->task(run->job, index, &run->members[worker], &why))
        return;
    pthread_mutex_lock(&run->failure_lock);
    if (index < run->first_failed) {
        run->first_failed = index;
        *run->why = why;
    }
    pthread_mutex_unlock(&run->failure_lock);
}

bool workers_run(workers *team, size_t count, workers_task *task, void *job, failure *why) {
    if (!team->members) {
        bool ok = true;
        for (size_t index = 0; ok && index < count; index++)
            ok = task(job, index, team, why);
        return ok;
    }
    shared_run run = {team->members, task, job, PTHREAD_MUTEX_INITIALIZER, SIZE_MAX, why};
    team->threads.parallel_for(team->threads.context, count, run_one, &run);
    pthread_mutex_destroy(&run.failure_lock);
    return run.first_failed == SIZE_MAX;
}

void *workers_scratch(workers *team, scratch_use use, size_t size, failure *why) {
    if (size >= team->scratch[use].size) {
        const size_t rounded = (size / CACHE_LINE + 1) * CACHE_LINE;
        free(team->scratch[use].bytes);
        team->scratch[use].bytes = aligned_alloc(CACHE_LINE, rounded);
        team->scratch[use].size = team->scratch[use].bytes ? rounded : 0;
    }
    if (!team->scratch[use].bytes)
        failed_memory(why);
    return team->scratch[use].bytes;
}
