/* A loop that turns four vectors of 32-bit lanes into one of bytes at a time. */
#ifndef QNT_KERNELS_SIMD_GROUPS_H
#define QNT_KERNELS_SIMD_GROUPS_H

#include "kernels/simd/vocabulary.h"

/* Runs `step` with `i` at the start of each V_BYTES elements of n >= V_BYTES. The last group overlaps the one
 * before it, so the step must not work in place. */
#define V_FOR_EACH_GROUP(i, n, step)         \
    do {                                     \
        const size_t i##_last = (n)-V_BYTES; \
        size_t i = 0;                        \
        for (; i < i##_last; i += V_BYTES)   \
            step;                            \
        i = i##_last;                        \
        step;                                \
    } while (0)

#endif
