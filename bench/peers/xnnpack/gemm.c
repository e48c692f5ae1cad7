/* Every layer as XNNPACK's per-channel convolution, which picks its GEMM or depthwise kernels by the shape.
 */
#include <stdlib.h>
#include <xnnpack.h>

#include "bench/peer.h"
#include "bench/problems/layer.h"

enum { CACHE_LINE = 64 };

typedef struct convolution {
    xnn_operator_t op;
    int8_t *x;
} convolution;

static void release(void *state) {
    convolution *c = state;
    if (c->op)
        xnn_delete_operator(c->op);
    free(c->x);
    free(c);
}

/* Its fast kernels take int8, so it gets the same values in that form, and the spare bytes that it reads. */
static int8_t *signed_copy(const uint8_t *x, size_t n) {
    int8_t *copy = aligned_alloc(CACHE_LINE, (n + XNN_EXTRA_BYTES) / CACHE_LINE * CACHE_LINE + CACHE_LINE);
    for (size_t i = 0; copy && i < n; i++)
        copy[i] = (int8_t)(x[i] - 128);
    return copy;
}

static void *prepare(const void *problem) {
    const bench_layer_problem *p = problem;
    const qnt_layer_spec *s = &p->spec;
    convolution *c = calloc(1, sizeof *c);
    if (!c)
        return NULL;
    c->x = signed_copy(p->x, p->height * p->width * s->input_channels);
    if (c->x &&
        xnn_create_convolution2d_nhwc_qc8(
            s->pads[0], s->pads[3], s->pads[2], s->pads[1], s->kernel[0], s->kernel[1], s->strides[0],
            s->strides[1], s->dilations[0], s->dilations[1], s->groups, s->input_channels / s->groups,
            s->output_channels / s->groups, s->input_channels, s->output_channels, INT8_MIN, s->input_scale,
            s->weight_scales, s->weights, s->bias_codes, 0, s->output_scale, INT8_MIN, INT8_MAX, 0,
            &c->op) == xnn_status_success &&
        xnn_setup_convolution2d_nhwc_qc8(c->op, 1, p->height, p->width, c->x, p->y, NULL) ==
            xnn_status_success)
        return c;
    release(c);
    return NULL;
}

static bool run(void *state) {
    const convolution *c = state;
    return xnn_run_operator(c->op, NULL) == xnn_status_success;
}

static const bench_adapter adapters[] = {
    {.operation = "layer", .prepare = prepare, .run = run, .release = release}};

BENCH_PEER("xnnpack", adapters);
