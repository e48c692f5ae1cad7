/* oneDNN's reorder, which quantizes and dequantizes per tensor and per channel. */
#include "bench/peers/onednn/primitive.h"
#include "bench/problems/affine.h"

static dnnl_data_type_t type_of(qnt_type type) {
    switch (type) {
    case QNT_FLOAT32: return dnnl_f32;
    case QNT_INT8: return dnnl_s8;
    case QNT_UINT8: return dnnl_u8;
    default: return dnnl_data_type_undef;
    }
}

/* It takes one zero point for the whole tensor. */
static bool can_do(const bench_affine_problem *p) {
    const qnt_encoding *e = &p->encoding;
    if (!type_of(p->input.type) || !type_of(p->output_type) || e->granularity > QNT_PER_AXIS || e->scheme ||
        e->ties || e->qmin || e->qmax)
        return false;
    for (size_t i = 1; i < p->groups; i++) {
        if (p->zero_points[i] != p->zero_points[0])
            return false;
    }
    return true;
}

/* It is spared the division by getting the reciprocals. */
static bool set_params(primitive *c, const bench_affine_problem *p) {
    const bool quantizing = p->input.type == QNT_FLOAT32;
    const int mask = p->encoding.granularity == QNT_PER_AXIS ? 1 << (p->encoding.axis & 1) : 0;
    float *factors = bind_vector(c, DNNL_ARG_ATTR_SCALES | DNNL_ARG_SRC, dnnl_f32, p->groups);
    if (!factors || dnnl_primitive_attr_set_scales_mask(c->attributes, DNNL_ARG_SRC, mask))
        return false;
    for (size_t i = 0; i < p->groups; i++)
        factors[i] = quantizing ? 1 / p->scales[i] : p->scales[i];
    if (!p->zero_points[0])
        return true;
    const int codes = quantizing ? DNNL_ARG_DST : DNNL_ARG_SRC;
    int32_t *zero_point = bind_vector(c, DNNL_ARG_ATTR_ZERO_POINTS | codes, dnnl_s32, 1);
    if (zero_point)
        *zero_point = p->zero_points[0];
    return zero_point && !dnnl_primitive_attr_set_zero_points_mask(c->attributes, codes, 0);
}

static bool create(primitive *c, const void *problem) {
    const bench_affine_problem *p = problem;
    const dnnl_dims_t dims = {(dnnl_dim_t)p->input.dims[0], (dnnl_dim_t)p->input.dims[1]};
    return can_do(p) && set_params(c, p) &&
           !dnnl_reorder_primitive_desc_create(
               &c->plan, describe(c, 2, dims, type_of(p->input.type), dnnl_ab), c->engine,
               describe(c, 2, dims, type_of(p->output_type), dnnl_ab), c->engine, c->attributes) &&
           !dnnl_primitive_create(&c->handle, c->plan) && bind(c, DNNL_ARG_SRC, p->input.data) &&
           bind(c, DNNL_ARG_DST, p->output);
}

static const bench_adapter adapters[] = {
    {.operation = "quantize", .prepare = prepare, .run = run, .release = release},
    {.operation = "dequantize", .prepare = prepare, .run = run, .release = release},
};
BENCH_PEER("onednn", adapters);
