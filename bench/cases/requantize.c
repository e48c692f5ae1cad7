#include "bench/problems/requantize.h"

#include <math.h>

#include "bench/case.h"

enum { ACCUMULATOR_BITS = 20 };

typedef struct requantize_config {
    qnt_requantize_mode mode;
    size_t columns; /* 0 for one multiplier and no bias */
    int32_t axis;
} requantize_config;

typedef struct requantize_state {
    bench_requantize_problem problem;
    __typeof__(qnt_requantize) *requantize;
} requantize_state;

static int32_t random_accumulator(size_t index) {
    return (int32_t)bench_random(index) >> (32 - ACCUMULATOR_BITS);
}

/* Multipliers differ a little from channel to channel, and few codes clip. */
static void give_multipliers(bench_job *job, qnt_requantization *how) {
    const bool in_float = how->mode == QNT_REQUANTIZE_FLOAT;
    float *multipliers = in_float ? bench_custom_input(job, QNT_FLOAT32, how->count) : NULL;
    int32_t *q31 = in_float ? NULL : bench_custom_input(job, QNT_INT32, how->count);
    int32_t *shifts = in_float ? NULL : bench_custom_input(job, QNT_INT32, how->count);
    for (size_t i = 0; i < how->count; i++) {
        const float multiplier = ldexpf(0.93F + (float)(i % 61) / 512, 8 - ACCUMULATOR_BITS);
        if (in_float)
            multipliers[i] = multiplier;
        else
            bench_require(job, BENCH_FUNCTION(job, qnt_q31_from_real)(multiplier, &q31[i], &shifts[i]));
    }
    how->multipliers = multipliers;
    how->q31 = q31;
    how->shifts = shifts;
}

static const int32_t *make_accumulators(bench_job *job, size_t n, int32_t divisor) {
    int32_t *values = bench_custom_input(job, QNT_INT32, n);
    for (size_t i = 0; i < n; i++)
        values[i] = random_accumulator(i) / divisor;
    return values;
}

static qnt_status call_requantize(void *state) {
    const requantize_state *s = state;
    return s->requantize(&s->problem.acc, &s->problem.how, s->problem.codes, NULL);
}

static bench_call *set_up_requantize(bench_job *job) {
    const requantize_config *config = job->config;
    const size_t columns = config->columns ? config->columns : job->n;
    requantize_state *s = bench_state(job, sizeof *s);
    bench_requantize_problem *p = &s->problem;
    s->requantize = BENCH_FUNCTION(job, qnt_requantize);
    p->acc = (qnt_tensor){make_accumulators(job, job->n, 1), QNT_INT32, 2, {job->n / columns, columns}};
    p->how = (qnt_requantization){
        .type = QNT_UINT8, .mode = config->mode, .zero_point = 125, .axis = config->axis};
    p->how.count = config->columns ? p->acc.dims[config->axis] : 1;
    give_multipliers(job, &p->how);
    if (config->columns)
        p->how.bias = make_accumulators(job, p->how.count, 16);
    p->codes = bench_output(job, QNT_UINT8, job->n);
    bench_offer(job, "requantize", p, sizeof *p);
    return call_requantize;
}

typedef struct bias_state {
    __typeof__(qnt_quantize_bias) *quantize_bias;
    const float *bias, *scales;
    int32_t *codes;
    size_t n;
} bias_state;

static qnt_status call_quantize_bias(void *state) {
    const bias_state *s = state;
    return s->quantize_bias(s->bias, s->codes, s->n, 0.02F, s->scales, s->n, NULL);
}

static bench_call *set_up_quantize_bias(bench_job *job) {
    bias_state *s = bench_state(job, sizeof *s);
    s->quantize_bias = BENCH_FUNCTION(job, qnt_quantize_bias);
    s->bias = bench_input(job, QNT_FLOAT32, job->n, BENCH_VALUES);
    float *scales = bench_custom_input(job, QNT_FLOAT32, job->n);
    for (size_t i = 0; i < job->n; i++)
        scales[i] = 0.001F * (1 + (float)(i % 61) / 128);
    s->scales = scales;
    s->codes = bench_output(job, QNT_INT32, job->n);
    s->n = job->n;
    return call_quantize_bias;
}

#define REQUANTIZE(name, mode, columns, axis)      \
    .kernel = (name), .set_up = set_up_requantize, \
    .config = &(const requantize_config){mode, columns, axis}, .multiple = (columns)

static const bench_case cases[] = {
    {REQUANTIZE("requantize_float", QNT_REQUANTIZE_FLOAT, 0, 0), .flags = BENCH_HEADLINE},
    {REQUANTIZE("requantize_float", QNT_REQUANTIZE_FLOAT, 256, 0), .variant = "rows",
     .flags = BENCH_IN_CACHE},
    {REQUANTIZE("requantize_float_channels", QNT_REQUANTIZE_FLOAT, 256, 1), .flags = BENCH_IN_CACHE},
    {REQUANTIZE("requantize_float_channels", QNT_REQUANTIZE_FLOAT, 3, 1), .variant = "3-channels",
     .flags = BENCH_AWKWARD},
    {REQUANTIZE("requantize_float_channels", QNT_REQUANTIZE_FLOAT, 9, 0), .variant = "rows-of-9",
     .flags = BENCH_AWKWARD},
    {REQUANTIZE("requantize_q31", QNT_REQUANTIZE_GEMMLOWP, 0, 0)},
    {REQUANTIZE("requantize_q31_channels", QNT_REQUANTIZE_GEMMLOWP, 256, 1), .flags = BENCH_IN_CACHE},
    {.kernel = "quantize_bias", .set_up = set_up_quantize_bias, .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(requantize, cases);
