/* oneDNN's reorder, which quantizes and dequantizes per tensor and per channel. */
#include <dnnl.h>
#include <stdlib.h>

#include "bench/peer.h"
#include "bench/problems/affine.h"

typedef struct reorder {
    dnnl_engine_t engine;
    dnnl_stream_t stream;
    dnnl_primitive_attr_t attributes;
    dnnl_primitive_desc_t description;
    dnnl_primitive_t primitive;
    dnnl_exec_arg_t arguments[2];
} reorder;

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

/* Success is 0 in oneDNN. */
static bool create(reorder *r, const bench_affine_problem *p) {
    const dnnl_dims_t dims = {(dnnl_dim_t)p->input.dims[0], (dnnl_dim_t)p->input.dims[1]};
    dnnl_memory_desc_t from, to;
    r->arguments[0].arg = DNNL_ARG_SRC;
    r->arguments[1].arg = DNNL_ARG_DST;
    return !dnnl_engine_create(&r->engine, dnnl_cpu, 0) &&
           !dnnl_stream_create(&r->stream, r->engine, dnnl_stream_default_flags) &&
           !dnnl_memory_desc_init_by_tag(&from, 2, dims, type_of(p->input.type), dnnl_ab) &&
           !dnnl_memory_desc_init_by_tag(&to, 2, dims, type_of(p->output_type), dnnl_ab) &&
           !dnnl_memory_create(&r->arguments[0].memory, &from, r->engine, (void *)p->input.data) &&
           !dnnl_memory_create(&r->arguments[1].memory, &to, r->engine, p->output) &&
           !dnnl_primitive_attr_create(&r->attributes) && set_params(r->attributes, p) &&
           !dnnl_reorder_primitive_desc_create(&r->description, &from, r->engine, &to, r->engine,
                                               r->attributes) &&
           !dnnl_primitive_create(&r->primitive, r->description);
}

static void release(void *state) {
    reorder *r = state;
    dnnl_primitive_destroy(r->primitive);
    dnnl_primitive_desc_destroy(r->description);
    dnnl_primitive_attr_destroy(r->attributes);
    dnnl_memory_destroy(r->arguments[0].memory);
    dnnl_memory_destroy(r->arguments[1].memory);
    dnnl_stream_destroy(r->stream);
    dnnl_engine_destroy(r->engine);
    free(r);
}

static void *prepare(const void *problem) {
    reorder *r = can_do(problem) ? calloc(1, sizeof *r) : NULL;
    if (!r || create(r, problem))
        return r;
    release(r);
    return NULL;
}

static bool run(void *state) {
    const reorder *r = state;
    return !dnnl_primitive_execute(r->primitive, r->stream, 2, r->arguments) && !dnnl_stream_wait(r->stream);
}

static const bench_adapter adapters[] = {
    {.operation = "quantize", .prepare = prepare, .run = run, .release = release},
    {.operation = "dequantize", .prepare = prepare, .run = run, .release = release},
};
BENCH_PEER("onednn", adapters);
