/* Runs a case of quantkern/cases.h as a benchmark case. */
#ifndef QNT_BENCH_LIBRARIES_OWN_JOB_H
#define QNT_BENCH_LIBRARIES_OWN_JOB_H

#include "bench/case.h"
#include "bench/libraries/library.h"

typedef struct own_config {
    const declared_case *declared;
    void *handle; /* the library to use if the task names none */
} own_config;

/* The job's config is an own_config. */
bench_call *own_set_up(bench_job *job);

#endif
