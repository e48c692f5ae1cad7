/* The ops of mnn.json that quantize weights and run a convolution, and the products of field-cases.json. */
#include <string.h>

#include "verify/known_answers/op.h"

enum { LARGEST_EXTENT = 4096 };

static json_t *quantize_weights(op_case *c) {
    size_t n = 0, count = 0;
    const float *w = op_floats(c, "w", &n);
    const float *scales = op_floats(c, "scales", &count);
    const size_t rows = op_size(c, "rows");
    if (rows == 0 || n % rows != 0)
        op_fail(c, "\"rows\" does not divide the %zu values of \"w\"", n);
    const qnt_encoding encoding = {.granularity = QNT_PER_ROW,
                                   .qmin = op_int32(c, "clamp_min"),
                                   .qmax = op_int32(c, "clamp_max"),
                                   .ties = op_ties(c),
                                   .reciprocal = op_flag(c, "reciprocal")};
    int8_t *codes = op_allocate(c, n, 1);
    op_try(c, qnt_quantize(&(qnt_tensor){w, QNT_FLOAT32, 2, {rows, n / rows}}, &encoding, scales, NULL, count,
                           codes, NULL));
    return op_code_list(codes, QNT_INT8, n);
}

static qnt_type byte_type(op_case *c, const char *key) {
    return op_choice(c, key, (const char *const[]){"int8", "uint8", NULL}) == 0 ? QNT_INT8 : QNT_UINT8;
}

static void read_extents(op_case *c, const char *key, size_t *extents, size_t count) {
    size_t n = 0;
    const int32_t *values = op_codes(c, key, QNT_INT32, &n);
    for (size_t i = 0; i < count; i++) {
        if (n != count || values[i] < 0 || values[i] > LARGEST_EXTENT)
            op_fail(c, "\"%s\" must hold %zu numbers from 0 to %d", key, count, LARGEST_EXTENT);
        extents[i] = (size_t)values[i];
    }
}

static void check_length(op_case *c, const char *key, size_t length, size_t wanted) {
    if (length != wanted)
        op_fail(c, "\"%s\" has %zu values, but its shape needs %zu", key, length, wanted);
}

static const void *read_codes(op_case *c, const char *key, qnt_type type, size_t wanted) {
    size_t n = 0;
    const void *codes = op_codes(c, key, type, &n);
    check_length(c, key, n, wanted);
    return codes;
}

static json_t *gemm(op_case *c) {
    const size_t m = op_size(c, "m"), n = op_size(c, "n"), k = op_size(c, "k");
    const qnt_type a_type = byte_type(c, "a_dtype"), b_type = byte_type(c, "b_dtype");
    const int32_t a_zero_point = op_int32(c, "a_zero_point"), b_zero_point = op_int32(c, "b_zero_point");
    const void *a = read_codes(c, "a", a_type, m * k);
    const qnt_weights_spec spec = {read_codes(c, "b", b_type, k * n),
                                   b_type,
                                   n,
                                   k,
                                   .transposed = true,
                                   .zero_points = &b_zero_point,
                                   .zero_point_count = 1};
    int32_t *sums = op_allocate(c, m * n, sizeof *sums);
    qnt_weights *packed = NULL;
    op_try(c, qnt_weights_pack(&spec, NULL, 0, &packed));
    const qnt_status status = qnt_gemm(a, a_type, m, 0, a_zero_point, packed, sums, 0, NULL);
    qnt_weights_free(packed);
    op_try(c, status);
    return json_pack("{so}", "acc", op_code_list(sums, QNT_INT32, m * n));
}

static void *transposed(op_case *c, const void *data, size_t rows, size_t columns, size_t size) {
    char *result = op_allocate(c, rows * columns, size);
    for (size_t i = 0; i < rows * columns; i++)
        memcpy(result + (i % columns * rows + i / columns) * size, (const char *)data + i * size, size);
    return result;
}

static void read_filter(op_case *c, qnt_layer_spec *spec) {
    size_t shape[4];
    read_extents(c, "w_shape", shape, 4);
    if (shape[1] * spec->groups != spec->input_channels || shape[2] * shape[3] == 0)
        op_fail(c, "\"w_shape\" does not fit \"x_shape\"");
    spec->output_channels = shape[0];
    spec->kernel[0] = shape[2];
    spec->kernel[1] = shape[3];
    spec->weights = read_codes(c, "w", spec->weight_type, shape[0] * shape[1] * shape[2] * shape[3]);
}

/* The files hold one image, channels first. The result's shape goes into `shape` in the same order. */
static json_t *convolve(op_case *c, const qnt_layer_spec *spec, size_t shape[3]) {
    const size_t height = shape[1], width = shape[2], size = spec->output_type == QNT_INT32 ? 4 : 1;
    const void *x = transposed(c, read_codes(c, "x", spec->input_type, shape[0] * height * width), shape[0],
                               height * width, 1);
    size_t bytes = 0;
    qnt_layer *layer = NULL;
    op_try(c, qnt_layer_size(spec, &bytes));
    op_try(c, qnt_layer_create(spec, op_allocate(c, bytes, 1), bytes, &layer));
    op_try(c, qnt_layer_output_size(layer, height, width, &shape[1], &shape[2]));
    shape[0] = spec->output_channels;
    const size_t pixels = shape[1] * shape[2];
    void *y = op_allocate(c, pixels, shape[0] * size);
    op_try(c, qnt_layer_convolve(layer, x, 1, height, width, y, NULL));
    return op_code_list(transposed(c, y, pixels, shape[0], size), spec->output_type, pixels * shape[0]);
}

static json_t *conv2d(op_case *c) {
    size_t shape[4];
    read_extents(c, "x_shape", shape, 4);
    const int32_t weight_zero_point = op_int32(c, "w_zero_point");
    qnt_layer_spec spec = {.input_channels = shape[1],
                           .groups = 1,
                           .input_type = byte_type(c, "x_dtype"),
                           .input_zero_point = op_int32(c, "x_zero_point"),
                           .weight_type = byte_type(c, "w_dtype"),
                           .weight_zero_points = &weight_zero_point,
                           .weight_zero_point_count = 1,
                           .output_type = QNT_INT32};
    read_extents(c, "pads", spec.pads, 4);
    read_extents(c, "strides", spec.strides, 2);
    read_filter(c, &spec);
    json_t *sums = convolve(c, &spec, shape + 1);
    return json_pack("{s[iiii]so}", "shape", 1, (int)shape[1], (int)shape[2], (int)shape[3], "acc", sums);
}

static json_t *conv_int8(op_case *c) {
    size_t shape[3], biases = 0;
    read_extents(c, "x_shape", shape, 3);
    const size_t pad = (size_t)op_integer(c, "pad", 0, LARGEST_EXTENT), stride = op_size(c, "stride");
    /* MNN's relu6 sets no ceiling of its own. */
    const bool rectified = op_flag(c, "relu") || op_flag(c, "relu6");
    qnt_layer_spec spec = {.input_channels = shape[0],
                           .groups = op_flag(c, "depthwise") ? shape[0] : 1,
                           .strides = {stride, stride},
                           .pads = {pad, pad, pad, pad},
                           .input_scale = op_float(c, "in_scale"),
                           .input_zero_point = op_int32(c, "in_zero"),
                           .bias = op_floats(c, "bias", &biases),
                           .activation = rectified ? QNT_ACTIVATION_RELU : QNT_ACTIVATION_NONE,
                           .output_scale = op_float(c, "out_scale"),
                           .output_zero_point = op_int32(c, "out_zero"),
                           .qmin = op_int32(c, "clamp_min"),
                           .qmax = op_int32(c, "clamp_max"),
                           .mode = QNT_LAYER_FLOAT_BIAS};
    spec.weight_scales = op_floats(c, "weight_scales", &spec.weight_scale_count);
    read_filter(c, &spec);
    check_length(c, "bias", biases, spec.output_channels);
    c->tolerance = op_double(c, "tolerance");
    c->tolerant_key = "q";
    json_t *codes = convolve(c, &spec, shape);
    return json_pack("{s[iii]so}", "shape", (int)shape[0], (int)shape[1], (int)shape[2], "q", codes);
}

const op_row layers_ops[] = {{"quantize_weights", quantize_weights, OP_F32},
                             {"conv_int8", conv_int8, OP_F32},
                             {"gemm", gemm, OP_F32},
                             {"conv2d", conv2d, OP_F32},
                             {0}};
