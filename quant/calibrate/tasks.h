/* qnt_run_spans for work that can fail. */
#ifndef QNT_QUANT_CALIBRATE_TASKS_H
#define QNT_QUANT_CALIBRATE_TASKS_H

#include <stdatomic.h>

#include "quant/parallel.h"

typedef qnt_status qnt_fallible_task(const void *job, size_t begin, size_t end);

typedef struct qnt_fallible_job {
    qnt_fallible_task *task;
    const void *job;
    atomic_int status;
} qnt_fallible_job;

static inline void qnt_run_fallible_span(void *job, size_t begin, size_t end) {
    qnt_fallible_job *fallible = job;
    const qnt_status status = fallible->task(fallible->job, begin, end);
    if (status != QNT_OK)
        atomic_store(&fallible->status, (int)status);
}

static inline qnt_status qnt_try_spans(const qnt_threads *threads, size_t n, size_t grain,
                                       qnt_fallible_task *task, const void *job) {
    qnt_fallible_job fallible = {task, job, QNT_OK};
    qnt_run_spans(threads, n, grain, qnt_run_fallible_span, &fallible);
    return (qnt_status)atomic_load(&fallible.status);
}

#endif
