/* Every layer as oneDNN's convolution, with the weights in the layout that it prefers. Its matmul is slower.
 */
#include "bench/peers/onednn/primitive.h"
#include "bench/problems/layer.h"

static dnnl_memory_desc_t describe_weights(primitive *c, const qnt_layer_spec *s, bool any_layout) {
    const dnnl_dims_t dims = {s->groups, s->output_channels / s->groups, s->input_channels / s->groups,
                              s->kernel[0], s->kernel[1]};
    if (s->groups > 1)
        return describe(c, 5, dims, dnnl_s8, any_layout ? dnnl_format_tag_any : dnnl_gohwi);
    return describe(c, 4, (dnnl_dims_t){dims[1], dims[2], dims[3], dims[4]}, dnnl_s8,
                    any_layout ? dnnl_format_tag_any : dnnl_ohwi);
}

static bool plan(primitive *c, const bench_layer_problem *p) {
    const qnt_layer_spec *s = &p->spec;
    const dnnl_dims_t x = {1, s->input_channels, p->height, p->width};
    const dnnl_dims_t y = {1, s->output_channels, p->output_height, p->output_width};
    const int per_channel = s->groups > 1 ? 3 : 1;
    /* The input and output scales are 1, so the weights' scales are the multipliers. */
    return s->input_scale == 1 && s->output_scale == 1 &&
           !dnnl_primitive_attr_set_scales_mask(c->attributes, DNNL_ARG_WEIGHTS, per_channel) &&
           !dnnl_convolution_forward_primitive_desc_create(
               &c->plan, c->engine, dnnl_forward_inference, dnnl_convolution_direct,
               describe(c, 4, x, dnnl_u8, dnnl_nhwc), describe_weights(c, s, true),
               describe(c, 1, (dnnl_dims_t){s->output_channels}, dnnl_f32, dnnl_x),
               describe(c, 4, y, dnnl_s8, dnnl_nhwc), (dnnl_dims_t){s->strides[0], s->strides[1]}, NULL,
               (dnnl_dims_t){s->pads[0], s->pads[1]}, (dnnl_dims_t){s->pads[2], s->pads[3]}, c->attributes) &&
           !dnnl_primitive_create(&c->handle, c->plan);
}

/* The weights are the first argument. */
static bool pack_weights(primitive *c, const qnt_layer_spec *s) {
    const_dnnl_memory_desc_t plain = describe_weights(c, s, false);
    const_dnnl_memory_desc_t packed = dnnl_primitive_desc_query_md(c->plan, dnnl_query_weights_md, 0);
    dnnl_exec_arg_t arguments[] = {{DNNL_ARG_FROM, NULL}, {DNNL_ARG_TO, c->arguments[0].memory}};
    dnnl_primitive_desc_t reorder_plan = NULL;
    dnnl_primitive_t reorder = NULL;
    const bool done =
        !dnnl_memory_create(&arguments[0].memory, plain, c->engine, (void *)s->weights) &&
        !dnnl_reorder_primitive_desc_create(&reorder_plan, plain, c->engine, packed, c->engine, NULL) &&
        !dnnl_primitive_create(&reorder, reorder_plan) &&
        !dnnl_primitive_execute(reorder, c->stream, 2, arguments) && !dnnl_stream_wait(c->stream);
    dnnl_primitive_destroy(reorder);
    dnnl_primitive_desc_destroy(reorder_plan);
    dnnl_memory_destroy(arguments[0].memory);
    return done;
}

/* It adds the bias after scaling, so a sum very near a tie can round the other way. */
static bool bind_scales_and_bias(primitive *c, const qnt_layer_spec *s) {
    float *scales = bind_vector(c, DNNL_ARG_ATTR_SCALES | DNNL_ARG_WEIGHTS, dnnl_f32, s->output_channels);
    float *bias = bind_vector(c, DNNL_ARG_BIAS, dnnl_f32, s->output_channels);
    for (size_t i = 0; scales && bias && i < s->output_channels; i++) {
        scales[i] = s->weight_scales[i];
        bias[i] = (float)s->bias_codes[i] * scales[i];
    }
    return scales && bias;
}

static bool create(primitive *c, const void *problem) {
    const bench_layer_problem *p = problem;
    return plan(c, p) && bind(c, DNNL_ARG_WEIGHTS, DNNL_MEMORY_ALLOCATE) && bind(c, DNNL_ARG_SRC, p->x) &&
           bind(c, DNNL_ARG_DST, p->y) && bind_scales_and_bias(c, &p->spec) && pack_weights(c, &p->spec);
}

static const bench_adapter adapters[] = {
    {.operation = "layer", .prepare = prepare, .run = run, .release = release}};

BENCH_PEER("onednn", adapters);
