/* The ops of tinydnn.json. */
#include "verify/known_answers/op.h"

static qnt_type type_at(op_case *c, const char *key) {
    static const char *const names[] = {"i8", "u8", "i16", "u16", "i32", NULL};
    static const qnt_type types[] = {QNT_INT8, QNT_UINT8, QNT_INT16, QNT_UINT16, QNT_INT32};
    return types[op_choice(c, key, names)];
}

static qnt_code_range range_at(op_case *c, qnt_type type, const char *low, const char *high) {
    const float min = op_float(c, low);
    return (qnt_code_range){type, min, op_float(c, high)};
}

static qnt_code_range only_range(op_case *c) { return range_at(c, type_at(c, "type"), "lo", "hi"); }

static json_t *quantize(op_case *c) {
    size_t n = 0;
    const qnt_code_range to = only_range(c);
    const float *x = op_floats(c, "x", &n);
    void *codes = op_allocate(c, n, sizeof(int32_t));
    op_try(c, qnt_range_quantize(x, codes, n, to, NULL));
    return op_code_list(codes, to.type, n);
}

static json_t *quantize_unclamped(op_case *c) {
    size_t n = 0;
    const qnt_code_range to = only_range(c);
    const float *x = op_floats(c, "x", &n);
    int64_t *codes = op_allocate(c, n, sizeof *codes);
    op_try(c, qnt_range_quantize_unclamped(x, codes, n, to, NULL));
    json_t *list = json_array();
    for (size_t i = 0; i < n; i++)
        json_array_append_new(list, json_integer(codes[i]));
    return list;
}

static json_t *dequantize(op_case *c) {
    size_t n = 0;
    const qnt_code_range from = only_range(c);
    const void *codes = op_codes(c, "q", from.type, &n);
    float *x = op_allocate(c, n, sizeof *x);
    op_try(c, qnt_range_dequantize(codes, x, n, from, NULL));
    return op_float_list(x, n);
}

static json_t *recode(op_case *c, qnt_type from_type, qnt_type to_type, qnt_range_path path) {
    size_t n = 0;
    const qnt_code_range from = range_at(c, from_type, "in_lo", "in_hi");
    const qnt_code_range to = range_at(c, to_type, "out_lo", "out_hi");
    const void *codes = op_codes(c, "q", from_type, &n);
    void *result = op_allocate(c, n, sizeof(int32_t));
    op_try(c, qnt_range_requantize(codes, result, n, from, to, path, NULL));
    return op_code_list(result, to_type, n);
}

static json_t *requantize(op_case *c) {
    const qnt_type from_type = type_at(c, "from_type");
    return recode(c, from_type, type_at(c, "to_type"), QNT_PATH_FLOAT);
}

static json_t *requantize_fixed(op_case *c) {
    if (op_has(c, "float_path")) {
        json_t *by_float = recode(c, QNT_INT32, QNT_UINT8, QNT_PATH_FLOAT);
        const bool equal = json_equal(by_float, op_field(c, "float_path"));
        json_decref(by_float);
        if (!equal)
            op_fail(c, "the float path differs from 'float_path'");
    }
    return recode(c, QNT_INT32, QNT_UINT8, QNT_PATH_FIXED);
}

static json_t *shrink(op_case *c) {
    static const char *const paths[] = {[QNT_PATH_FLOAT] = "float", [QNT_PATH_FIXED] = "fixed", NULL};
    qnt_shrink_options options = {.path = (qnt_range_path)op_choice(c, "path", paths)};
    options.keep_range = !op_flag(c, "widen");
    size_t n = 0;
    const qnt_code_range from = range_at(c, QNT_INT32, "lo", "hi");
    const int32_t *codes = op_codes(c, "q", QNT_INT32, &n);
    uint8_t *result = op_allocate(c, n, sizeof *result);
    qnt_code_range to;
    op_try(c, qnt_range_shrink(codes, result, n, from, &options, &to, NULL));
    return json_pack("{sososo}", "lo", op_real(to.min), "hi", op_real(to.max), "q",
                     op_code_list(result, QNT_UINT8, n));
}

static json_t *level_size(op_case *c) {
    float step = 0;
    op_try(c, qnt_range_step(only_range(c), &step));
    return op_real(step);
}

static json_t *product_range(op_case *c) {
    const qnt_code_range a = range_at(c, type_at(c, "a_type"), "a_lo", "a_hi");
    const qnt_code_range b = range_at(c, type_at(c, "b_type"), "b_lo", "b_hi");
    qnt_code_range product;
    op_try(c, qnt_range_of_product(a, b, type_at(c, "out_type"), &product));
    return json_pack("{soso}", "lo", op_real(product.min), "hi", op_real(product.max));
}

const op_row range_ops[] = {
    {"range_quantize", quantize, OP_F32},
    {"range_quantize_unclamped", quantize_unclamped, OP_F32},
    {"range_dequantize", dequantize, OP_F32},
    {"requantize", requantize, OP_F32},
    {"requantize_fixed", requantize_fixed, OP_F32},
    {"shrink", shrink, OP_F32},
    {"level_size", level_size, OP_F32},
    {"product_range", product_range, OP_F32},
    {0},
};
