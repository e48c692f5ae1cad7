/* The compute limits: a tier's multiplications and additions, on registers alone. */
#ifndef QNT_BENCH_SCORE_PEAK_H
#define QNT_BENCH_SCORE_PEAK_H

#include <stddef.h>

#include "dispatch/tiers.h"

typedef struct peak_loop {
    void (*run)(size_t steps); /* an even number, and not 0 */
    double operations;         /* in a step; a product and its addition are two */
} peak_loop;

typedef struct peak_loops {
    peak_loop int8; /* by the tier's fastest instruction, even one that is too inexact for full-range codes */
    peak_loop float32; /* not fused, as the kernels' are not */
} peak_loops;

/* The CPU must have the tier. All zero for a tier that has no loops yet, which fails a test. */
peak_loops peak_loops_of(qnt_tier tier);

#endif
