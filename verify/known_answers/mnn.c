/* The ops of mnn.json for IDST buffers, parameter files and the whole pass. */
#include <stdlib.h>
#include <string.h>

#include "models/mnn/from_params.h"
#include "models/mnn/write.h"
#include "quant/calibrate/state.h"
#include "verify/known_answers/mnn_summary.h"
#include "verify/known_answers/op.h"

enum { MOST_CODES = 1 << 24, FIRST_BYTES = 12 };

typedef struct encoded {
    qnt_idst_layout layout;
    uint8_t *bytes;
} encoded;

/* Also checks that the buffer decodes to q again. */
static encoded encode(op_case *c, const int8_t *q, size_t n) {
    static const char *const forms[] = {"auto", "dense", "sparse", NULL};
    const qnt_idst_options options = {.bits = op_int32(c, "bits"), .form = op_choice(c, "form", forms)};
    const size_t rows = op_size(c, "rows");
    const size_t cols = op_size(c, "cols");
    if ((uint64_t)rows * cols != n)
        op_fail(c, "there are not rows x cols codes");
    encoded result = {0};
    op_try(c, qnt_idst_measure(q, rows, cols, &options, &result.layout));
    result.bytes = op_allocate(c, result.layout.size, 1);
    op_try(c, qnt_idst_encode(q, rows, cols, &options, result.bytes, result.layout.size, &result.layout));
    int8_t *back = op_allocate(c, n, 1);
    if (qnt_idst_decode(result.bytes, &result.layout, back, n) != QNT_OK || memcmp(q, back, n) != 0)
        op_fail(c, "the buffer does not decode to its codes");
    return result;
}

static json_t *idst_encode(op_case *c) {
    size_t n;
    const int8_t *q = op_codes(c, "q", QNT_INT8, &n);
    const encoded e = encode(c, q, n);
    return json_pack("{si sb so}", "type", e.layout.form, "shapeInt32", e.layout.shape_int32, "hex",
                     op_hex_text(e.bytes, e.layout.size));
}

static json_t *idst_encode_large(op_case *c) {
    const size_t n = op_size(c, "rows") * op_size(c, "cols");
    const size_t multiplier = op_size(c, "mul");
    const size_t addend = op_size(c, "add");
    int8_t *q = op_allocate(c, n, 1);
    for (size_t i = 0; i < n; i++)
        q[i] = (int8_t)((int)((i * multiplier + addend) % 256) - 128);
    const encoded e = encode(c, q, n);
    return json_pack("{si sb sI so sI}", "type", e.layout.form, "shapeInt32", e.layout.shape_int32, "length",
                     (json_int_t)e.layout.size, "first_bytes_hex",
                     op_hex_text(e.bytes, e.layout.size < FIRST_BYTES ? e.layout.size : FIRST_BYTES), "crc32",
                     (json_int_t)qnt_state_checksum(e.bytes, e.layout.size));
}

static json_t *idst_decode(op_case *c) {
    qnt_idst_layout layout = {.form = (qnt_idst_form)op_int32(c, "type"),
                              .shape_int32 = op_flag(c, "shapeInt32")};
    const uint8_t *bytes = op_hex(c, "hex", &layout.size);
    size_t rank;
    size_t dims[QNT_IDST_MAX_RANK];
    size_t n;
    op_try(c, qnt_idst_shape(bytes, &layout, &rank, dims, &n));
    if (n > MOST_CODES)
        op_fail(c, "the buffer holds more than %d codes", MOST_CODES);
    int8_t *q = op_allocate(c, n, 1);
    op_try(c, qnt_idst_decode(bytes, &layout, q, n));
    json_t *shape = json_array();
    for (size_t axis = 0; axis < rank; axis++)
        json_array_append_new(shape, json_integer((json_int_t)dims[axis]));
    return json_pack("{so so}", "shape", shape, "q", op_code_list(q, QNT_INT8, n));
}

static json_t *parse_params(op_case *c) {
    static const char *const encodings[] = {"binary", "json", NULL};
    const mnn_params_encoding encoding = op_choice(c, "format", encodings);
    size_t size = encoding == MNN_PARAMS_JSON ? strlen(op_text(c, "text")) : 0;
    const uint8_t *bytes =
        encoding == MNN_PARAMS_JSON ? (const uint8_t *)op_text(c, "text") : op_hex(c, "hex", &size);
    mnn_params params;
    failure why;
    json_t *result = mnn_params_parse(&params, bytes, size, encoding, &why) ? summarize_mnn_params(&params)
                                                                            : op_error(QNT_ERROR_FORMAT);
    mnn_params_free(&params);
    return result;
}

static json_t *apply_params(mnn_plan *plan, const mnn_params *params) {
    mnn_result written;
    failure why;
    if (!mnn_plan_from_params(plan, params, &why))
        return op_error(QNT_ERROR_OPTION);
    if (!mnn_write(plan, &written, &why))
        return op_error(QNT_ERROR_FORMAT);
    const input_file file = {.bytes = written.bytes, .size = written.size};
    mnn_model model;
    json_t *result =
        mnn_model_read(&model, &file, &why) ? summarize_mnn_model(&model) : json_text(why.message);
    mnn_model_free(&model);
    free(written.bytes);
    return result;
}

static json_t *full_quant(op_case *c) {
    input_file file = {0};
    file.bytes = op_hex(c, "model_hex", &file.size);
    const size_t size = json_dumpb(op_field(c, "params"), NULL, 0, 0);
    char *text = op_allocate(c, size, 1);
    json_dumpb(op_field(c, "params"), text, size, 0);
    mnn_params params;
    mnn_model model = {0};
    mnn_plan plan = {0};
    failure why;
    const bool readable = mnn_params_parse(&params, (const uint8_t *)text, size, MNN_PARAMS_JSON, &why) &&
                          mnn_model_read(&model, &file, &why) && mnn_plan_start(&plan, &model, &why);
    json_t *result = readable ? apply_params(&plan, &params) : op_error(QNT_ERROR_FORMAT);
    mnn_plan_free(&plan);
    mnn_model_free(&model);
    mnn_params_free(&params);
    return result;
}

const op_row mnn_ops[] = {
    {"idst_encode", idst_encode, OP_F32}, {"idst_encode_large", idst_encode_large, OP_F32},
    {"idst_decode", idst_decode, OP_F32}, {"parse_params", parse_params, OP_F32},
    {"full_quant", full_quant, OP_F32},   {0},
};
