#include "bench/case.h"
#include "bench/problems/affine.h"

typedef struct convert_types {
    qnt_type from, to;
} convert_types;

typedef struct convert_state {
    __typeof__(qnt_convert) *convert;
    bench_affine_problem problem;
} convert_state;

static qnt_status call_convert(void *state) {
    const convert_state *s = state;
    return s->convert(&s->problem.input, s->problem.output_type, s->problem.output, NULL);
}

static bench_call *set_up_convert(bench_job *job) {
    const convert_types *types = job->config;
    convert_state *s = bench_state(job, sizeof *s);
    s->convert = BENCH_FUNCTION(job, qnt_convert);
    s->problem.input =
        (qnt_tensor){bench_input(job, types->from, job->n, BENCH_VALUES), types->from, 2, {1, job->n}};
    s->problem.output_type = types->to;
    s->problem.output = bench_output(job, types->to, job->n);
    bench_offer(job, "convert", &s->problem, sizeof s->problem);
    return call_convert;
}

#define CONVERT(name, from, to) \
    .kernel = name, .set_up = set_up_convert, .config = &(const convert_types) { from, to }

static const bench_case cases[] = {
    {CONVERT("convert_f16_f32", QNT_FLOAT16, QNT_FLOAT32)},
    {CONVERT("convert_f32_f16", QNT_FLOAT32, QNT_FLOAT16)},
    {CONVERT("convert_bf16_f32", QNT_BFLOAT16, QNT_FLOAT32)},
    {CONVERT("convert_f32_bf16", QNT_FLOAT32, QNT_BFLOAT16)},
    {CONVERT("convert_f64_f32", QNT_FLOAT64, QNT_FLOAT32), .flags = BENCH_IN_CACHE},
    {CONVERT("convert_f32_f64", QNT_FLOAT32, QNT_FLOAT64), .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(convert, cases);
