#include "bench/cases/calibrate.h"

#define PERCENTILE \
    { .method = QNT_METHOD_PERCENTILE, .percentile = QNT_USUAL_PERCENTILE }
#define MSE \
    { .method = QNT_METHOD_MSE }

static const observe_config normal = {QNT_FLOAT32, PERCENTILE, BENCH_VALUES};
static const observe_config relu = {QNT_FLOAT32, PERCENTILE, BENCH_RELU};
static const observe_config f16 = {QNT_FLOAT16, PERCENTILE, BENCH_VALUES};
static const observe_config entropy = {QNT_FLOAT32, {.method = QNT_METHOD_ENTROPY}, BENCH_VALUES};
static const observe_config mse = {QNT_FLOAT32, MSE, BENCH_VALUES};

static const bench_size blocks[] = {{"4Ki", .dims = {4 * (size_t)BENCH_KI}}, {0}};
static const bench_size searched[] = {{"1Mi", .dims = {BENCH_MI}}, {0}};

typedef struct rows_config {
    size_t length;
    qnt_calibration calibration;
    qnt_encoding encoding;
} rows_config;

#define ROWS_OF(length, calibration, ...) \
    &(const rows_config){length, calibration, {.granularity = QNT_PER_ROW, __VA_ARGS__}}, .multiple = (length)

typedef struct rows_state {
    __typeof__(qnt_calibrate) *calibrate;
    const rows_config *config;
    qnt_tensor x;
    float *ends;
} rows_state;

static qnt_status calibrate_rows(void *state) {
    const rows_state *s = state;
    const size_t rows = s->x.dims[0];
    return s->calibrate(&s->x, &s->config->calibration, &s->config->encoding, s->ends, s->ends + rows, rows,
                        NULL);
}

/* Histograms of so few values only list their bins. */
static bench_call *set_up_rows(bench_job *job) {
    rows_state *s = bench_state(job, sizeof *s);
    s->config = job->config;
    const size_t rows = job->n / s->config->length;
    s->calibrate = BENCH_FUNCTION(job, qnt_calibrate);
    s->x = (qnt_tensor){
        bench_input(job, QNT_FLOAT32, job->n, BENCH_VALUES), QNT_FLOAT32, 2, {rows, s->config->length}};
    s->ends = bench_output(job, QNT_FLOAT32, 2 * rows);
    return calibrate_rows;
}

/* A histogram's case times all that observing takes, the extremes included. */
static const bench_case cases[] = {
    {"histogram_f32", set_up_observe, .config = &normal},
    {"histogram_bins_f32", set_up_rows, ROWS_OF(OBSERVED_ROW, PERCENTILE, .type = QNT_INT8),
     .flags = BENCH_IN_CACHE},
    {"histogram_errors_f32", set_up_rows, ROWS_OF(32, MSE, .type = QNT_INT4, .scheme = QNT_SYMMETRIC),
     .sizes = blocks},
    {"histogram_errors_f32", set_up_rows, ROWS_OF(32, MSE, .type = QNT_UINT4), .variant = "asymmetric",
     .sizes = blocks},
    {"histogram_f32", set_up_observe, &relu, .variant = "relu"},
    {"histogram_f32", set_up_observe, &f16, "f16", .flags = BENCH_IN_CACHE},
    {"entropy_search", set_up_search, &entropy, .sizes = searched},
    {"mse_search", set_up_search, &mse, .sizes = searched},
};
BENCH_FAMILY(histogram, cases);
