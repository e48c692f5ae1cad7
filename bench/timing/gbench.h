/* Google Benchmark, for C. */
#ifndef QNT_BENCH_TIMING_GBENCH_H
#define QNT_BENCH_TIMING_GBENCH_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { GBENCH_MAX_SAMPLES = 32 };

typedef struct gbench_candidate {
    void (*repeat)(const void *context, size_t calls);
    const void *context;
    size_t warm_up_calls; /* untimed, before each repetition */
    size_t calls;         /* in each repetition */
    size_t repetitions;   /* 0 leaves the candidate and its samples alone */
    /* Nanoseconds for one call. */
    size_t sample_count;
    double cpu_times[GBENCH_MAX_SAMPLES], real_times[GBENCH_MAX_SAMPLES];
} gbench_candidate;

/* Runs all the candidates' repetitions in random order. False if any is left without a sample. */
bool gbench_time(gbench_candidate *const *candidates, size_t count);

typedef struct gbench_cache {
    const char *type;
    int level, bytes, sharing;
} gbench_cache;

typedef struct gbench_machine {
    int cpus;
    double hertz;
    bool frequency_scaling;
    size_t cache_count;
    gbench_cache caches[8];
} gbench_machine;

gbench_machine gbench_describe_machine(void);

#ifdef __cplusplus
}
#endif
#endif
