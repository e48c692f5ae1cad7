/* The ops of rustorch.json that choose parameters and quantize. */
#include "verify/known_answers/op.h"

static qnt_encoding scheme_of(op_case *c) {
    return (qnt_encoding){.scheme = op_flag(c, "symmetric") ? QNT_SYMMETRIC : QNT_ASYMMETRIC,
                          .keep_range = !op_flag(c, "widen"),
                          .ties = op_ties(c)};
}

/* Limits of 0 and 0 mean "none" to the API, so that empty range is passed as another. */
static void read_limits(op_case *c, qnt_encoding *encoding) {
    encoding->type = QNT_INT32;
    encoding->qmin = op_int32(c, "qmin");
    encoding->qmax = op_int32(c, "qmax");
    if (encoding->qmin == 0 && encoding->qmax == 0)
        encoding->qmin = 1;
}

static qnt_tensor shaped_tensor(op_case *c) {
    qnt_tensor x = {.type = QNT_FLOAT32};
    size_t n = 0, elements = 0;
    const int32_t *shape = op_codes(c, "shape", QNT_INT32, &x.rank);
    x.data = op_floats(c, "x", &n);
    for (size_t axis = 0; axis < x.rank && axis < QNT_MAX_RANK; axis++)
        x.dims[axis] = (size_t)shape[axis];
    if (qnt_element_count(&x, &elements) != QNT_OK || elements != n)
        op_fail(c, "\"shape\" does not fit the %zu values of \"x\"", n);
    return x;
}

static json_t *pair_result(float scale, int32_t zero_point) {
    return json_pack("{sosi}", "scale", op_real(scale), "zero_point", zero_point);
}

static json_t *params_from_range(op_case *c) {
    qnt_encoding encoding = scheme_of(c);
    read_limits(c, &encoding);
    float scale = 0;
    int32_t zero_point = 0;
    op_try(c, qnt_params_from_range(op_float(c, "lo"), op_float(c, "hi"), &encoding, &scale, &zero_point));
    return pair_result(scale, zero_point);
}

static json_t *params(op_case *c) {
    const qnt_encoding encoding = scheme_of(c);
    qnt_tensor x = {.type = QNT_FLOAT32, .rank = 1};
    x.data = op_floats(c, "x", &x.dims[0]);
    float scale = 0;
    int32_t zero_point = 0;
    op_try(c, qnt_choose_params(&x, &encoding, &scale, &zero_point, 1, NULL));
    return pair_result(scale, zero_point);
}

static json_t *params_per_channel(op_case *c) {
    const qnt_tensor x = shaped_tensor(c);
    qnt_encoding encoding = scheme_of(c);
    encoding.granularity = QNT_PER_AXIS;
    encoding.axis = op_int32(c, "axis");
    size_t count = 0;
    op_try(c, qnt_group_count(&x, &encoding, &count));
    float *scales = op_allocate(c, count, sizeof *scales);
    int32_t *zero_points = op_allocate(c, count, sizeof *zero_points);
    op_try(c, qnt_choose_params(&x, &encoding, scales, zero_points, count, NULL));
    return json_pack("{soso}", "scales", op_float_list(scales, count), "zero_points",
                     op_code_list(zero_points, QNT_INT32, count));
}

static json_t *quantize_per_channel(op_case *c) {
    const qnt_tensor x = shaped_tensor(c);
    qnt_encoding encoding = {.granularity = QNT_PER_AXIS, .axis = op_int32(c, "axis"), .ties = op_ties(c)};
    read_limits(c, &encoding);
    if (encoding.qmin >= INT8_MIN && encoding.qmax <= INT8_MAX)
        encoding.type = QNT_INT8;
    size_t count = 0, zero_point_count = 0;
    const float *scales = op_floats(c, "scales", &count);
    const int32_t *zero_points = op_codes(c, "zero_points", QNT_INT32, &zero_point_count);
    const size_t n = json_array_size(op_field(c, "x"));
    void *codes = op_allocate(c, n, sizeof(int32_t));
    /* The API has one count for both lists, so it cannot be given two that differ. */
    op_try(c, count != zero_point_count
                  ? QNT_ERROR_COUNT
                  : qnt_quantize(&x, &encoding, scales, zero_points, count, codes, NULL));
    return op_code_list(codes, encoding.type, n);
}

const op_row affine_ops[] = {
    {"params_from_range", params_from_range, OP_F32},
    {"params", params, OP_F32},
    {"params_per_channel", params_per_channel, OP_F32},
    {"quantize_per_channel", quantize_per_channel, OP_F32},
    {0},
};
