#include "bench/case.h"

typedef struct range_config {
    qnt_type from, to;
    qnt_range_path path;
} range_config;

typedef struct range_state {
    const void *source;
    void *target;
    size_t n;
    qnt_code_range from, to;
    qnt_shrink_options options;
    __typeof__(qnt_range_quantize) *quantize;
    __typeof__(qnt_range_quantize_unclamped) *quantize_unclamped;
    __typeof__(qnt_range_dequantize) *dequantize;
    __typeof__(qnt_range_requantize) *requantize;
    __typeof__(qnt_range_shrink) *shrink;
} range_state;

static range_state *start(bench_job *job, qnt_type output_type) {
    const range_config *config = job->config;
    const float magnitude = bench_magnitude(job);
    range_state *s = bench_state(job, sizeof *s);
    s->source =
        bench_input(job, config->from, job->n, config->from == QNT_FLOAT32 ? BENCH_VALUES : BENCH_BITS);
    s->target = bench_output(job, output_type, job->n);
    s->n = job->n;
    s->from = (qnt_code_range){config->from, -magnitude, magnitude};
    s->to = (qnt_code_range){config->to, -0.9F * magnitude, magnitude};
    s->options.path = config->path;
    return s;
}

static qnt_type target_type(const bench_job *job) { return ((const range_config *)job->config)->to; }

static qnt_status call_quantize(void *state) {
    const range_state *s = state;
    return s->quantize(s->source, s->target, s->n, s->to, NULL);
}

static bench_call *set_up_quantize(bench_job *job) {
    start(job, target_type(job))->quantize = BENCH_FUNCTION(job, qnt_range_quantize);
    return call_quantize;
}

static qnt_status call_unclamped(void *state) {
    const range_state *s = state;
    return s->quantize_unclamped(s->source, s->target, s->n, s->to, NULL);
}

/* float64 stands in for int64, which is no qnt_type. */
static bench_call *set_up_unclamped(bench_job *job) {
    start(job, QNT_FLOAT64)->quantize_unclamped = BENCH_FUNCTION(job, qnt_range_quantize_unclamped);
    return call_unclamped;
}

static qnt_status call_dequantize(void *state) {
    const range_state *s = state;
    return s->dequantize(s->source, s->target, s->n, s->from, NULL);
}

static bench_call *set_up_dequantize(bench_job *job) {
    start(job, QNT_FLOAT32)->dequantize = BENCH_FUNCTION(job, qnt_range_dequantize);
    return call_dequantize;
}

static qnt_status call_requantize(void *state) {
    const range_state *s = state;
    return s->requantize(s->source, s->target, s->n, s->from, s->to, s->options.path, NULL);
}

static bench_call *set_up_requantize(bench_job *job) {
    start(job, target_type(job))->requantize = BENCH_FUNCTION(job, qnt_range_requantize);
    return call_requantize;
}

static qnt_status call_shrink(void *state) {
    range_state *s = state;
    return s->shrink(s->source, s->target, s->n, s->from, &s->options, &s->to, NULL);
}

static bench_call *set_up_shrink(bench_job *job) {
    start(job, QNT_UINT8)->shrink = BENCH_FUNCTION(job, qnt_range_shrink);
    return call_shrink;
}

#define RANGE(name, operation, from, to, path)                                        \
    .kernel = (name), .set_up = set_up_##operation, .config = &(const range_config) { \
        QNT_##from, QNT_##to, QNT_PATH_##path                                         \
    }

static const bench_case cases[] = {
    {RANGE("range_quantize_f32", quantize, FLOAT32, UINT8, FLOAT)},
    {RANGE("range_quantize_f32", quantize, FLOAT32, INT16, FLOAT), .variant = "i16", .flags = BENCH_IN_CACHE},
    {RANGE("range_quantize_f32", quantize, FLOAT32, INT32, FLOAT), .variant = "i32", .flags = BENCH_IN_CACHE},
    {RANGE("range_quantize_f32_i64", unclamped, FLOAT32, UINT8, FLOAT), .flags = BENCH_IN_CACHE},
    {RANGE("range_dequantize_f32", dequantize, UINT8, FLOAT32, FLOAT)},
    {RANGE("range_dequantize_f32", dequantize, INT16, FLOAT32, FLOAT), .variant = "i16",
     .flags = BENCH_IN_CACHE},
    {RANGE("range_dequantize_f32", dequantize, INT32, FLOAT32, FLOAT), .variant = "i32",
     .flags = BENCH_IN_CACHE},
    {RANGE("range_requantize_bytes", requantize, UINT8, INT8, FLOAT), .flags = BENCH_IN_CACHE},
    {RANGE("range_requantize", requantize, INT32, UINT8, FLOAT), .flags = BENCH_IN_CACHE},
    {RANGE("range_requantize_fixed", requantize, INT32, UINT8, FIXED), .flags = BENCH_IN_CACHE},
    {RANGE("range_shrink", shrink, INT32, UINT8, FIXED), .covers = "range_minmax_i32",
     .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(range, cases);
