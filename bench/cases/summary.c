#include "bench/cases/calibrate.h"

static const observe_config f32 = {.type = QNT_FLOAT32};
static const observe_config f64 = {.type = QNT_FLOAT64};
static const observe_config rows = {QNT_FLOAT32, .calibration = {.per_channel = true, .axis = 0}};
static const observe_config columns = {QNT_FLOAT32, .calibration = {.per_channel = true, .axis = 1}};

typedef struct errors_state {
    __typeof__(qnt_measure_error_f32) *measure;
    const void *x, *restored;
    size_t n;
    qnt_round_trip_error *error;
} errors_state;

static qnt_status call_measure_error(void *state) {
    const errors_state *s = state;
    return s->measure(s->x, s->restored, s->n, s->error);
}

static bench_call *set_up_measure_error(bench_job *job) {
    errors_state *s = bench_state(job, sizeof *s);
    s->measure = BENCH_FUNCTION(job, qnt_measure_error_f32);
    s->x = bench_input(job, QNT_FLOAT32, job->n, BENCH_VALUES);
    s->restored = bench_input(job, QNT_FLOAT32, job->n, BENCH_RELU);
    s->n = job->n;
    s->error = bench_output(job, QNT_UINT8, sizeof *s->error);
    return call_measure_error;
}

static const bench_case cases[] = {
    {"sum_errors_f32", set_up_measure_error, .flags = BENCH_IN_CACHE},
    {"summarize_f32", set_up_observe, .config = &f32},
    {"summarize_f32", set_up_observe, &rows, "rows", .multiple = OBSERVED_ROW, .flags = BENCH_IN_CACHE},
    {"summarize_columns", set_up_observe, &columns, .multiple = OBSERVED_ROW, .flags = BENCH_IN_CACHE},
    {"summarize_f64", set_up_observe, .config = &f64},
};
BENCH_FAMILY(summary, cases);
