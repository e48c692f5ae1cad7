/* The loops that kernels share. */
#ifndef QNT_KERNELS_SIMD_LOOPS_H
#define QNT_KERNELS_SIMD_LOOPS_H

/* Runs a step for each vector of [begin, end), with `i` its first index and `count` its length. The step is
 * compiled twice, so that whole vectors do not pay for the tail. */
#define V_FOR_EACH(i, count, begin, end, ...)             \
    do {                                                  \
        size_t i = (begin);                               \
        const size_t i##_end = (end);                     \
        for (; i + V_LANES <= i##_end; i += V_LANES) {    \
            const size_t count = V_LANES;                 \
            __VA_ARGS__;                                  \
        }                                                 \
        if (i < i##_end) {                                \
            const size_t count = (i##_end - i) % V_LANES; \
            __VA_ARGS__;                                  \
        }                                                 \
    } while (0)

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

/* Before a loop of constant length over an array that must live in registers. */
#if defined(QNT_EMULATED) || !defined(__OPTIMIZE__)
#define V_UNROLLED
#elif defined(__clang__)
#define V_UNROLLED _Pragma("clang loop unroll(full)")
#else
#define V_UNROLLED _Pragma("GCC unroll 24")
#endif

/* Before a loop of constant length whose body is too large to repeat. */
#ifdef __clang__
#define V_ROLLED _Pragma("clang loop unroll(disable)")
#else
#define V_ROLLED _Pragma("GCC unroll 1")
#endif

#endif
