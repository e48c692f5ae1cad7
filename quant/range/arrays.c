/* Range quantization of arrays. */
#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quant/parallel.h"
#include "quant/range/constants.h"

/* Floats between the two halves of a requantization: few enough to stay in the first cache. */
#define QNT_RANGE_BLOCK 1024

typedef struct range_job {
    const qnt_kernels *kernels;
    const void *source;
    void *target;
    qnt_range_fixed how; /* of which most jobs fill only `from` or `to` */
} range_job;

static void range_quantize_span(void *context, size_t begin, size_t end) {
    const range_job *job = context;
    void *codes = qnt_target_at(job->target, begin, job->how.to.type);
    job->kernels->range_quantize_f32((const float *)job->source + begin, codes, end - begin, &job->how.to);
}

static void range_unclamped_span(void *context, size_t begin, size_t end) {
    const range_job *job = context;
    int64_t *codes = (int64_t *)job->target + begin;
    job->kernels->range_quantize_f32_i64((const float *)job->source + begin, codes, end - begin,
                                         &job->how.to);
}

static void range_dequantize_span(void *context, size_t begin, size_t end) {
    const range_job *job = context;
    const void *codes = qnt_source_at(job->source, begin, job->how.from.type);
    job->kernels->range_dequantize_f32(codes, (float *)job->target + begin, end - begin, &job->how.from);
}

static void range_float_path_span(void *context, size_t begin, size_t end) {
    const range_job *job = context;
    const qnt_range_decoder *from = &job->how.from;
    const qnt_range_encoder *to = &job->how.to;
    _Alignas(64) float x[QNT_RANGE_BLOCK];
    for (size_t i = begin; i < end; i += QNT_RANGE_BLOCK) {
        const size_t n = qnt_min_size(QNT_RANGE_BLOCK, end - i);
        job->kernels->range_dequantize_f32(qnt_source_at(job->source, i, from->type), x, n, from);
        job->kernels->range_quantize_f32(x, qnt_target_at(job->target, i, to->type), n, to);
    }
}

static void range_bytes_span(void *context, size_t begin, size_t end) {
    const range_job *job = context;
    job->kernels->range_requantize_bytes((const uint8_t *)job->source + begin, (uint8_t *)job->target + begin,
                                         end - begin, &job->how.from, &job->how.to);
}

static void range_fixed_path_span(void *context, size_t begin, size_t end) {
    const range_job *job = context;
    const void *codes = qnt_source_at(job->source, begin, QNT_INT32);
    job->kernels->range_requantize_fixed(codes, (uint8_t *)job->target + begin, end - begin, &job->how);
}

static qnt_status range_start_job(range_job *job, const void *source, void *target, size_t n,
                                  qnt_code_range range) {
    QNT_REQUIRE(n == 0 || (source && target), QNT_ERROR_NULL);
    QNT_REQUIRE(n <= SIZE_MAX / sizeof(int64_t), QNT_ERROR_TOO_LARGE);
    QNT_TRY(qnt_check_code_range(range));
    job->source = source;
    job->target = target;
    return qnt_active_kernels(&job->kernels);
}

/* Runs a job whose last step quantizes to codes of `code_size` bytes. */
static void range_run_encoding(range_job *job, size_t n, qnt_code_range to, size_t code_size,
                               qnt_span_task *span, const qnt_threads *threads) {
    if (qnt_range_make_encoder(to, &job->how.to))
        qnt_run_spans(threads, n, QNT_TASK_ELEMENTS, span, job);
    else if (n > 0)
        memset(job->target, 0, n * code_size);
}

qnt_status qnt_range_quantize(const float *x, void *codes, size_t n, qnt_code_range to,
                              const qnt_threads *threads) {
    range_job job;
    QNT_TRY(range_start_job(&job, x, codes, n, to));
    range_run_encoding(&job, n, to, qnt_element_size(to.type), range_quantize_span, threads);
    return QNT_OK;
}

qnt_status qnt_range_quantize_unclamped(const float *x, int64_t *codes, size_t n, qnt_code_range to,
                                        const qnt_threads *threads) {
    range_job job;
    QNT_TRY(range_start_job(&job, x, codes, n, to));
    range_run_encoding(&job, n, to, sizeof *codes, range_unclamped_span, threads);
    return QNT_OK;
}

qnt_status qnt_range_dequantize(const void *codes, float *x, size_t n, qnt_code_range from,
                                const qnt_threads *threads) {
    range_job job;
    QNT_TRY(range_start_job(&job, codes, x, n, from));
    job.how.from = qnt_range_make_decoder(from);
    qnt_run_spans(threads, n, QNT_TASK_ELEMENTS, range_dequantize_span, &job);
    return QNT_OK;
}

qnt_status qnt_range_requantize(const void *codes, void *result, size_t n, qnt_code_range from,
                                qnt_code_range to, qnt_range_path path, const qnt_threads *threads) {
    range_job job;
    QNT_TRY(range_start_job(&job, codes, result, n, from));
    QNT_TRY(qnt_check_code_range(to));
    QNT_REQUIRE(path == QNT_PATH_FLOAT || path == QNT_PATH_FIXED, QNT_ERROR_OPTION);
    QNT_REQUIRE(path == QNT_PATH_FLOAT || (from.type == QNT_INT32 && to.type == QNT_UINT8), QNT_ERROR_TYPE);
    if (path == QNT_PATH_FIXED && qnt_range_make_fixed(from, to, &job.how)) {
        qnt_run_spans(threads, n, QNT_TASK_ELEMENTS, range_fixed_path_span, &job);
        return QNT_OK;
    }
    job.how.from = qnt_range_make_decoder(from);
    const size_t code_size = qnt_element_size(to.type);
    const bool bytes = code_size == 1 && qnt_element_size(from.type) == 1;
    range_run_encoding(&job, n, to, code_size, bytes ? range_bytes_span : range_float_path_span, threads);
    return QNT_OK;
}
