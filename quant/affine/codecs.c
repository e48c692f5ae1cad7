#include "quant/affine/codecs.h"

#define QNT_BOTH_LAYOUTS(verb, types) \
    { [QNT_BY_ROW] = QNT_SLOT(verb##_##types), [QNT_BY_COLUMN] = QNT_SLOT(verb##_columns_##types) }

#define QNT_CONVERTED(real) .to_f32 = QNT_SLOT(convert_##real##_f32), .from_f32 = QNT_SLOT(convert_f32_##real)
#define QNT_SCANNED(real) \
    .minmax = QNT_BOTH_LAYOUTS(minmax, real), .count_nonfinite = QNT_SLOT(count_nonfinite_##real)

const qnt_real_codec *qnt_real_codec_of(qnt_type real) {
    static const qnt_real_codec codecs[QNT_REAL_TYPES] = {
        {QNT_SCANNED(f32)},
        {QNT_CONVERTED(f16), QNT_SCANNED(f16)},
        {QNT_CONVERTED(bf16), QNT_SCANNED(bf16)},
        {QNT_CONVERTED(f64)},
    };
    return &codecs[qnt_real_index(real)];
}

#define QNT_FROM_F32(code)                                \
    .quantize = {QNT_BOTH_LAYOUTS(quantize, f32_##code)}, \
    .dequantize = {QNT_BOTH_LAYOUTS(dequantize, code##_f32)}
#define QNT_FROM_F32_F16_BF16(code)                                                                    \
    .quantize = {QNT_BOTH_LAYOUTS(quantize, f32_##code), QNT_BOTH_LAYOUTS(quantize, f16_##code),       \
                 QNT_BOTH_LAYOUTS(quantize, bf16_##code)},                                             \
    .dequantize = {QNT_BOTH_LAYOUTS(dequantize, code##_f32), QNT_BOTH_LAYOUTS(dequantize, code##_f16), \
                   QNT_BOTH_LAYOUTS(dequantize, code##_bf16)}
#define QNT_FUSED_FAKE .fake_quantize = QNT_BOTH_LAYOUTS(fake_quantize, f32)

#define QNT_BYTE_INTEGER(code)                                   \
    QNT_FROM_F32_F16_BF16(code), QNT_FUSED_FAKE,                 \
        .quantize_blocks = QNT_SLOT(quantize_blocks_f32_##code), \
        .dequantize_blocks = QNT_SLOT(dequantize_blocks_##code##_f32)
#define QNT_PACKED(sign, bits) .pack = QNT_SLOT(pack_##bits), .unpack = QNT_SLOT(unpack_##sign##bits)
#define QNT_SELF_SCALED(name, type) \
    [type] = {.encode = QNT_SLOT(quantize_f32_##name), .decode = QNT_SLOT(dequantize_##name##_f32)},
#define QNT_WEIGHTED(name, type) [type] = QNT_SLOT(quantize_weighted_f32_##name),

qnt_slot qnt_weighted_slot_of(qnt_type code) {
    static const qnt_slot slots[] = {QNT_GGML_WEIGHTED_TYPES(QNT_WEIGHTED)};
    return (size_t)code < sizeof slots / sizeof slots[0] ? slots[code] : 0;
}

const qnt_codec *qnt_codec_of(qnt_type code) {
    static const qnt_codec codecs[] = {[QNT_INT8] = {QNT_BYTE_INTEGER(i8)},
                                       [QNT_UINT8] = {QNT_BYTE_INTEGER(u8)},
                                       [QNT_INT16] = {QNT_FROM_F32(i16), QNT_FUSED_FAKE},
                                       [QNT_UINT16] = {QNT_FROM_F32(u16), QNT_FUSED_FAKE},
                                       [QNT_INT32] = {QNT_FROM_F32(i32)},
                                       [QNT_INT4] = {QNT_BYTE_INTEGER(i8), QNT_PACKED(i, 4)},
                                       [QNT_UINT4] = {QNT_BYTE_INTEGER(u8), QNT_PACKED(u, 4)},
                                       [QNT_INT2] = {QNT_BYTE_INTEGER(i8), QNT_PACKED(i, 2)},
                                       [QNT_UINT2] = {QNT_BYTE_INTEGER(u8), QNT_PACKED(u, 2)},
                                       [QNT_FLOAT8_E4M3FN] = {QNT_FROM_F32(e4m3)},
                                       [QNT_FLOAT8_E5M2] = {QNT_FROM_F32(e5m2)},
                                       [QNT_FLOAT4_E2M1FN] = {QNT_FROM_F32(e2m1), QNT_PACKED(u, 4)},
                                       [QNT_MXFP8] = {QNT_FROM_F32(e4m3)},
                                       [QNT_MXFP4] = {QNT_FROM_F32(e2m1), QNT_PACKED(u, 4)},
                                       QNT_GGML_TYPES(QNT_SELF_SCALED)};
    if ((size_t)code >= sizeof codecs / sizeof codecs[0])
        return NULL;
    const qnt_codec *codec = &codecs[code];
    const qnt_type_info *info = qnt_type_describe(code);
    const bool storable = info->bits >= 8 || codec->pack;
    return codec->encode || (storable && (info->kind == QNT_KIND_INTEGER || codec->quantize[0][0])) ? codec
                                                                                                    : NULL;
}
