#include "support/pool.h"

#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#include "support/cgroup.h"

/* Some systems give a thread little more than the 64 KiB that one library call may use. */
#define STACK_SIZE ((size_t)2 << 20)

typedef struct task_batch {
    qnt_task *task;
    void *job;
    size_t count;
    atomic_size_t next;
} task_batch;

typedef struct thread_pool {
    pthread_mutex_t lock;
    pthread_cond_t batch_posted, batch_left;
    task_batch *batch; /* NULL once every index is taken, so that nobody waits for a late waker */
    size_t busy, numbered, started;
    bool stopping;
    pthread_t threads[];
} thread_pool;

static void run_tasks(task_batch *batch, size_t worker) {
    for (size_t index; (index = atomic_fetch_add(&batch->next, 1)) < batch->count;)
        batch->task(batch->job, index, worker);
}

static void *serve(void *context) {
    thread_pool *pool = context;
    pthread_mutex_lock(&pool->lock);
    const size_t worker = ++pool->numbered;
    while (!pool->stopping) {
        task_batch *batch = pool->batch;
        if (!batch) {
            pthread_cond_wait(&pool->batch_posted, &pool->lock);
            continue;
        }
        pool->busy++;
        pthread_mutex_unlock(&pool->lock);
        run_tasks(batch, worker);
        pthread_mutex_lock(&pool->lock);
        pool->batch = NULL;
        if (--pool->busy == 0)
            pthread_cond_signal(&pool->batch_left);
    }
    pthread_mutex_unlock(&pool->lock);
    return NULL;
}

static void parallel_for(void *context, size_t count, qnt_task *task, void *job) {
    thread_pool *pool = context;
    task_batch batch = {task, job, count, 0};
    if (!pool || count < 2) {
        run_tasks(&batch, 0);
        return;
    }
    pthread_mutex_lock(&pool->lock);
    pool->batch = &batch;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->batch_posted);

    run_tasks(&batch, 0);

    pthread_mutex_lock(&pool->lock);
    pool->batch = NULL;
    while (pool->busy > 0)
        pthread_cond_wait(&pool->batch_left, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static size_t allowed_cpus(void) {
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return (size_t)CPU_COUNT(&allowed);
#endif
    const long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (size_t)online : 1;
}

size_t pool_cpu_count(void) {
    const size_t allowed = allowed_cpus();
    const size_t quota = cgroup_cpu_limit("");
    return quota < allowed ? quota : allowed;
}

/* Signals from outside go to the thread that owns the output files. Faults stay with the thread at fault. */
static void start_threads(thread_pool *pool, size_t count) {
    sigset_t blocked;
    sigset_t before;
    sigfillset(&blocked);
    sigdelset(&blocked, SIGSEGV);
    sigdelset(&blocked, SIGBUS);
    sigdelset(&blocked, SIGILL);
    sigdelset(&blocked, SIGFPE);
    pthread_sigmask(SIG_BLOCK, &blocked, &before);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    while (pool->started < count &&
           pthread_create(&pool->threads[pool->started], &attributes, serve, pool) == 0)
        pool->started++;
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
}

qnt_threads pool_start(size_t workers) {
    if (workers == 0)
        workers = pool_cpu_count();
    if (workers > POOL_MAX_WORKERS)
        workers = POOL_MAX_WORKERS;
    thread_pool *pool = workers > 1 ? calloc(1, sizeof *pool + workers * sizeof(pthread_t)) : NULL;
    if (!pool)
        return (qnt_threads){parallel_for, NULL, 1};
    pthread_mutex_init(&pool->lock, NULL);
    pthread_cond_init(&pool->batch_posted, NULL);
    pthread_cond_init(&pool->batch_left, NULL);
    start_threads(pool, workers - 1);
    return (qnt_threads){parallel_for, pool, pool->started + 1};
}

void pool_stop(qnt_threads *threads) {
    thread_pool *pool = threads->context;
    *threads = (qnt_threads){0};
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->stopping = true;
    pthread_mutex_unlock(&pool->lock);
    pthread_cond_broadcast(&pool->batch_posted);
    for (size_t i = 0; i < pool->started; i++)
        pthread_join(pool->threads[i], NULL);
    pthread_cond_destroy(&pool->batch_left);
    pthread_cond_destroy(&pool->batch_posted);
    pthread_mutex_destroy(&pool->lock);
    free(pool);
}
