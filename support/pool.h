/* Threads to lend to the library, or to run tasks on directly. */
#ifndef QNT_SUPPORT_POOL_H
#define QNT_SUPPORT_POOL_H

#include "quantkern/threads.h"

#define POOL_MAX_WORKERS 1024

/* The number of CPUs that this process may run on, or fewer if it has a quota of CPU time. */
size_t pool_cpu_count(void);

/* `workers` includes the calling thread, which is worker 0; 0 asks for one on each CPU. It cannot fail: if
 * the system refuses threads, the result has fewer workers, and at least 1. parallel_for is never NULL, and
 * hands out indices in rising order. One thread at a time may call it. */
qnt_threads pool_start(size_t workers);

/* Also takes a zeroed struct. */
void pool_stop(qnt_threads *threads);

#endif
