/* XNNPACK's convert operator, which serves the families convert, quantize and dequantize. */
#include "bench/peer.h"
#include "bench/peers/xnnpack/library.h"
#include "bench/problems/affine.h"

static enum xnn_datatype type_of(qnt_type type) {
    switch (type) {
    case QNT_FLOAT32: return xnn_datatype_fp32;
    case QNT_FLOAT16: return xnn_datatype_fp16;
    case QNT_INT8: return xnn_datatype_qint8;
    case QNT_UINT8: return xnn_datatype_quint8;
    default: return xnn_datatype_invalid;
    }
}

static void release(void *op) { xnn.delete_operator(op); }

/* It has vector code for conversions to and from float32. */
static void *convert(const bench_affine_problem *p, const struct xnn_quantization_params *codes) {
    const enum xnn_datatype from = type_of(p->input.type), to = type_of(p->output_type);
    const size_t n = p->input.dims[0] * p->input.dims[1];
    xnn_operator_t op = NULL;
    if (!from || !to || (from == xnn_datatype_fp32) == (to == xnn_datatype_fp32) ||
        xnn.create_unary_elementwise_nc(xnn_unary_convert, from, to, NULL, SINCE_2025(NULL) codes, codes, 0,
                                        &op))
        return NULL;
    if (!xnn.reshape_unary_elementwise_nc(op, 1, n, n, n, NULL) &&
        !xnn.setup_unary_elementwise_nc(op, p->input.data, p->output))
        return op;
    release(op);
    return NULL;
}

static void *prepare_codes(const void *problem) {
    const bench_affine_problem *p = problem;
    const qnt_encoding *e = &p->encoding;
    if (e->granularity != QNT_PER_TENSOR || !type_of(e->type) || e->scheme || e->ties || e->qmin || e->qmax)
        return NULL;
    return convert(p, &(struct xnn_quantization_params){p->zero_points[0], p->scales[0]});
}

static void *prepare_reals(const void *problem) {
    return convert(problem, &(struct xnn_quantization_params){.scale = 1});
}

static bool run(void *op) { return !xnn.run_operator(op, NULL); }

static const bench_adapter adapters[] = {
    {.operation = "quantize", .prepare = prepare_codes, .run = run, .release = release},
    {.operation = "dequantize", .prepare = prepare_codes, .run = run, .release = release},
    {.operation = "convert", .prepare = prepare_reals, .run = run, .release = release},
};
BENCH_PEER("xnnpack", adapters);
