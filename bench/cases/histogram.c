#include "bench/cases/calibrate.h"

#define PERCENTILE \
    { .method = QNT_METHOD_PERCENTILE, .percentile = QNT_USUAL_PERCENTILE }

static const observe_config normal = {QNT_FLOAT32, PERCENTILE, BENCH_VALUES};
static const observe_config relu = {QNT_FLOAT32, PERCENTILE, BENCH_RELU};
static const observe_config f16 = {QNT_FLOAT16, PERCENTILE, BENCH_VALUES};
static const observe_config entropy = {QNT_FLOAT32, {.method = QNT_METHOD_ENTROPY}, BENCH_VALUES};
static const observe_config mse = {QNT_FLOAT32, {.method = QNT_METHOD_MSE}, BENCH_VALUES};

static const bench_size searched[] = {{"1Mi", .dims = {BENCH_MI}}, {0}};

typedef struct rows_state {
    __typeof__(qnt_calibrate) *calibrate;
    qnt_tensor x;
    float *ends;
} rows_state;

static qnt_status calibrate_rows(void *state) {
    const rows_state *s = state;
    const qnt_encoding per_row = {.granularity = QNT_PER_ROW};
    const size_t rows = s->x.dims[0];
    return s->calibrate(&s->x, &normal.calibration, &per_row, s->ends, s->ends + rows, rows, NULL);
}

/* Histograms of so few values only list their bins. */
static bench_call *set_up_rows(bench_job *job) {
    const size_t rows = job->n / OBSERVED_ROW;
    rows_state *s = bench_state(job, sizeof *s);
    s->calibrate = BENCH_FUNCTION(job, qnt_calibrate);
    s->x = (qnt_tensor){
        bench_input(job, QNT_FLOAT32, job->n, BENCH_VALUES), QNT_FLOAT32, 2, {rows, OBSERVED_ROW}};
    s->ends = bench_output(job, QNT_FLOAT32, 2 * rows);
    return calibrate_rows;
}

/* A histogram's case times all that observing takes, the extremes included. */
static const bench_case cases[] = {
    {"histogram_f32", set_up_observe, .config = &normal},
    {"histogram_bins_f32", set_up_rows, .multiple = OBSERVED_ROW, .flags = BENCH_IN_CACHE},
    {"histogram_f32", set_up_observe, &relu, .variant = "relu"},
    {"histogram_f32", set_up_observe, &f16, "f16", .flags = BENCH_IN_CACHE},
    {"entropy_search", set_up_search, &entropy, .sizes = searched},
    {"mse_search", set_up_search, &mse, .sizes = searched},
};
BENCH_FAMILY(histogram, cases);
