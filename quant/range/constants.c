#include "quant/range/constants.h"

#include "quant/checks.h"

qnt_status qnt_check_code_range(qnt_code_range range) {
    const qnt_type_info *info = qnt_type_describe(range.type);
    QNT_REQUIRE(info && info->kind == QNT_KIND_INTEGER && info->bits >= 8, QNT_ERROR_TYPE);
    QNT_REQUIRE(qnt_is_range(range.min, range.max), QNT_ERROR_RANGE);
    return QNT_OK;
}

double qnt_range_width(qnt_code_range range) {
    const float width = range.max - range.min;
    return qnt_f32_is_finite(width) ? width : (double)range.max - range.min;
}

static double range_code_count(const qnt_type_info *info) { return (double)info->max - info->min + 1; }

/* The width, with one more step for the highest code to occupy. */
static double range_span(qnt_code_range range, double codes) {
    return qnt_range_width(range) * (codes / (codes - 1));
}

qnt_range_decoder qnt_range_make_decoder(qnt_code_range from) {
    const qnt_type_info *info = qnt_type_describe(from.type);
    const double codes = range_code_count(info);
    /* Adding -0 changes nothing, not even the sign of a zero. */
    const double step = from.min == from.max ? -0.0 : range_span(from, codes) / codes;
    return (qnt_range_decoder){from.type, info->min, from.min, step};
}

bool qnt_range_make_encoder(qnt_code_range to, qnt_range_encoder *encoder) {
    if (to.min == to.max)
        return false;
    const qnt_type_info *info = qnt_type_describe(to.type);
    const double codes = range_code_count(info);
    const double per_unit = codes / range_span(to, codes);
    *encoder =
        (qnt_range_encoder){to.type, info->min, info->max, per_unit, qnt_f64_round(to.min * per_unit, true)};
    return true;
}

static bool range_truncate(float x, int64_t *whole) {
    if (!(qnt_f32_abs(x) < 0x1p62F))
        return false;
    *whole = (int64_t)x;
    return true;
}

bool qnt_range_make_fixed(qnt_code_range from, qnt_code_range to, qnt_range_fixed *fixed) {
    const float from_width = from.max - from.min;
    const float to_width = to.max - to.min;
    int64_t per_unit = 0;
    if (!qnt_f32_is_finite(to_width) || !qnt_range_make_encoder(to, &fixed->to) ||
        !range_truncate(255 / to_width * 65536, &per_unit) ||
        !range_truncate(255.0F * 65536 * from_width / to_width, &fixed->gain) ||
        !range_truncate(qnt_f32_round(to.min * 255 / to_width, true), &fixed->origin) ||
        !range_truncate(qnt_f32_unfused(from.min * (float)per_unit) + (float)(fixed->gain >> 1),
                        &fixed->offset))
        return false;
    qnt_range_find_safe_codes(fixed);
    fixed->from = qnt_range_make_decoder(from);
    return true;
}
