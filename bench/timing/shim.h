/* Google Benchmark, for C. */
#ifndef QNT_BENCH_TIMING_SHIM_H
#define QNT_BENCH_TIMING_SHIM_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { SHIM_MAX_SAMPLES = 32 };

typedef struct shim_entrant {
    void (*repeat)(const void *context, size_t calls);
    const void *context;
    size_t warm_up_calls; /* untimed, before each repetition */
    size_t calls;         /* in each repetition */
    size_t repetitions;   /* 0 leaves the entrant and its samples alone */
    /* Nanoseconds for one call. */
    size_t sample_count;
    double cpu_times[SHIM_MAX_SAMPLES], real_times[SHIM_MAX_SAMPLES];
} shim_entrant;

/* Runs all the entrants' repetitions in random order. False if any is left without a sample. */
bool shim_time(shim_entrant *const *entrants, size_t count);

typedef struct shim_cache {
    const char *type;
    int level, bytes, sharing;
} shim_cache;

typedef struct shim_machine {
    int cpus;
    double hertz;
    bool frequency_scaling;
    size_t cache_count;
    shim_cache caches[8];
} shim_machine;

shim_machine shim_describe_machine(void);

#ifdef __cplusplus
}
#endif
#endif
