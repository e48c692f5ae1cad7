#include "quant/affine/params.h"

#include "quant/affine/self_scaled.h"
#include "quant/checks.h"

bool qnt_compute_params(const qnt_kernels *kernels, const qnt_checked_encoding *checked, const float *mins,
                        const float *maxs, size_t count, float *scales, int32_t *zero_points) {
    const qnt_params_rule rule = {checked->rule.qmin, checked->rule.qmax, checked->middle,
                                  checked->keep_range, checked->rule.ties_away};
    qnt_params_fn *kernel = checked->symmetric ? kernels->params_symmetric : kernels->params_asymmetric;
    if (checked->info->kind == QNT_KIND_MICROSCALED)
        kernel = kernels->params_microscaled;
    return kernel(mins, maxs, count, &rule, scales, zero_points);
}

static qnt_status check_param_outputs(const qnt_checked_encoding *checked, const float *scales,
                                      const int32_t *zero_points) {
    QNT_REQUIRE(scales && (zero_points || (checked->symmetric && checked->middle == 0)), QNT_ERROR_NULL);
    return checked->rule.qmin < checked->rule.qmax ? QNT_OK : QNT_ERROR_LIMITS;
}

qnt_status qnt_check_param_arrays(const qnt_param_arrays *arrays) {
    return arrays->job->grouping.groups
               ? check_param_outputs(&arrays->job->encoding, arrays->scales, arrays->zero_points)
               : QNT_OK;
}

qnt_status qnt_store_params(void *context, size_t first, size_t count, const float *mins, const float *maxs) {
    const qnt_param_arrays *out = context;
    const bool none_empty =
        qnt_compute_params(out->job->kernels, &out->job->encoding, mins, maxs, count, out->scales + first,
                           out->zero_points ? out->zero_points + first : NULL);
    return none_empty ? QNT_OK : QNT_ERROR_EMPTY;
}

qnt_status qnt_params_from_range(float min, float max, const qnt_encoding *encoding, float *scale,
                                 int32_t *zero_point) {
    qnt_checked_encoding checked;
    QNT_TRY(qnt_check_encoding(encoding, &checked));
    QNT_REQUIRE(!qnt_is_self_scaled(&checked), QNT_ERROR_TYPE);
    QNT_TRY(check_param_outputs(&checked, scale, zero_point));
    QNT_REQUIRE(qnt_is_range(min, max), QNT_ERROR_RANGE);
    const qnt_kernels *kernels;
    QNT_TRY(qnt_active_kernels(&kernels));
    qnt_compute_params(kernels, &checked, &min, &max, 1, scale, zero_point);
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
