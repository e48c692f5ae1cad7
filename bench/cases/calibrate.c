#include "bench/cases/calibrate.h"

typedef struct observe_state {
    __typeof__(qnt_observe) *observe;
    __typeof__(qnt_observer_ranges) *ranges;
    __typeof__(qnt_observer_free) *free;
    qnt_observer *observer;
    qnt_tensor x;
    float *ends;
    size_t channels;
} observe_state;

static qnt_status observe(void *state) {
    const observe_state *s = state;
    return s->observe(s->observer, &s->x, NULL);
}

static qnt_status find_ranges(void *state) {
    const observe_state *s = state;
    const qnt_encoding int8 = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};
    return s->ranges(s->observer, &int8, s->ends, s->ends + s->channels, s->channels, NULL);
}

static void free_observer(void *state) {
    const observe_state *s = state;
    s->free(s->observer);
}

static observe_state *start_observer(bench_job *job) {
    const observe_config *config = job->config;
    observe_state *s = bench_state(job, sizeof *s);
    s->observe = BENCH_FUNCTION(job, qnt_observe);
    s->ranges = BENCH_FUNCTION(job, qnt_observer_ranges);
    s->free = BENCH_FUNCTION(job, qnt_observer_free);
    const size_t row = config->calibration.per_channel ? OBSERVED_ROW : job->n;
    s->x = (qnt_tensor){
        bench_input(job, config->type, job->n, config->data), config->type, 2, {job->n / row, row}};
    s->channels = config->calibration.per_channel ? s->x.dims[config->calibration.axis] : 1;
    s->ends = bench_output(job, QNT_FLOAT32, 2 * s->channels);
    job->tear_down = free_observer;
    bench_require(job, BENCH_FUNCTION(job, qnt_observer_create)(&config->calibration, &s->observer));
    return s;
}

bench_call *set_up_observe(bench_job *job) {
    start_observer(job);
    job->collect = find_ranges;
    return observe;
}

bench_call *set_up_search(bench_job *job) {
    bench_require(job, observe(start_observer(job)));
    job->operations = job->elements;
    return find_ranges;
}
