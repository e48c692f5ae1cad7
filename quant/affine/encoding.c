#include "quant/affine/encoding.h"

#include "quant/checks.h"

static const qnt_encoding *encoding_or_default(const qnt_encoding *encoding) {
    static const qnt_encoding all_zeros = {0};
    return encoding ? encoding : &all_zeros;
}

static qnt_status check_code_limits(const qnt_encoding *encoding, qnt_checked_encoding *checked) {
    const qnt_type_info *info = checked->info;
    const bool given = encoding->qmin != 0 || encoding->qmax != 0;
    const int32_t qmin = given ? encoding->qmin : info->min, qmax = given ? encoding->qmax : info->max;
    QNT_REQUIRE(info->min <= qmin && qmin <= qmax && qmax <= info->max, QNT_ERROR_LIMITS);
    checked->rule.qmin = qmin;
    checked->rule.qmax = qmax;
    if (checked->symmetric) {
        QNT_REQUIRE(qmin <= checked->middle && checked->middle < qmax, QNT_ERROR_LIMITS);
        const int32_t mirrored = checked->middle - (qmax - checked->middle);
        checked->rule.qmin = mirrored > qmin ? mirrored : qmin;
    }
    return QNT_OK;
}

qnt_status qnt_check_encoding(const qnt_encoding *encoding, qnt_checked_encoding *checked) {
    encoding = encoding_or_default(encoding);
    checked->codec = qnt_codec_of(encoding->type);
    QNT_REQUIRE(checked->codec, QNT_ERROR_TYPE);
    QNT_REQUIRE((unsigned)encoding->scheme <= QNT_SYMMETRIC &&
                    (unsigned)encoding->granularity <= QNT_PER_ROW &&
                    (unsigned)encoding->ties <= QNT_TIES_AWAY && QNT_RESERVED_IS_ZERO(encoding),
                QNT_ERROR_OPTION);
    checked->info = qnt_type_describe(encoding->type);
    checked->rule.ties_away = encoding->ties == QNT_TIES_AWAY;
    checked->rule.reciprocal = encoding->reciprocal;
    checked->middle = checked->info->min < 0 ? 0 : checked->info->max / 2 + 1;
    const bool integer = checked->info->kind == QNT_KIND_INTEGER;
    QNT_REQUIRE(integer || (!checked->rule.ties_away && !checked->rule.reciprocal), QNT_ERROR_OPTION);
    QNT_REQUIRE(integer || (encoding->qmin == 0 && encoding->qmax == 0), QNT_ERROR_LIMITS);
    checked->symmetric = !integer || encoding->scheme == QNT_SYMMETRIC;
    checked->keep_range = encoding->keep_range;
    return check_code_limits(encoding, checked);
}

qnt_status qnt_group_count(const qnt_tensor *tensor, const qnt_encoding *encoding, size_t *count) {
    qnt_checked_encoding checked;
    qnt_grouping grouping;
    QNT_REQUIRE(count, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_encoding(encoding, &checked));
    QNT_TRY(qnt_group_tensor(tensor, encoding_or_default(encoding), &grouping));
    *count = grouping.groups;
    return QNT_OK;
}

qnt_status qnt_start_affine_job(const qnt_tensor *tensor, const qnt_encoding *encoding, size_t count,
                                qnt_affine_job *job) {
    job->tensor = tensor;
    QNT_TRY(qnt_check_encoding(encoding, &job->encoding));
    QNT_TRY(qnt_group_tensor(tensor, encoding_or_default(encoding), &job->grouping));
    QNT_REQUIRE(tensor->data || job->grouping.elements == 0, QNT_ERROR_NULL);
    QNT_REQUIRE(count == job->grouping.groups, QNT_ERROR_COUNT);
    return qnt_active_kernels(&job->kernels);
}

qnt_status qnt_start_real_job(const qnt_tensor *x, const qnt_encoding *encoding, size_t count,
                              qnt_affine_job *job) {
    QNT_REQUIRE(x, QNT_ERROR_NULL);
    QNT_REQUIRE(qnt_is_real(x->type), QNT_ERROR_TYPE);
    return qnt_start_affine_job(x, encoding, count, job);
}

/* These loops have no early exit, so that they vectorise. */
qnt_status qnt_check_given_params(const qnt_affine_job *job, const float *scales,
                                  const int32_t *zero_points) {
    const size_t count = job->grouping.groups;
    QNT_REQUIRE(scales || count == 0, QNT_ERROR_NULL);
    int bad = 0;
    for (size_t group = 0; group < count; group++)
        bad |= !qnt_is_scale(scales[group]);
    const qnt_type_info *info = job->encoding.info;
    for (size_t group = 0; info->kind == QNT_KIND_MICROSCALED && group < count; group++)
        bad |= (qnt_f32_bits(scales[group]) & ~QNT_F32_INFINITY) != 0;
    QNT_REQUIRE(!bad, QNT_ERROR_SCALE);
    const bool integer = info->kind == QNT_KIND_INTEGER;
    const int32_t min = integer ? info->min : 0, max = integer ? info->max : 0;
    for (size_t group = 0; zero_points && group < count; group++)
        bad |= (zero_points[group] < min) | (zero_points[group] > max);
    return bad ? QNT_ERROR_ZERO_POINT : QNT_OK;
}
