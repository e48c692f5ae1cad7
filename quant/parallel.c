#include "quant/parallel.h"

#include "kernels/scalar.h"

typedef struct span_job {
    size_t n, grain;
    qnt_span_task *task;
    void *job;
} span_job;

static void run_one_span(void *job, size_t index, size_t worker) {
    (void)worker;
    const span_job *spans = job;
    const size_t begin = index * spans->grain;
    spans->task(spans->job, begin, begin + qnt_min_size(spans->grain, spans->n - begin));
}

void qnt_run_spans(const qnt_threads *threads, size_t n, size_t grain, qnt_span_task *task, void *job) {
    if (n > grain && qnt_worker_count(threads) > 1) {
        span_job spans = {n, grain, task, job};
        qnt_run_tasks(threads, qnt_divide_up(n, grain), run_one_span, &spans);
    } else if (n > 0) {
        task(job, 0, n);
    }
}
