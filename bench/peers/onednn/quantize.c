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

static bool set_params(dnnl_primitive_attr_t attributes, const bench_affine_problem *p) {
    const bool quantizing = p->input.type == QNT_FLOAT32;
    float *factors = malloc(p->groups * sizeof *factors);
    if (!factors)
        return false;
    for (size_t i = 0; i < p->groups; i++)
        factors[i] = quantizing ? 1 / p->scales[i] : p->scales[i];
    const int mask = p->encoding.granularity == QNT_PER_AXIS ? 1 << (p->encoding.axis & 1) : 0;
    const dnnl_status_t status =
        dnnl_primitive_attr_set_output_scales(attributes, (dnnl_dim_t)p->groups, mask, factors);
    free(factors);
    const int codes = quantizing ? DNNL_ARG_DST : DNNL_ARG_SRC;
    return !status && !(p->zero_points[0] &&
                        dnnl_primitive_attr_set_zero_points(attributes, codes, 1, 0, p->zero_points));
}

static bool create(primitive *c, const void *problem) {
    const bench_affine_problem *p = problem;
    const dnnl_dims_t dims = {(dnnl_dim_t)p->input.dims[0], (dnnl_dim_t)p->input.dims[1]};
    dnnl_memory_desc_t from, to;
    return can_do(p) && !dnnl_memory_desc_init_by_tag(&from, 2, dims, type_of(p->input.type), dnnl_ab) &&
           !dnnl_memory_desc_init_by_tag(&to, 2, dims, type_of(p->output_type), dnnl_ab) &&
           set_params(c->attributes, p) &&
           !dnnl_reorder_primitive_desc_create(&c->plan, &from, c->engine, &to, c->engine, c->attributes) &&
           !dnnl_primitive_create(&c->handle, c->plan) && bind(c, DNNL_ARG_SRC, p->input.data) &&
           bind(c, DNNL_ARG_DST, p->output);
}

static const bench_adapter adapters[] = {
    {.operation = "quantize", .prepare = prepare, .run = run, .release = release},
    {.operation = "dequantize", .prepare = prepare, .run = run, .release = release},
};
BENCH_PEER("onednn", adapters);
