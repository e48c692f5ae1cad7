/* The set-up that the gemm and depthwise cases share. Codes are uniformly random over their whole range,
 * unless a variant asks for weights like real ones. */
#ifndef QNT_BENCH_CASES_LAYER_H
#define QNT_BENCH_CASES_LAYER_H

#include <math.h>

#include "bench/cases/layer_sizes.h"
#include "bench/problems/layer.h"

/* A case's config. Peers are offered NULL, and those with real weights. */
typedef struct layer_variant {
    qnt_type input_type, output_type;
    qnt_layer_mode mode;
    int32_t weight_zero_point;
    bool compact;
    bool real_weights; /* normal values, quantized with a scale for each channel */
} layer_variant;

typedef struct layer_state {
    __typeof__(qnt_layer_convolve) *convolve;
    qnt_layer *layer;
    bench_layer_problem problem;
    const qnt_threads *threads;
} layer_state;

static qnt_status layer_call(void *state) {
    const layer_state *s = state;
    return s->convolve(s->layer, s->problem.x, 1, s->problem.height, s->problem.width, s->problem.y,
                       s->threads);
}

static const int8_t *layer_real_weights(bench_job *job, size_t channels, size_t depth) {
    const float *values = bench_source_values(job, channels * depth);
    int8_t *codes = bench_custom_input(job, QNT_INT8, channels * depth);
    for (size_t first = 0; first < channels * depth; first += depth) {
        float largest = 0;
        for (size_t i = first; i < first + depth; i++)
            largest = fabsf(values[i]) > largest ? fabsf(values[i]) : largest;
        for (size_t i = first; i < first + depth; i++) {
            const float ratio = values[i] / largest;
            codes[i] = (int8_t)(isfinite(ratio) ? lrintf(ratio * INT8_MAX) : 0);
        }
    }
    return codes;
}

static qnt_layer_spec layer_spec(bench_job *job, const layer_variant *variant) {
    const size_t *dims = job->dims;
    const size_t kernel = dims[LAYER_KERNEL], channels = dims[LAYER_OUTPUTS];
    const size_t depth = kernel * kernel * dims[LAYER_INPUTS] / dims[LAYER_GROUPS];
    float *scales = bench_memory(job, channels * sizeof *scales);
    int32_t *bias = bench_memory(job, channels * sizeof *bias);
    for (size_t c = 0; c < channels; c++) {
        /* Few outputs saturate, so a wrong sum shows. */
        scales[c] = (float)(3 + c % 3) * 0.001F / sqrtf((float)depth);
        bias[c] = (int32_t)(bench_random(c) % 2001) - 1000;
    }
    const void *weights = variant->real_weights ? layer_real_weights(job, channels, depth)
                                                : bench_input(job, QNT_INT8, channels * depth, BENCH_BITS);
    job->operations = 2.0 * (double)(depth * channels);
    return (qnt_layer_spec){.input_channels = dims[LAYER_INPUTS],
                            .output_channels = channels,
                            .groups = dims[LAYER_GROUPS],
                            .kernel = {kernel, kernel},
                            .strides = {dims[LAYER_STRIDE], dims[LAYER_STRIDE]},
                            .dilations = {1, 1},
                            .pads = {kernel / 2, kernel / 2, kernel / 2, kernel / 2},
                            .input_type = variant->input_type,
                            .input_scale = 1,
                            .weights = weights,
                            .weight_order = QNT_OHWI,
                            .weight_scales = scales,
                            .weight_scale_count = channels,
                            .weight_zero_points = &variant->weight_zero_point,
                            .weight_zero_point_count = 1,
                            .bias_codes = bias,
                            .output_type = variant->output_type,
                            .output_scale = 1,
                            .mode = variant->mode,
                            .compact = variant->compact};
}

static bench_call *layer_set_up(bench_job *job) {
    static const layer_variant offered = {.input_type = QNT_UINT8, .output_type = QNT_INT8};
    layer_state *s = bench_state(job, sizeof *s);
    bench_layer_problem *p = &s->problem;
    const layer_variant *variant = job->config ? job->config : &offered;
    p->spec = layer_spec(job, variant);
    p->height = job->dims[LAYER_HEIGHT];
    p->width = job->dims[LAYER_WIDTH];
    size_t bytes = 0;
    bench_require(job, BENCH_FUNCTION(job, qnt_layer_size)(&p->spec, &bytes));
    bench_require(
        job, BENCH_FUNCTION(job, qnt_layer_create)(&p->spec, bench_memory(job, bytes), bytes, &s->layer));
    bench_require(job, BENCH_FUNCTION(job, qnt_layer_output_size)(s->layer, p->height, p->width,
                                                                  &p->output_height, &p->output_width));
    const size_t pixels = p->output_height * p->output_width;
    p->x = bench_input(job, p->spec.input_type, p->height * p->width * p->spec.input_channels, BENCH_BITS);
    p->y = bench_output(job, p->spec.output_type, pixels * p->spec.output_channels);
    s->convolve = BENCH_FUNCTION(job, qnt_layer_convolve);
    s->threads = bench_threads(job);
    job->elements = (double)(pixels * p->spec.output_channels);
    job->operations *= (double)pixels;
    if ((variant == &offered || variant->real_weights) && !s->threads)
        bench_offer(job, "layer", p, sizeof *p);
    return layer_call;
}

static const layer_variant layer_int8 = {.input_type = QNT_INT8, .output_type = QNT_INT8};
static const layer_variant layer_gemmlowp = {QNT_UINT8, QNT_INT8, .mode = QNT_LAYER_GEMMLOWP};
static const layer_variant layer_weight_zero_point = {QNT_UINT8, QNT_INT8, .weight_zero_point = 3};

#endif
