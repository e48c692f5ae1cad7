/* One pool for the process, started by the first call that has work to share. */
#include "python/native/call.h"

#include <pthread.h>

#include "support/pool.h"

static pthread_mutex_t pool_lock = PTHREAD_MUTEX_INITIALIZER;
static qnt_threads pool;
static size_t pool_size; /* as asked for; 0 while there is no pool */
static size_t cpu_count; /* under the GIL; 0 until it is needed */

/* `context` is the number of threads. A call that finds the pool busy works alone. */
static void parallel_for(void *context, size_t count, qnt_task *task, void *job) {
    if (count < 2 || pthread_mutex_trylock(&pool_lock) != 0) {
        for (size_t index = 0; index < count; index++)
            task(job, index, 0);
        return;
    }
    if (pool_size != (uintptr_t)context) {
        pool_stop(&pool);
        pool_size = (uintptr_t)context;
        pool = pool_start(pool_size);
    }
    pool.parallel_for(pool.context, count, task, job);
    pthread_mutex_unlock(&pool_lock);
}

/* Threads do not survive a fork, so both sides start anew. */
static void before_fork(void) {
    pthread_mutex_lock(&pool_lock);
    pool_stop(&pool);
    pool_size = 0;
}

static void in_parent(void) { pthread_mutex_unlock(&pool_lock); }

static void in_child(void) {
    cpu_count = 0;
    pthread_mutex_unlock(&pool_lock);
}

int parse_threads(PyObject *count, void *threads) {
    static bool watching_forks;
    if (!watching_forks && pthread_atfork(before_fork, in_parent, in_child) != 0)
        return succeeded(QNT_ERROR_MEMORY);
    watching_forks = true;
    size_t workers;
    if (count == Py_None) {
        workers = cpu_count = cpu_count ? cpu_count : pool_cpu_count();
    } else {
        const Py_ssize_t given = PyNumber_AsSsize_t(count, NULL);
        if (given < 1 || given > POOL_MAX_WORKERS) {
            PyErr_Format(PyErr_Occurred() ? PyExc_TypeError : PyExc_ValueError,
                         "threads must be None, or a whole number from 1 to %d", POOL_MAX_WORKERS);
            return 0;
        }
        workers = (size_t)given;
    }
    *(qnt_threads *)threads = (qnt_threads){parallel_for, (void *)(uintptr_t)workers, workers};
    return 1;
}
