/* Single values, and the arithmetic of ranges themselves. */
#include "quant/checks.h"
#include "quant/range/constants.h"

qnt_status qnt_range_quantize_value(float x, qnt_code_range to, int32_t *code) {
    QNT_REQUIRE(code, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_code_range(to));
    qnt_range_encoder encoder;
    *code = qnt_range_make_encoder(to, &encoder) ? qnt_range_encode(x, &encoder) : 0;
    return QNT_OK;
}

qnt_status qnt_range_dequantize_value(int32_t code, qnt_code_range from, float *x) {
    QNT_REQUIRE(x, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_code_range(from));
    const qnt_type_info *info = qnt_type_describe(from.type);
    QNT_REQUIRE(code >= info->min && code <= info->max, QNT_ERROR_CODE);
    const qnt_range_decoder decoder = qnt_range_make_decoder(from);
    *x = qnt_range_decode(code, &decoder);
    return QNT_OK;
}

qnt_status qnt_range_requantize_value(int32_t code, qnt_code_range from, qnt_code_range to, int32_t *result) {
    float x = 0;
    QNT_TRY(qnt_range_dequantize_value(code, from, &x));
    return qnt_range_quantize_value(x, to, result);
}

qnt_status qnt_range_step(qnt_code_range range, float *step) {
    QNT_REQUIRE(step, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_code_range(range));
    const qnt_type_info *info = qnt_type_describe(range.type);
    const float steps = (float)((int64_t)info->max - info->min);
    /* A quotient of two float32 values rounds the same by way of float64. */
    *step = (float)(qnt_range_width(range) / steps);
    return QNT_OK;
}

qnt_status qnt_range_of_product(qnt_code_range a, qnt_code_range b, qnt_type type, qnt_code_range *product) {
    float a_step = 0;
    float b_step = 0;
    QNT_REQUIRE(product, QNT_ERROR_NULL);
    QNT_TRY(qnt_range_step(a, &a_step));
    QNT_TRY(qnt_range_step(b, &b_step));
    const qnt_type_info *info = qnt_type_describe(type);
    QNT_REQUIRE(info, QNT_ERROR_TYPE);
    const float step = a_step * b_step;
    const qnt_code_range range = {type, step * (float)info->min, step * (float)info->max};
    QNT_TRY(qnt_check_code_range(range));
    *product = range;
    return QNT_OK;
}
