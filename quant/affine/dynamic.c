/* Choosing parameters and quantizing in one call. */
#include "quant/affine/params.h"
#include "quant/affine/pass.h"
#include "quant/checks.h"
#include "quant/parallel.h"

typedef struct dynamic_job {
    qnt_param_arrays params;
    qnt_pass pass;
    _Atomic qnt_status status;
} dynamic_job;

/* Whether there are several bands, each a stretch of memory that starts on a whole byte of codes. */
static bool bands_stand_alone(const qnt_affine_job *job) {
    const qnt_grouping *grouping = &job->grouping;
    const size_t line_bits = grouping->width * (size_t)job->coding.info->bits;
    return grouping->elements > 0 && !grouping->shared && grouping->groups > grouping->width &&
           grouping->run * line_bits % 8 == 0 && grouping->period * line_bits % 8 == 0;
}

static size_t bands_holding(const qnt_grouping *grouping, size_t elements) {
    return qnt_max_size(elements / (grouping->run * grouping->width), 1);
}

/* A few bands at a time, so that the second reading comes from the first cache. */
static void quantize_bands(void *context, size_t first, size_t end) {
    dynamic_job *dynamic = context;
    const qnt_grouping *grouping = dynamic->pass.grouping;
    const size_t step = bands_holding(grouping, (size_t)2 * QNT_STAGE);
    for (; first < end; first += step) {
        const size_t last = qnt_min_size(first + step, end);
        const qnt_status status =
            qnt_find_some_ranges(dynamic->params.job, first * grouping->width, last * grouping->width,
                                 qnt_store_params, &dynamic->params);
        if (status != QNT_OK) {
            dynamic->status = status;
            return;
        }
        qnt_run_pass_part(&dynamic->pass, qnt_band_start(grouping, first), qnt_band_start(grouping, last));
    }
}

qnt_status qnt_quantize_dynamic(const qnt_tensor *x, const qnt_encoding *encoding, float *scales,
                                int32_t *zero_points, size_t count, void *codes, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    QNT_REQUIRE(codes || job.grouping.elements == 0, QNT_ERROR_NULL);
    dynamic_job dynamic = {
        {&job, scales, zero_points}, qnt_quantize_pass(&job, scales, zero_points, codes), QNT_OK};
    QNT_TRY(qnt_check_param_arrays(&dynamic.params));
    if (bands_stand_alone(&job)) {
        qnt_run_spans(threads, job.grouping.groups / job.grouping.width,
                      bands_holding(&job.grouping, QNT_TASK_ELEMENTS), quantize_bands, &dynamic);
        return dynamic.status;
    }
    QNT_TRY(qnt_find_ranges(&job, qnt_store_params, &dynamic.params, threads));
    qnt_run_pass(&dynamic.pass, threads);
    return QNT_OK;
}
