#include "bench/cases/affine.h"

typedef struct count_state {
    __typeof__(qnt_count_nonfinite) *count;
    qnt_tensor x;
    size_t result;
    int32_t *output;
} count_state;

static qnt_status call_count(void *state) {
    count_state *s = state;
    return s->count(&s->x, &s->result, NULL);
}

static qnt_status collect_count(void *state) {
    const count_state *s = state;
    *s->output = (int32_t)s->result;
    return QNT_OK;
}

static bench_call *set_up_count(bench_job *job) {
    const qnt_type type = *(const qnt_type *)job->config;
    count_state *s = bench_state(job, sizeof *s);
    s->count = BENCH_FUNCTION(job, qnt_count_nonfinite);
    /* With some NaNs, so that a count of 0 is a wrong answer. */
    s->x = (qnt_tensor){bench_input(job, type, job->n, BENCH_NAN), type, 1, {job->n}};
    s->output = bench_output(job, QNT_INT32, 1);
    job->collect = collect_count;
    return call_count;
}

#define MINMAX(name, real, ...) BENCH_AFFINE_CASE(name, bench_set_up_minmax, real, QNT_INT8, __VA_ARGS__)
#define COUNT(name, real) \
    .kernel = name, .set_up = set_up_count, .config = &(const qnt_type) { real }

static const bench_case cases[] = {
    {MINMAX("minmax_f32", QNT_FLOAT32, .data = BENCH_VALUES), .flags = BENCH_HEADLINE},
    {MINMAX("minmax_f32", QNT_FLOAT32, BENCH_ROWS_OF(256)), .variant = "rows256", .multiple = 256},
    {MINMAX("minmax_f32", QNT_FLOAT32, BENCH_ROWS_OF(3)), .variant = "rows3", .multiple = 3,
     .flags = BENCH_AWKWARD},
    {MINMAX("minmax_f32", QNT_FLOAT32, BENCH_ROWS_OF(9)), .variant = "rows9", .multiple = 9,
     .flags = BENCH_AWKWARD},
    {MINMAX("minmax_f16", QNT_FLOAT16, .data = BENCH_VALUES)},
    {MINMAX("minmax_bf16", QNT_BFLOAT16, .data = BENCH_VALUES)},
    {MINMAX("minmax_columns_f32", QNT_FLOAT32, BENCH_COLUMNS(256)), .multiple = 256},
    {MINMAX("minmax_columns_f32", QNT_FLOAT32, BENCH_COLUMNS(3)), .variant = "columns3", .multiple = 3,
     .flags = BENCH_AWKWARD},
    {MINMAX("minmax_columns_f32", QNT_FLOAT32, BENCH_COLUMNS(9)), .variant = "columns9", .multiple = 9,
     .flags = BENCH_AWKWARD},
    {MINMAX("minmax_columns_f16", QNT_FLOAT16, BENCH_COLUMNS(256)), .multiple = 256, .flags = BENCH_IN_CACHE},
    {MINMAX("minmax_columns_bf16", QNT_BFLOAT16, BENCH_COLUMNS(256)), .multiple = 256,
     .flags = BENCH_IN_CACHE},
    {COUNT("count_nonfinite_f32", QNT_FLOAT32)},
    {COUNT("count_nonfinite_f16", QNT_FLOAT16), .flags = BENCH_IN_CACHE},
    {COUNT("count_nonfinite_bf16", QNT_BFLOAT16), .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(minmax, cases);
