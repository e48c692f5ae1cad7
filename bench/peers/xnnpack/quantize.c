/* XNNPACK's convert operator, which serves the families convert, quantize and dequantize. */
#include <xnnpack.h>

#include "bench/peer.h"
#include "bench/problems/affine.h"

/* With one channel and a batch of n, XNNPACK calls its kernel once for all the elements. */
#define MAKE(types, ...)                                                                   \
    (xnn_create_convert_nc_##types(1, 1, 1, __VA_ARGS__, &op) == xnn_status_success &&     \
     xnn_setup_convert_nc_##types(op, p->input.dims[1], p->input.data, p->output, NULL) == \
         xnn_status_success)

static void release(void *op) {
    if (op)
        xnn_delete_operator(op);
}

static void *keep_if(bool ready, xnn_operator_t op) {
    if (!ready)
        release(op);
    return ready ? op : NULL;
}

static bool is_plain(const bench_affine_problem *p) {
    const qnt_encoding *e = &p->encoding;
    return e->granularity == QNT_PER_TENSOR && e->ties == QNT_TIES_EVEN && !e->qmin && !e->qmax;
}

static void *prepare_quantize(const void *problem) {
    const bench_affine_problem *p = problem;
    if (!is_plain(p) || p->input.type != QNT_FLOAT32)
        return NULL;
    const int narrow = p->encoding.scheme == QNT_SYMMETRIC;
    xnn_operator_t op = NULL;
    bool ready = false;
    if (p->output_type == QNT_INT8)
        ready =
            MAKE(f32_qs8, p->scales[0], (int8_t)p->zero_points[0], (int8_t)(INT8_MIN + narrow), INT8_MAX, 0);
    else if (p->output_type == QNT_UINT8)
        ready = MAKE(f32_qu8, p->scales[0], (uint8_t)p->zero_points[0], (uint8_t)narrow, UINT8_MAX, 0);
    return keep_if(ready, op);
}

static void *prepare_dequantize(const void *problem) {
    const bench_affine_problem *p = problem;
    if (!is_plain(p) || p->output_type != QNT_FLOAT32)
        return NULL;
    xnn_operator_t op = NULL;
    bool ready = false;
    if (p->input.type == QNT_INT8)
        ready = MAKE(qs8_f32, p->scales[0], (int8_t)p->zero_points[0], 0);
    else if (p->input.type == QNT_UINT8)
        ready = MAKE(qu8_f32, p->scales[0], (uint8_t)p->zero_points[0], 0);
    return keep_if(ready, op);
}

static void *prepare_convert(const void *problem) {
    const bench_affine_problem *p = problem;
    xnn_operator_t op = NULL;
    bool ready = false;
    if (p->input.type == QNT_FLOAT16 && p->output_type == QNT_FLOAT32)
        ready = MAKE(f16_f32, 0);
    else if (p->input.type == QNT_FLOAT32 && p->output_type == QNT_FLOAT16)
        ready = MAKE(f32_f16, 0);
    return keep_if(ready, op);
}

static bool run(void *op) { return xnn_run_operator(op, NULL) == xnn_status_success; }

static const bench_adapter adapters[] = {
    {.operation = "quantize", .prepare = prepare_quantize, .run = run, .release = release},
    {.operation = "dequantize", .prepare = prepare_dequantize, .run = run, .release = release},
    {.operation = "convert", .prepare = prepare_convert, .run = run, .release = release},
};
BENCH_PEER("xnnpack", adapters);
