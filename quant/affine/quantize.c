/* The general forms that take their parameters from the caller. */
#include "quant/affine/pass.h"
#include "quant/affine/self_scaled.h"
#include "quant/checks.h"

static qnt_status check_pass_arguments(const qnt_affine_job *job, const float *scales,
                                       const int32_t *zero_points, const void *out) {
    QNT_REQUIRE(out || job->grouping.elements == 0, QNT_ERROR_NULL);
    return qnt_check_given_params(job, scales, zero_points);
}

qnt_status qnt_quantize(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales,
                        const int32_t *zero_points, size_t count, void *codes, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    QNT_TRY(check_pass_arguments(&job, scales, zero_points, codes));
    if (qnt_is_self_scaled(&job.encoding))
        return qnt_run_self_scaled(&job, encoding->type, codes, threads);
    qnt_pass pass;
    qnt_quantize_pass(&pass, &job, scales, zero_points, codes);
    qnt_run_pass(&pass, threads);
    return QNT_OK;
}

qnt_status qnt_dequantize(const qnt_tensor *codes, const qnt_encoding *encoding, const float *scales,
                          const int32_t *zero_points, size_t count, qnt_type type, void *x,
                          const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_affine_job(codes, encoding, count, &job));
    QNT_REQUIRE(qnt_type_describe(codes->type) == job.encoding.info && qnt_is_real(type), QNT_ERROR_TYPE);
    QNT_TRY(check_pass_arguments(&job, scales, zero_points, x));
    if (qnt_is_self_scaled(&job.encoding))
        return qnt_run_self_scaled(&job, type, x, threads);
    qnt_pass pass;
    qnt_dequantize_pass(&pass, &job, scales, zero_points, type, x);
    qnt_run_pass(&pass, threads);
    return QNT_OK;
}

qnt_status qnt_fake_quantize(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales,
                             const int32_t *zero_points, size_t count, void *y, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    QNT_TRY(check_pass_arguments(&job, scales, zero_points, y));
    if (qnt_is_self_scaled(&job.encoding))
        return qnt_run_self_scaled(&job, x->type, y, threads);
    qnt_pass pass;
    qnt_fake_quantize_pass(&pass, &job, scales, zero_points, y);
    qnt_run_pass(&pass, threads);
    return QNT_OK;
}
