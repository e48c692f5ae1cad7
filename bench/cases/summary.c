#include "bench/cases/calibrate.h"

static const observe_config f32 = {.type = QNT_FLOAT32};
static const observe_config f64 = {.type = QNT_FLOAT64};
static const observe_config rows = {QNT_FLOAT32, .calibration = {.per_channel = true, .axis = 0}};
static const observe_config columns = {QNT_FLOAT32, .calibration = {.per_channel = true, .axis = 1}};

static const bench_case cases[] = {
    {"summarize_f32", set_up_observe, .config = &f32},
    {"summarize_f32", set_up_observe, &rows, "rows", .multiple = OBSERVED_ROW, .flags = BENCH_IN_CACHE},
    {"summarize_f32", set_up_observe, &columns, "columns", .multiple = OBSERVED_ROW, .flags = BENCH_IN_CACHE},
    {"summarize_f64", set_up_observe, .config = &f64},
};
BENCH_FAMILY(summary, cases);
