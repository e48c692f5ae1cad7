/* The general forms that take their parameters from the caller. */
#include "quant/affine/pass.h"
#include "quant/affine/self_scaled.h"
#include "quant/checks.h"
#include "quant/parallel.h"

static qnt_status check_pass_arguments(const qnt_affine_job *job, const float *scales,
                                       const int32_t *zero_points, const void *out) {
    QNT_REQUIRE(out || job->grouping.elements == 0, QNT_ERROR_NULL);
    return qnt_check_given_params(job, scales, zero_points);
}

/* A small tensor with one scale is a single call of its kernel, and planning a pass would take longer. False
 * if this is not such a job. */
QNT_INLINE bool run_if_small(const qnt_affine_job *job, qnt_slot slot, const float *scales,
                             const int32_t *zero_points, void *out) {
    const size_t n = job->grouping.elements;
    if (job->grouping.groups != 1 || n == 0 || n > QNT_TASK_ELEMENTS || !slot || job->encoding.codec->pack)
        return false;
    const qnt_tile tile = {1, n, scales, zero_points, job->encoding.rule, false};
    qnt_tile_kernel(job->kernels, slot)(job->tensor->data, out, &tile);
    return true;
}

qnt_status qnt_quantize(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales,
                        const int32_t *zero_points, size_t count, void *codes, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    QNT_TRY(check_pass_arguments(&job, scales, zero_points, codes));
    if (qnt_is_self_scaled(&job.encoding))
        return qnt_run_self_scaled(&job, encoding->type, codes, threads);
    if (run_if_small(&job, job.encoding.codec->quantize[qnt_real_index(x->type)][QNT_BY_ROW], scales,
                     zero_points, codes))
        return QNT_OK;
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
    if (run_if_small(&job, job.encoding.codec->dequantize[qnt_real_index(type)][QNT_BY_ROW], scales,
                     zero_points, x))
        return QNT_OK;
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
