/* Every layer as XNNPACK's per-channel convolution, which picks its GEMM or depthwise kernels by the shape.
 */
#include <stdlib.h>

#include "bench/peer.h"
#include "bench/peers/xnnpack/library.h"
#include "bench/problems/layer.h"

enum { CACHE_LINE = 64 };

typedef struct convolution {
    xnn_operator_t op;
    int8_t *x;
    void *workspace;
} convolution;

static void release(void *state) {
    convolution *c = state;
    if (c->op)
        xnn.delete_operator(c->op);
    free(c->x);
    free(c->workspace);
    free(c);
}

/* With the spare bytes that it reads. */
static void *allocate(size_t bytes) {
    return aligned_alloc(CACHE_LINE, (bytes + XNN_EXTRA_BYTES) / CACHE_LINE * CACHE_LINE + CACHE_LINE);
}

/* Its fast kernels take int8, so it gets the same values in that form. */
static int8_t *signed_copy(const uint8_t *x, size_t n) {
    int8_t *copy = allocate(n);
    for (size_t i = 0; copy && i < n; i++)
        copy[i] = (int8_t)(x[i] - 128);
    return copy;
}

static bool create(convolution *c, const bench_layer_problem *p) {
    const qnt_layer_spec *s = &p->spec;
    size_t bytes = 0;
    c->x = signed_copy(p->x, p->height * p->width * s->input_channels);
    if (!c->x ||
        xnn.create_convolution2d_nhwc_qs8_qc8w(
            s->pads[0], s->pads[3], s->pads[2], s->pads[1], s->kernel[0], s->kernel[1], s->strides[0],
            s->strides[1], s->dilations[0], s->dilations[1], s->groups, s->input_channels / s->groups,
            s->output_channels / s->groups, s->input_channels, s->output_channels, INT8_MIN, s->input_scale,
            s->weight_scales, s->weights, s->bias_codes, 0, s->output_scale, INT8_MIN, INT8_MAX, 0,
            UNTIL_2024(NULL) NULL, &c->op) ||
        xnn.reshape_convolution2d_nhwc_qs8_qc8w(c->op, 1, p->height, p->width, &bytes,
                                                UNTIL_2024(&(size_t){0}) NULL, NULL, NULL))
        return false;
    c->workspace = allocate(bytes);
    return c->workspace && !xnn.setup_convolution2d_nhwc_qs8_qc8w(c->op, c->workspace, c->x, p->y);
}

static void *prepare(const void *problem) {
    convolution *c = calloc(1, sizeof *c);
    if (!c || create(c, problem))
        return c;
    release(c);
    return NULL;
}

static bool run(void *state) {
    const convolution *c = state;
    return !xnn.run_operator(c->op, NULL);
}

static const bench_adapter adapters[] = {
    {.operation = "layer", .prepare = prepare, .run = run, .release = release}};

BENCH_PEER("xnnpack", adapters);
