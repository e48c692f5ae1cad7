#include "quant/affine/params.h"

#include "quant/checks.h"

static float symmetric_scale(const qnt_coding *coding, float min, float max) {
    const float magnitude = -min > max ? -min : max;
    return magnitude == 0 ? 1 : qnt_fix_scale(magnitude / (float)(coding->rule.qmax - coding->middle));
}

static float asymmetric_params(const qnt_coding *coding, float min, float max, int32_t *zero_point) {
    const qnt_code_rule rule = coding->rule;
    if (!coding->keep_range || min == max) {
        min = min < 0 ? min : 0;
        max = max > 0 ? max : 0;
    }
    if (min == max) {
        *zero_point = (int32_t)qnt_i64_clamp(0, rule.qmin, rule.qmax);
        return 1;
    }
    const int64_t steps = (int64_t)rule.qmax - rule.qmin;
    const float width = max - min;
    const float scale =
        qnt_fix_scale(qnt_f32_is_finite(width) ? width / (float)steps
                                               : qnt_f32_from_f64(((double)max - min) / (double)steps));
    const float offset = qnt_f32_clamp((float)rule.qmin - min / scale, -0x1p33F, 0x1p33F);
    *zero_point =
        (int32_t)qnt_i64_clamp((int64_t)qnt_f32_round(offset, rule.ties_away), rule.qmin, rule.qmax);
    return scale;
}

static void store_one_pair(const qnt_coding *coding, float min, float max, float *scale,
                           int32_t *zero_point) {
    int32_t chosen = coding->middle;
    *scale =
        coding->symmetric ? symmetric_scale(coding, min, max) : asymmetric_params(coding, min, max, &chosen);
    if (zero_point)
        *zero_point = chosen;
}

static qnt_status check_param_outputs(const qnt_coding *coding, const float *scales,
                                      const int32_t *zero_points) {
    QNT_REQUIRE(scales && (zero_points || (coding->symmetric && coding->middle == 0)), QNT_ERROR_NULL);
    return coding->rule.qmin < coding->rule.qmax ? QNT_OK : QNT_ERROR_LIMITS;
}

qnt_status qnt_check_param_arrays(const qnt_param_arrays *arrays) {
    return arrays->job->grouping.groups
               ? check_param_outputs(&arrays->job->coding, arrays->scales, arrays->zero_points)
               : QNT_OK;
}

qnt_status qnt_store_params(void *context, size_t first, size_t count, const float *mins, const float *maxs) {
    const qnt_param_arrays *out = context;
    for (size_t i = 0; i < count; i++) {
        QNT_REQUIRE(mins[i] <= maxs[i], QNT_ERROR_EMPTY);
        store_one_pair(&out->job->coding, mins[i], maxs[i], out->scales + first + i,
                       out->zero_points ? out->zero_points + first + i : NULL);
    }
    return QNT_OK;
}

qnt_status qnt_params_from_range(float min, float max, const qnt_encoding *encoding, float *scale,
                                 int32_t *zero_point) {
    qnt_coding coding;
    QNT_TRY(qnt_check_encoding(encoding, &coding));
    QNT_TRY(check_param_outputs(&coding, scale, zero_point));
    QNT_REQUIRE(qnt_is_range(min, max), QNT_ERROR_RANGE);
    store_one_pair(&coding, min, max, scale, zero_point);
    return QNT_OK;
}

qnt_status qnt_choose_params(const qnt_tensor *x, const qnt_encoding *encoding, float *scales,
                             int32_t *zero_points, size_t count, const qnt_threads *threads) {
    qnt_affine_job job;
    qnt_param_arrays out = {&job, scales, zero_points};
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    QNT_TRY(qnt_check_param_arrays(&out));
    return qnt_find_ranges(&job, qnt_store_params, &out, threads);
}
