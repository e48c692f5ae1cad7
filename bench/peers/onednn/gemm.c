/* Every layer as oneDNN's convolution, with the weights in the layout that it prefers. Its matmul is slower.
 */
#include "bench/peers/onednn/primitive.h"
#include "bench/problems/layer.h"

/* A failure leaves it empty, which its next user refuses. */
static dnnl_memory_desc_t describe(int rank, const dnnl_dims_t dims, dnnl_data_type_t type,
                                   dnnl_format_tag_t tag) {
    dnnl_memory_desc_t description = {0};
    dnnl_memory_desc_init_by_tag(&description, rank, dims, type, tag);
    return description;
}

static dnnl_memory_desc_t describe_weights(const qnt_layer_spec *s, bool any_layout) {
    const dnnl_dims_t dims = {s->groups, s->output_channels / s->groups, s->input_channels / s->groups,
                              s->kernel[0], s->kernel[1]};
    if (s->groups > 1)
        return describe(5, dims, dnnl_s8, any_layout ? dnnl_format_tag_any : dnnl_gohwi);
    return describe(4, (dnnl_dims_t){dims[1], dims[2], dims[3], dims[4]}, dnnl_s8,
                    any_layout ? dnnl_format_tag_any : dnnl_ohwi);
}

static bool plan(primitive *c, const bench_layer_problem *p) {
    const qnt_layer_spec *s = &p->spec;
    const dnnl_memory_desc_t x =
        describe(4, (dnnl_dims_t){1, s->input_channels, p->height, p->width}, dnnl_u8, dnnl_nhwc);
    const dnnl_memory_desc_t y = describe(
        4, (dnnl_dims_t){1, s->output_channels, p->output_height, p->output_width}, dnnl_s8, dnnl_nhwc);
    const dnnl_memory_desc_t weights = describe_weights(s, true);
    const dnnl_memory_desc_t bias = describe(1, (dnnl_dims_t){s->output_channels}, dnnl_s32, dnnl_x);
    const int per_channel = 1 << 1;
    dnnl_convolution_desc_t operation;
    /* The input and output scales are 1, so the weights' scales are the multipliers. */
    return s->input_scale == 1 && s->output_scale == 1 &&
           !dnnl_convolution_forward_desc_init(
               &operation, dnnl_forward_inference, dnnl_convolution_direct, &x, &weights, &bias, &y,
               (dnnl_dims_t){s->strides[0], s->strides[1]}, (dnnl_dims_t){s->pads[0], s->pads[1]},
               (dnnl_dims_t){s->pads[2], s->pads[3]}) &&
           !dnnl_primitive_attr_set_output_scales(c->attributes, s->output_channels, per_channel,
                                                  s->weight_scales) &&
           !dnnl_primitive_desc_create(&c->plan, &operation, c->attributes, c->engine, NULL) &&
           !dnnl_primitive_create(&c->handle, c->plan);
}

/* The weights are the first argument. */
static bool pack_weights(primitive *c, const qnt_layer_spec *s) {
    const dnnl_memory_desc_t plain = describe_weights(s, false);
    const dnnl_memory_desc_t *packed = dnnl_primitive_desc_query_md(c->plan, dnnl_query_weights_md, 0);
    dnnl_exec_arg_t arguments[] = {{DNNL_ARG_FROM, NULL}, {DNNL_ARG_TO, c->arguments[0].memory}};
    dnnl_primitive_desc_t reorder_plan = NULL;
    dnnl_primitive_t reorder = NULL;
    const bool done =
        !dnnl_memory_create(&arguments[0].memory, &plain, c->engine, (void *)s->weights) &&
        !dnnl_reorder_primitive_desc_create(&reorder_plan, &plain, c->engine, packed, c->engine, NULL) &&
        !dnnl_primitive_create(&reorder, reorder_plan) &&
        !dnnl_primitive_execute(reorder, c->stream, 2, arguments) && !dnnl_stream_wait(c->stream);
    dnnl_primitive_destroy(reorder);
    dnnl_primitive_desc_destroy(reorder_plan);
    dnnl_memory_destroy(arguments[0].memory);
    return done;
}

static bool create(primitive *c, const void *problem) {
    const bench_layer_problem *p = problem;
    return plan(c, p) && bind(c, DNNL_ARG_WEIGHTS, DNNL_MEMORY_ALLOCATE) && bind(c, DNNL_ARG_SRC, p->x) &&
           bind(c, DNNL_ARG_BIAS, p->spec.bias_codes) && bind(c, DNNL_ARG_DST, p->y) &&
           pack_weights(c, &p->spec);
}

static const bench_adapter adapters[] = {
    {.operation = "layer", .prepare = prepare, .run = run, .release = release}};

BENCH_PEER("onednn", adapters);
