/* Reads the caller's weights a piece at a time, as the kernels' forms, so that packing needs no copy of them.
 */
#include "kernels/ggml/layout.h"
#include "quant/linear/linear.h"
#include "quantkern/quantize.h"

/* Real weights are quantized this many at a time, which is enough to fill the quantizers' vectors. */
#define LINEAR_AT_ONCE 4096

/* X(type, form, what is added to each level) */
#define LINEAR_BLOCK_TYPES(X)       \
    X(QNT_Q4_0, QNT_LINEAR_Q4, 8)   \
    X(QNT_Q5_0, QNT_LINEAR_Q8, 0)   \
    X(QNT_Q8_0, QNT_LINEAR_Q8, 0)   \
    X(QNT_IQ4_NL, QNT_LINEAR_Q8, 0) \
    X(QNT_Q3_K, QNT_LINEAR_Q6K, 32) \
    X(QNT_Q4_K, QNT_LINEAR_Q4K, 0)  \
    X(QNT_Q5_K, QNT_LINEAR_Q5K, 0)  \
    X(QNT_Q6_K, QNT_LINEAR_Q6K, 32)

bool qnt_linear_form_of(qnt_type type, qnt_linear_form *form) {
#define LINEAR_FORM_CASE(stored, packed, raised) \
    case stored: *form = packed; return true;
    switch (type) {
        LINEAR_BLOCK_TYPES(LINEAR_FORM_CASE)
    case QNT_INT8: *form = QNT_LINEAR_INT8; return true;
    case QNT_INT4:
    case QNT_UINT4: *form = QNT_LINEAR_INT4; return true;
    default: return false;
    }
}

QNT_INLINE void linear_read_block_as(const uint8_t *restrict block, qnt_type type, int32_t raised,
                                     qnt_linear_piece *restrict piece) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    const qnt_ggml_line scales = qnt_ggml_block_line(block, layout);
    piece->scale = scales.step;
    piece->min_scale = scales.base;
    for (size_t j = 0; layout->length > layout->group && j < qnt_ggml_groups(layout); j++) {
        const qnt_ggml_multipliers multipliers = qnt_ggml_load_multipliers(block, layout, j);
        piece->multipliers[j] = (int8_t)multipliers.of_scale;
        if (layout->offset_at)
            piece->mins[j] = (uint8_t)multipliers.of_offset;
    }
    for (size_t i = 0; i < layout->length; i++)
        piece->codes[i] = (int8_t)(qnt_ggml_level(block, layout, i) + raised);
}

static void linear_read_block(const uint8_t *block, qnt_type type, qnt_linear_piece *piece) {
#define LINEAR_READ_CASE(stored, packed, raised) \
    case stored: linear_read_block_as(block, stored, raised, piece); break;
    switch (type) {
        LINEAR_BLOCK_TYPES(LINEAR_READ_CASE)
    default: break;
    }
}

/* Some of one row of real weights. */
static qnt_tensor linear_reals(const qnt_linear_spec *spec, size_t first, size_t count) {
    return (qnt_tensor){
        qnt_source_at(spec->weights, first, spec->weight_type), spec->weight_type, 1, {count}};
}

/* A float16 scale below this has fewer than five bits left. */
#define LINEAR_TINY_SCALE 0x1p-20F

static qnt_status linear_measure_block(const qnt_tensor *reals, const uint8_t *block, qnt_type type,
                                       float scale, qnt_linear_loss *loss) {
    float given[QNT_LINEAR_PIECE], restored[QNT_LINEAR_PIECE];
    const size_t length = reals->dims[0];
    QNT_TRY(qnt_convert(reals, QNT_FLOAT32, given, NULL));
    float magnitude = loss->magnitude;
    for (size_t i = 0; i < length; i++)
        magnitude = qnt_f32_abs(given[i]) > magnitude ? qnt_f32_abs(given[i]) : magnitude;
    loss->magnitude = magnitude;
    if (qnt_f32_abs(scale) >= LINEAR_TINY_SCALE)
        return QNT_OK;
    QNT_TRY(qnt_dequantize(&(qnt_tensor){block, type, 1, {length}}, &(qnt_encoding){.type = type}, NULL, NULL,
                           0, QNT_FLOAT32, restored, NULL));
    for (size_t i = 0; i < length; i++) {
        const float error = qnt_f32_abs(given[i] - restored[i]);
        loss->error = error > loss->error ? error : loss->error;
    }
    return QNT_OK;
}

static qnt_status linear_pack_blocks(const qnt_linear *linear, const qnt_linear_spec *spec,
                                     qnt_linear_piece *piece, qnt_linear_loss *loss) {
    const qnt_type type = qnt_linear_code_type(spec);
    const size_t length = linear->matrix.block, bytes = qnt_ggml_layout_of(type)->bytes;
    for (size_t first = 0; first < spec->k; first += LINEAR_AT_ONCE) {
        const size_t at = piece->column * spec->k + first,
                     count = qnt_min_size(LINEAR_AT_ONCE, spec->k - first);
        uint8_t quantized[LINEAR_AT_ONCE / QNT_GGML_BLOCK * sizeof(qnt_block_q8_0)];
        const uint8_t *block = quantized;
        if (type == spec->weight_type) {
            block = (const uint8_t *)spec->weights + at / length * bytes;
        } else {
            const qnt_tensor reals = linear_reals(spec, at, count);
            QNT_TRY(qnt_quantize(&reals, &(qnt_encoding){.type = type}, NULL, NULL, 0, quantized, NULL));
        }
        for (piece->block = first / length; piece->block < (first + count) / length;
             piece->block++, block += bytes) {
            QNT_REQUIRE(qnt_ggml_is_finite(block, qnt_ggml_layout_of(type)), QNT_ERROR_SCALE);
            linear_read_block(block, type, piece);
            if (type != spec->weight_type) {
                const qnt_tensor reals =
                    linear_reals(spec, piece->column * spec->k + piece->block * length, length);
                QNT_TRY(linear_measure_block(&reals, block, type, piece->scale, loss));
            }
            linear->plan.pack(&linear->matrix, piece);
        }
    }
    return QNT_OK;
}

/* Elements [first, first + count) of dense codes. Signed nibbles are raised by 8. */
static void linear_read_codes(const uint8_t *codes, qnt_type type, size_t first, size_t count,
                              qnt_linear_piece *piece) {
    memset(piece->codes + count, 0, -count % 32);
    if (type == QNT_INT8)
        memcpy(piece->codes, codes + first, count);
    for (size_t i = first; type != QNT_INT8 && i < first + count; i++)
        piece->codes[i - first] = (int8_t)((codes[i / 2] >> i % 2 * 4 & 15) ^ (type == QNT_INT4 ? 8 : 0));
}

static qnt_status linear_pack_group(const qnt_linear *linear, const qnt_linear_spec *spec,
                                    qnt_linear_piece *piece) {
    const qnt_type type = qnt_linear_code_type(spec);
    const qnt_encoding encoding = {.type = type,
                                   .scheme = type == QNT_UINT4 ? QNT_ASYMMETRIC : QNT_SYMMETRIC};
    const size_t length = linear->matrix.block, index = piece->column * linear->matrix.blocks + piece->block;
    int32_t zero_point = spec->zero_points ? spec->zero_points[index] : 0;
    if (type == spec->weight_type) {
        piece->scale = spec->scales[index];
    } else {
        const qnt_tensor reals = linear_reals(spec, index * length, length);
        QNT_TRY(qnt_choose_params(&reals, &encoding, &piece->scale, &zero_point, 1, NULL));
    }
    QNT_REQUIRE(qnt_f32_is_finite(piece->scale), QNT_ERROR_SCALE);
    const qnt_type_info *info = qnt_type_describe(type);
    QNT_REQUIRE(type == QNT_INT8 ? zero_point == 0 : zero_point >= info->min && zero_point <= info->max,
                QNT_ERROR_ZERO_POINT);
    piece->zero_point = zero_point + (type == QNT_INT4 ? 8 : 0);
    for (piece->first = 0; piece->first < length; piece->first += QNT_LINEAR_PIECE) {
        const size_t at = index * length + piece->first,
                     count = qnt_min_size(QNT_LINEAR_PIECE, length - piece->first);
        if (type == spec->weight_type) {
            linear_read_codes(spec->weights, type, at, count, piece);
        } else {
            const qnt_tensor reals = linear_reals(spec, at, count);
            uint8_t quantized[QNT_LINEAR_PIECE];
            QNT_TRY(qnt_quantize(&reals, &encoding, &piece->scale, &zero_point, 1, quantized, NULL));
            linear_read_codes(quantized, type, 0, count, piece);
        }
        linear->plan.pack(&linear->matrix, piece);
    }
    return QNT_OK;
}

qnt_status qnt_pack_linear_column(const qnt_linear *linear, const qnt_linear_spec *spec, size_t column,
                                  qnt_linear_loss *loss) {
    if (spec->k > 0 && qnt_is_real_type(spec->weight_type)) {
        const qnt_tensor reals = linear_reals(spec, column * spec->k, spec->k);
        size_t nonfinite = 0;
        QNT_TRY(qnt_count_nonfinite(&reals, &nonfinite, NULL));
        QNT_REQUIRE(nonfinite == 0, QNT_ERROR_RANGE);
    }
    qnt_linear_piece piece = {.column = column};
    if (qnt_type_describe(qnt_linear_code_type(spec))->kind == QNT_KIND_SELF_SCALED)
        return linear_pack_blocks(linear, spec, &piece, loss);
    for (; piece.block < linear->matrix.blocks; piece.block++)
        QNT_TRY(linear_pack_group(linear, spec, &piece));
    return QNT_OK;
}
