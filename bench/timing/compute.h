/* The compute loop: fixed arithmetic that touches no memory, to tell a slower machine from slower code. */
#ifndef QNT_BENCH_TIMING_COMPUTE_H
#define QNT_BENCH_TIMING_COMPUTE_H

#include <stddef.h>

/* A machine that takes this many times the loop's best time is busy or throttled. */
#define COMPUTE_DISTURBED 1.15

void compute_repeat(const void *unused, size_t calls);

#endif
