/* The public forms of requantization, and their checks. */
#include "quantkern/requantize.h"

#include "quant/checks.h"
#include "quant/requantize/job.h"

static qnt_status requantize_short_form(const int32_t *acc, void *q, size_t n, float multiplier,
                                        qnt_code_limits to) {
    QNT_REQUIRE(n == 0 || (acc && q), QNT_ERROR_NULL);
    QNT_REQUIRE(qnt_is_scale(multiplier), QNT_ERROR_SCALE);
    QNT_REQUIRE(to.zero_point >= to.qmin && to.zero_point <= to.qmax, QNT_ERROR_ZERO_POINT);
    const qnt_kernels *kernels = NULL;
    QNT_TRY(qnt_active_kernels(&kernels));
    const qnt_requantize_params params = {
        .multipliers = &multiplier, .to = to, .extreme = !qnt_is_moderate_float(multiplier)};
    kernels->requantize_float(acc, q, n, &params);
    return QNT_OK;
}

qnt_status qnt_requantize_i32_i8(const int32_t *acc, int8_t *q, size_t n, float multiplier,
                                 int32_t zero_point) {
    return requantize_short_form(acc, q, n, multiplier, (qnt_code_limits){zero_point, INT8_MIN, INT8_MAX});
}

qnt_status qnt_requantize_i32_u8(const int32_t *acc, uint8_t *q, size_t n, float multiplier,
                                 int32_t zero_point) {
    return requantize_short_form(acc, q, n, multiplier, (qnt_code_limits){zero_point, 0, UINT8_MAX});
}

static qnt_status requantize_read_limits(const qnt_requantization *how, qnt_code_limits *to) {
    QNT_REQUIRE(how->type == QNT_INT8 || how->type == QNT_UINT8, QNT_ERROR_TYPE);
    const int32_t lowest = how->type == QNT_INT8 ? INT8_MIN : 0;
    const int32_t highest = lowest + UINT8_MAX;
    QNT_REQUIRE(how->zero_point >= lowest && how->zero_point <= highest, QNT_ERROR_ZERO_POINT);
    const bool limited = how->qmin != 0 || how->qmax != 0;
    *to = (qnt_code_limits){how->zero_point, limited ? how->qmin : lowest, limited ? how->qmax : highest};
    QNT_REQUIRE(lowest <= to->qmin && to->qmin <= to->qmax && to->qmax <= highest, QNT_ERROR_LIMITS);
    return QNT_OK;
}

static qnt_status requantize_read_channels(const qnt_tensor *acc, const qnt_requantization *how,
                                           qnt_requantize_job *job) {
    job->channels = job->run = 1;
    job->one_multiplier = how->count == 1;
    if (job->one_multiplier && !how->bias)
        return QNT_OK;
    const int64_t axis = how->axis < 0 ? how->axis + (int64_t)acc->rank : how->axis;
    QNT_REQUIRE(axis >= 0 && axis < (int64_t)acc->rank, QNT_ERROR_AXIS);
    job->channels = acc->dims[axis];
    for (size_t later = (size_t)axis + 1; later < acc->rank; later++)
        job->run *= acc->dims[later];
    QNT_REQUIRE(job->one_multiplier || how->count == job->channels, QNT_ERROR_COUNT);
    return QNT_OK;
}

/* This loop and the next have no early exit, which lets the compiler vectorise them. */
static qnt_status requantize_read_floats(const qnt_requantization *how, qnt_requantize_params *params) {
    QNT_REQUIRE(how->multipliers || how->count == 0, QNT_ERROR_NULL);
    unsigned bad = 0;
    unsigned extreme = 0;
    for (size_t i = 0; i < how->count; i++) {
        bad |= !qnt_is_scale(how->multipliers[i]);
        extreme |= !qnt_is_moderate_float(how->multipliers[i]);
    }
    params->multipliers = how->multipliers;
    params->extreme = extreme;
    return bad ? QNT_ERROR_SCALE : QNT_OK;
}

static qnt_status requantize_read_q31(const qnt_requantization *how, qnt_requantize_params *params) {
    QNT_REQUIRE((how->q31 && how->shifts) || how->count == 0, QNT_ERROR_NULL);
    unsigned bad = 0;
    unsigned extreme = 0;
    for (size_t i = 0; i < how->count; i++) {
        bad |=
            (how->q31[i] < 0) | (how->shifts[i] < QNT_Q31_MIN_SHIFT) | (how->shifts[i] > QNT_Q31_MAX_SHIFT);
        extreme |= !qnt_is_moderate_q31((qnt_q31){how->q31[i], how->shifts[i]});
    }
    params->q31 = how->q31;
    params->shifts = how->shifts;
    params->extreme = extreme;
    return bad ? QNT_ERROR_SCALE : QNT_OK;
}

static qnt_status requantize_read_multipliers(const qnt_requantization *how, qnt_requantize_params *params) {
    switch (how->mode) {
    case QNT_REQUANTIZE_FLOAT: return requantize_read_floats(how, params);
    case QNT_REQUANTIZE_GEMMLOWP: return requantize_read_q31(how, params);
    default: return QNT_ERROR_OPTION;
    }
}

static bool requantize_has_extreme_bias(const int32_t *bias, size_t channels) {
    unsigned extreme = 0;
    for (size_t i = 0; i < channels; i++)
        extreme |= !qnt_is_moderate_bias(bias[i]);
    return extreme;
}

qnt_status qnt_requantize(const qnt_tensor *acc, const qnt_requantization *how, void *codes,
                          const qnt_threads *threads) {
    QNT_REQUIRE(acc && how, QNT_ERROR_NULL);
    QNT_REQUIRE(acc->type == QNT_INT32, QNT_ERROR_TYPE);
    QNT_REQUIRE(QNT_RESERVED_IS_ZERO(how), QNT_ERROR_OPTION);
    qnt_requantize_job job = {.acc = acc->data, .codes = codes, .params.bias = how->bias};
    QNT_TRY(qnt_element_count(acc, &job.n));
    QNT_REQUIRE(job.n <= SIZE_MAX / sizeof(int32_t), QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE(job.n == 0 || (acc->data && codes), QNT_ERROR_NULL);
    QNT_TRY(requantize_read_limits(how, &job.params.to));
    QNT_TRY(requantize_read_channels(acc, how, &job));
    QNT_TRY(requantize_read_multipliers(how, &job.params));
    job.params.extreme |= how->bias && requantize_has_extreme_bias(how->bias, job.channels);
    const qnt_kernels *kernels = NULL;
    QNT_TRY(qnt_active_kernels(&kernels));
    if (job.n > 0)
        qnt_run_requantize_job(kernels, &job, threads);
    return QNT_OK;
}
