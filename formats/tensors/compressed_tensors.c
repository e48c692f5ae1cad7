#include "formats/tensors/compressed_tensors.h"

#include <stdlib.h>

#include "base/numbers.h"

/* A pattern of module names: embeddings and heads, which lie outside the numbered layers. */
#define OUTSIDE_LAYERS "re:(?!.*\\.\\d+\\.)"

static bool is_packed(qnt_type type) { return type != QNT_FLOAT8_E4M3FN; }

static size_t groups_in_row(const quantized_form *form) {
    return form->encoding.block ? form->shape.dims[1] / form->encoding.block : 1;
}

bool compressed_takes(const qnt_encoding *encoding) {
    switch (encoding->type) {
    case QNT_INT8:
    case QNT_INT4: return encoding->scheme == QNT_SYMMETRIC;
    case QNT_UINT4: return encoding->scheme == QNT_ASYMMETRIC;
    default: return encoding->type == QNT_FLOAT8_E4M3FN && !encoding->block;
    }
}

bool compressed_holds(const quantized_form *form) {
    qnt_encoding encoding = form->encoding;
    encoding.scheme = encoding.type == QNT_UINT4 ? QNT_ASYMMETRIC : QNT_SYMMETRIC; /* a record states none */
    const size_t row = form->shape.dims[1];
    return compressed_takes(&encoding) && form->shape.rank == 2 && form->original != QNT_FLOAT64 &&
           encoding.granularity != QNT_PER_TENSOR && encoding.axis == (encoding.block != 0) &&
           row % COMPRESSED_ROW_UNIT == 0 && (!encoding.block || row % encoding.block == 0);
}

size_t compressed_parts(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]) {
    const qnt_type type = form->encoding.type;
    const element_type *words = element_from_library(QNT_INT32);
    const size_t rows = form->shape.dims[0];
    const size_t row_words = form->shape.dims[1] * (size_t)qnt_type_describe(type)->bits / 32;
    size_t count = 0;
    parts[count++] = is_packed(type)
                         ? (tensor_slot){name, "_packed", words, {2, {rows, row_words}}, .form = form}
                         : (tensor_slot){name, "", element_from_library(type), form->shape, .form = form};
    parts[count++] = (tensor_slot){name, "_scale", element_from_library(form->original),
                                   .shape = {2, {rows, groups_in_row(form)}}};
    if (type == QNT_UINT4)
        parts[count++] = (tensor_slot){name, "_zero_point", words,
                                       .shape = {2, {qnt_divide_up(rows, 8), groups_in_row(form)}}};
    if (is_packed(type))
        parts[count++] = (tensor_slot){name, "_shape", element_named("int64"), .shape = {1, {2}}};
    return count;
}

/* A stored integer counts up from the lowest code, as uint4's do already. */
void compressed_flip_codes(qnt_type type, uint8_t *codes, size_t size) {
    const uint8_t signs = type == QNT_INT8 ? 0x80 : type == QNT_INT4 ? 0x88 : 0;
    for (size_t i = 0; signs && i < size; i++)
        codes[i] ^= signs;
}

void compressed_round_scales(qnt_type original, float *scales, size_t count) {
    enum { STEP = 512 };
    uint16_t halves[STEP];
    for (size_t at = 0; original != QNT_FLOAT32 && at < count; at += STEP) {
        const size_t step = qnt_min_size(STEP, count - at);
        qnt_convert(&(qnt_tensor){scales + at, QNT_FLOAT32, 1, {step}}, original, halves, NULL);
        for (size_t i = 0; i < step; i++) {
            /* A subnormal float16 can fall far short, or to 0, and would then clip. */
            if (qnt_load_real(halves, i, original) < scales[at + i] * (1 - 0x1p-8F))
                halves[i]++;
            scales[at + i] = qnt_load_real(halves, i, original);
        }
    }
}

/* A word holds the zero points of one group in eight rows. This is a zero point's place, in nibbles. */
static size_t nibble_of(size_t group, size_t row_groups) {
    const size_t row = group / row_groups;
    return (row / 8 * row_groups + group % row_groups) * 8 + row % 8;
}

bool compressed_write_params(const quantized_form *form, const tensor_slot parts[PART_COUNT],
                             const float *scales, const int32_t *zero_points, failure *why) {
    const size_t groups = shape_count(&parts[PART_SCALES].shape);
    const tensor_slot *part = &parts[PART_SCALES];
    uint8_t *bytes = malloc(4 * (groups + groups_in_row(form)));
    if (!bytes)
        return failed_memory(why);
    qnt_convert(&(qnt_tensor){scales, QNT_FLOAT32, 1, {groups}}, form->original, bytes, NULL);
    bool ok = slot_write(part, 0, bytes, slot_size(part), why);
    if (form->encoding.type == QNT_UINT4) {
        memset(bytes, 0, slot_size(++part));
        for (size_t group = 0; group < groups; group++) {
            const size_t nibble = nibble_of(group, groups_in_row(form));
            bytes[nibble / 2] |= (uint8_t)(zero_points[group] << nibble % 2 * 4);
        }
        ok = ok && slot_write(part, 0, bytes, slot_size(part), why);
    }
    free(bytes);
    const uint64_t shape[2] = {form->shape.dims[0], form->shape.dims[1]};
    return ok && (!is_packed(form->encoding.type) || slot_write(part + 1, 0, shape, sizeof shape, why));
}

void compressed_read_zero_points(const quantized_form *form, const uint8_t *stored, int32_t *zero_points) {
    for (size_t group = 0; group < form->shape.dims[0] * groups_in_row(form); group++) {
        const size_t nibble = nibble_of(group, groups_in_row(form));
        zero_points[group] = stored[nibble / 2] >> nibble % 2 * 4 & 15;
    }
}

json_t *compressed_config(const qnt_encoding *encoding, json_t *ignored) {
    const bool packed = is_packed(encoding->type);
    const char *format = packed ? "pack-quantized" : "float-quantized";
    json_t *weights =
        json_pack("{s:i, s:s, s:b, s:s, s:o}", "num_bits", qnt_type_describe(encoding->type)->bits, "type",
                  packed ? "int" : "float", "symmetric", encoding->scheme == QNT_SYMMETRIC, "strategy",
                  encoding->block ? "group" : "channel", "group_size",
                  encoding->block ? json_integer((json_int_t)encoding->block) : json_null());
    json_t *patterns = json_pack("[s]", OUTSIDE_LAYERS);
    if (json_array_extend(patterns, ignored) != 0) {
        json_decref(patterns);
        patterns = NULL;
    }
    return json_pack("{s:s, s:s, s:s, s:o, s:{s:{s:s, s:[s], s:o}}}", "quant_method", "compressed-tensors",
                     "format", format, "quantization_status", "compressed", "ignore", patterns,
                     "config_groups", "group_0", "format", format, "targets", "Linear", "weights", weights);
}
