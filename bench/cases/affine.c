#include "bench/cases/affine.h"

#include <math.h>

#include "bench/problems/affine.h"

typedef struct affine_state {
    bench_affine_problem problem;
    const qnt_threads *threads;
    __typeof__(qnt_quantize) *quantize; /* or qnt_fake_quantize */
    __typeof__(qnt_quantize_dynamic) *quantize_dynamic;
    __typeof__(qnt_dequantize) *dequantize;
    __typeof__(qnt_minmax) *minmax;
    bench_any_function *short_form;
} affine_state;

const bench_size bench_all_cores_sizes[] = {{.name = "64Mi", .dims = {64 * (size_t)BENCH_MI}}, {0}};

static bool has_short_form(bench_job *job) {
    const bench_affine *config = job->config;
    const qnt_encoding *e = &config->encoding;
    return config->real == QNT_FLOAT32 && (e->type == QNT_INT8 || e->type == QNT_UINT8) &&
           !bench_threads(job) && !config->general && e->granularity == QNT_PER_TENSOR && !e->scheme &&
           !e->ties && !e->reciprocal && !e->qmin && !e->qmax;
}

static affine_state *start(bench_job *job, qnt_type input_type, const void *input) {
    const bench_affine *config = job->config;
    const size_t columns = config->columns ? config->columns : job->n;
    affine_state *s = bench_state(job, sizeof *s);
    bench_affine_problem *p = &s->problem;
    s->threads = bench_threads(job);
    p->input = (qnt_tensor){input, input_type, 2, {job->n / columns, columns}};
    p->encoding = config->encoding;
    /* A single file may hold nothing but a short form. */
    if (has_short_form(job))
        p->groups = 1;
    else
        bench_require(job, BENCH_FUNCTION(job, qnt_group_count)(&p->input, &p->encoding, &p->groups));
    return s;
}

static affine_state *start_on_reals(bench_job *job) {
    const bench_affine *config = job->config;
    return start(job, config->real, bench_input(job, config->real, job->n, config->data));
}

static bool has_zero_points(const bench_affine *config) {
    return qnt_type_describe(config->encoding.type)->kind == QNT_KIND_INTEGER;
}

/* Scales differ a little from group to group, and nothing clips. */
static void give_params(bench_job *job, bench_affine_problem *p) {
    const bench_affine *config = job->config;
    const qnt_type_info *code = qnt_type_describe(config->encoding.type);
    if (!p->groups)
        return;
    const float scale = bench_magnitude(job) / fmaxf((float)code->max / 2 - (float)code->min / 2, 1);
    p->scales = bench_custom_input(job, QNT_FLOAT32, p->groups);
    for (size_t i = 0; i < p->groups; i++)
        p->scales[i] = code->kind == QNT_KIND_MICROSCALED ? 0.5F : scale * (1 + (float)(i % 61) / 128);
    if (!has_zero_points(config))
        return;
    p->zero_points = bench_custom_input(job, QNT_INT32, p->groups);
    for (size_t i = 0; i < p->groups; i++)
        p->zero_points[i] = config->zero_point;
}

static void finish(bench_job *job, bench_affine_problem *p, const char *operation, qnt_type type, size_t n) {
    const bench_affine *config = job->config;
    p->output_type = type;
    p->output = bench_output(job, type, n);
    if (config->yardstick && p->input.type == QNT_FLOAT32)
        bench_offer_yardstick(job, p->input.data, job->n);
    bench_offer(job, operation, p, sizeof *p);
}

#define SHORT_CALL(name)                                                                             \
    static qnt_status call_##name(void *state) {                                                     \
        const affine_state *s = state;                                                               \
        const bench_affine_problem *p = &s->problem;                                                 \
        return ((__typeof__(qnt_##name) *)s->short_form)(p->input.data, p->output, p->input.dims[1], \
                                                         p->scales[0], p->zero_points[0]);           \
    }
SHORT_CALL(quantize_f32_i8)
SHORT_CALL(quantize_f32_u8)
SHORT_CALL(dequantize_i8_f32)
SHORT_CALL(dequantize_u8_f32)

#define USE_SHORT_FORM(name) \
    (s->short_form = (bench_any_function *)BENCH_FUNCTION(job, qnt_##name), call_##name)

static qnt_status call_quantize(void *state) {
    const affine_state *s = state;
    const bench_affine_problem *p = &s->problem;
    return s->quantize(&p->input, &p->encoding, p->scales, p->zero_points, p->groups, p->output, s->threads);
}

bench_call *bench_set_up_quantize(bench_job *job) {
    affine_state *s = start_on_reals(job);
    give_params(job, &s->problem);
    finish(job, &s->problem, "quantize", s->problem.encoding.type, job->n);
    if (!has_short_form(job)) {
        s->quantize = BENCH_FUNCTION(job, qnt_quantize);
        return call_quantize;
    }
    return s->problem.encoding.type == QNT_INT8 ? USE_SHORT_FORM(quantize_f32_i8)
                                                : USE_SHORT_FORM(quantize_f32_u8);
}

bench_call *bench_set_up_fake_quantize(bench_job *job) {
    affine_state *s = start_on_reals(job);
    s->quantize = BENCH_FUNCTION(job, qnt_fake_quantize);
    give_params(job, &s->problem);
    finish(job, &s->problem, "fake_quantize", s->problem.input.type, job->n);
    return call_quantize;
}

static qnt_status call_quantize_dynamic(void *state) {
    const affine_state *s = state;
    const bench_affine_problem *p = &s->problem;
    return s->quantize_dynamic(&p->input, &p->encoding, p->scales, p->zero_points, p->groups, p->output,
                               s->threads);
}

bench_call *bench_set_up_quantize_dynamic(bench_job *job) {
    affine_state *s = start_on_reals(job);
    bench_affine_problem *p = &s->problem;
    s->quantize_dynamic = BENCH_FUNCTION(job, qnt_quantize_dynamic);
    if (p->groups)
        p->scales = bench_output(job, QNT_FLOAT32, p->groups);
    if (p->groups && has_zero_points(job->config))
        p->zero_points = bench_output(job, QNT_INT32, p->groups);
    finish(job, p, "quantize_dynamic", p->encoding.type, job->n);
    return call_quantize_dynamic;
}

static qnt_status call_dequantize(void *state) {
    const affine_state *s = state;
    const bench_affine_problem *p = &s->problem;
    return s->dequantize(&p->input, &p->encoding, p->scales, p->zero_points, p->groups, p->output_type,
                         p->output, s->threads);
}

/* Random bits would put NaNs among minifloats, and subnormals too among the scales that a type holds. */
static const void *make_codes(bench_job *job, const qnt_encoding *encoding) {
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    if (info->kind == QNT_KIND_INTEGER || (info->kind != QNT_KIND_SELF_SCALED && info->bits < 8))
        return bench_input(job, encoding->type, job->n, BENCH_BITS);
    if (info->kind != QNT_KIND_SELF_SCALED) {
        uint8_t *codes = bench_custom_input(job, encoding->type, job->n);
        for (size_t i = 0; i < job->n; i++)
            codes[i] = bench_random(i) & 0xBF; /* without the top exponent bit */
        return codes;
    }
    const qnt_tensor x = {bench_source_values(job, job->n), QNT_FLOAT32, 1, {job->n}};
    void *codes = bench_custom_input(job, encoding->type, job->n);
    bench_require(job, BENCH_FUNCTION(job, qnt_quantize)(&x, encoding, NULL, NULL, 0, codes, NULL));
    return codes;
}

bench_call *bench_set_up_dequantize(bench_job *job) {
    const bench_affine *config = job->config;
    affine_state *s = start(job, config->encoding.type, make_codes(job, &config->encoding));
    give_params(job, &s->problem);
    finish(job, &s->problem, "dequantize", config->real, job->n);
    if (!has_short_form(job)) {
        s->dequantize = BENCH_FUNCTION(job, qnt_dequantize);
        return call_dequantize;
    }
    return config->encoding.type == QNT_INT8 ? USE_SHORT_FORM(dequantize_i8_f32)
                                             : USE_SHORT_FORM(dequantize_u8_f32);
}

static qnt_status call_minmax(void *state) {
    const affine_state *s = state;
    const bench_affine_problem *p = &s->problem;
    float *mins = p->output;
    const qnt_status status =
        s->minmax(&p->input, &p->encoding, mins, mins + p->groups, p->groups, s->threads);
    /* The outputs are defined even then, and a short column of the NaN data can have no finite value. */
    return status == QNT_ERROR_EMPTY ? QNT_OK : status;
}

static qnt_status call_minmax_f32(void *state) {
    const affine_state *s = state;
    float *range = s->problem.output;
    return ((__typeof__(qnt_minmax_f32) *)s->short_form)(s->problem.input.data, s->problem.input.dims[1],
                                                         range, range + 1);
}

bench_call *bench_set_up_minmax(bench_job *job) {
    affine_state *s = start_on_reals(job);
    finish(job, &s->problem, "minmax", QNT_FLOAT32, 2 * s->problem.groups);
    if (has_short_form(job))
        return USE_SHORT_FORM(minmax_f32);
    s->minmax = BENCH_FUNCTION(job, qnt_minmax);
    return call_minmax;
}
