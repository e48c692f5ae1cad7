/* Functions of a real tensor that need no encoding: converting it, and counting its non-finite values. */
#include "quant/affine/pass.h"
#include "quant/checks.h"
#include "quant/parallel.h"

typedef struct real_job {
    const qnt_kernels *kernels;
    const qnt_tensor *x;
    qnt_type type;
    void *y;
    _Atomic size_t nonfinite;
} real_job;

static void convert_span(void *context, size_t begin, size_t end) {
    const real_job *job = context;
    const qnt_type from = job->x->type, to = job->type;
    qnt_convert_fn *widen = qnt_convert_kernel(job->kernels, qnt_real_codec_of(from)->to_f32);
    qnt_convert_fn *narrow = qnt_convert_kernel(job->kernels, qnt_real_codec_of(to)->from_f32);
    if (from == to) {
        memcpy(qnt_target_at(job->y, begin, to), qnt_source_at(job->x->data, begin, from),
               (end - begin) * qnt_element_size(to));
    } else if (widen && narrow) {
        _Alignas(64) float staged[QNT_STAGE];
        for (; begin < end; begin += QNT_STAGE) {
            const size_t n = qnt_min_size(QNT_STAGE, end - begin);
            widen(qnt_source_at(job->x->data, begin, from), staged, n);
            narrow(staged, qnt_target_at(job->y, begin, to), n);
        }
    } else if (widen || narrow) {
        (widen ? widen : narrow)(qnt_source_at(job->x->data, begin, from), qnt_target_at(job->y, begin, to),
                                 end - begin);
    }
}

qnt_status qnt_convert(const qnt_tensor *x, qnt_type type, void *y, const qnt_threads *threads) {
    real_job job = {.x = x, .type = type, .y = y};
    size_t n = 0;
    QNT_TRY(qnt_check_real_tensor(x, &n));
    QNT_REQUIRE(qnt_is_real(type), QNT_ERROR_TYPE);
    QNT_REQUIRE(y || n == 0, QNT_ERROR_NULL);
    QNT_TRY(qnt_active_kernels(&job.kernels));
    qnt_run_spans(threads, n, QNT_TASK_ELEMENTS, convert_span, &job);
    return QNT_OK;
}

static void count_span(void *context, size_t begin, size_t end) {
    real_job *job = context;
    const qnt_tensor *x = job->x;
    const qnt_real_codec *codec = qnt_real_codec_of(x->type);
    size_t nonfinite = 0;
    if (codec->count_nonfinite) {
        nonfinite = qnt_count_kernel(job->kernels, codec->count_nonfinite)(
            qnt_source_at(x->data, begin, x->type), end - begin);
    } else {
        _Alignas(64) float staged[QNT_STAGE];
        for (; begin < end; begin += QNT_STAGE) {
            const size_t n = qnt_min_size(QNT_STAGE, end - begin);
            qnt_convert_kernel(job->kernels, codec->to_f32)(qnt_source_at(x->data, begin, x->type), staged,
                                                            n);
            nonfinite += job->kernels->count_nonfinite_f32(staged, n);
        }
    }
    job->nonfinite += nonfinite;
}

qnt_status qnt_count_nonfinite(const qnt_tensor *x, size_t *nonfinite, const qnt_threads *threads) {
    real_job job = {.x = x};
    size_t n = 0;
    QNT_TRY(qnt_check_real_tensor(x, &n));
    QNT_REQUIRE(nonfinite, QNT_ERROR_NULL);
    QNT_TRY(qnt_active_kernels(&job.kernels));
    qnt_run_spans(threads, n, QNT_TASK_ELEMENTS, count_span, &job);
    *nonfinite = job.nonfinite;
    return QNT_OK;
}
