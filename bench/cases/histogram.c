#include "bench/cases/calibrate.h"

#define PERCENTILE \
    { .method = QNT_METHOD_PERCENTILE, .percentile = QNT_USUAL_PERCENTILE }

static const observe_config normal = {QNT_FLOAT32, PERCENTILE, BENCH_VALUES};
static const observe_config relu = {QNT_FLOAT32, PERCENTILE, BENCH_RELU};
static const observe_config f16 = {QNT_FLOAT16, PERCENTILE, BENCH_VALUES};
static const observe_config entropy = {QNT_FLOAT32, {.method = QNT_METHOD_ENTROPY}, BENCH_VALUES};
static const observe_config mse = {QNT_FLOAT32, {.method = QNT_METHOD_MSE}, BENCH_VALUES};

static const bench_size searched[] = {{"1Mi", .dims = {BENCH_MI}}, {0}};

/* A histogram's case times all that observing takes: the summary, the bins and the counting. */
static const bench_case cases[] = {
    {"histogram_f32", set_up_observe, .config = &normal},
    {"histogram_f32", set_up_observe, &relu, .variant = "relu"},
    {"histogram_f32", set_up_observe, &f16, "f16", .flags = BENCH_IN_CACHE},
    {"entropy_search", set_up_search, &entropy, .sizes = searched},
    {"mse_search", set_up_search, &mse, .sizes = searched},
};
BENCH_FAMILY(histogram, cases);
