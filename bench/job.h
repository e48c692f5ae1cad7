/* The harness's side of a job: one case at one size, set up for one tier of one library. */
#ifndef QNT_BENCH_JOB_H
#define QNT_BENCH_JOB_H

#include <setjmp.h>

#include "bench/buffers.h"

enum { BENCH_MAX_BLOCKS = 32 };

typedef enum bench_outcome {
    BENCH_READY,
    BENCH_LACKING, /* the library lacks a function, a tier or an option */
    BENCH_BROKEN
} bench_outcome;

/* In nanoseconds. */
typedef struct bench_clocks {
    double real, cpu;
} bench_clocks;

typedef struct bench_task {
    bench_job job; /* first, so that a set-up's job leads back here */

    /* Filled in by the caller. */
    const bench_case *source;
    const bench_size *size;
    const char *tier;
    void *library;      /* from dlopen, or NULL for the one linked in */
    const char *prefix; /* of that library's symbols */
    bench_buffers *buffers;
    const qnt_threads *threads; /* or NULL */

    bench_arena outputs; /* as they were after the set-up, whatever other tasks have asked for since */
    bench_call *call;
    void *state;
    __typeof__(qnt_set_isa) *set_isa;
    bool takes_values; /* it has a BENCH_VALUES input */
    bool takes_threads;
    const char *operation;
    void *problem;
    void *yardstick; /* a "quantize" problem, or NULL */
    bench_clocks first_call;
    char failure[160];

    void *blocks[BENCH_MAX_BLOCKS];
    size_t block_count;
    jmp_buf abandon;
} bench_task;

/* Sets the task up; `failure` explains any outcome but BENCH_READY. Close it whatever the outcome. */
bench_outcome bench_task_open(bench_task *task);
void bench_task_close(bench_task *task);

/* For a set-up to give up with. */
_Noreturn void bench_abandon(bench_job *job, bench_outcome outcome, const char *cause);

/* Makes the first call on zeroed outputs, and gives their digest. */
bench_outcome bench_task_check(bench_task *task, uint64_t *digest);

/* Chooses the task's tier again, after another task's. */
void bench_task_select(const bench_task *task);
void bench_task_repeat(const bench_task *task, size_t calls);

void bench_task_clear_outputs(const bench_task *task);

/* In nanoseconds. The calling thread's CPU time leaves out other processes, but costs a system call. */
double bench_real_time(void);
double bench_cpu_time(void);

#endif
