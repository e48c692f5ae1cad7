/* Choosing parameters and quantizing in one call. */
#include <stdatomic.h>

#include "quant/affine/params.h"
#include "quant/affine/pass.h"
#include "quant/affine/self_scaled.h"
#include "quant/checks.h"
#include "quant/parallel.h"

typedef struct dynamic_job {
    qnt_param_arrays params;
    qnt_pass pass;
    _Atomic qnt_status status;
} dynamic_job;

/* Any whole number of this many bands ends on a whole byte of codes. */
static size_t bands_to_a_byte(const qnt_affine_job *job) {
    const qnt_grouping *grouping = &job->grouping;
    const size_t bits = (size_t)job->encoding.info->bits, line_bits = grouping->width % 8 * bits;
    if (grouping->run % 8 * line_bits % 8 == 0 && grouping->period % 8 * line_bits % 8 == 0)
        return 1;
    return 8 / bits * (grouping->period % grouping->run == 0 ? 1 : grouping->runs);
}

/* Whether the tensor can be cut into stretches of memory that share neither groups nor bytes of codes. */
static bool bands_stand_alone(const qnt_affine_job *job) {
    const qnt_grouping *grouping = &job->grouping;
    return grouping->elements > 0 && !grouping->shared &&
           grouping->groups / grouping->width > bands_to_a_byte(job);
}

static size_t bands_holding(const qnt_affine_job *job, size_t elements) {
    const size_t unit = bands_to_a_byte(job);
    return qnt_max_size(elements / (job->grouping.run * job->grouping.width) / unit, 1) * unit;
}

/* A few bands at a time, so that the second reading comes from the first cache. */
static void quantize_bands(void *context, size_t first, size_t end) {
    dynamic_job *dynamic = context;
    const qnt_grouping *grouping = dynamic->pass.grouping;
    const size_t step = bands_holding(dynamic->params.job, (size_t)2 * QNT_STAGE);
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

/* The same for short rows of one length, the usual case of blocks, with nothing converted twice. */
static void quantize_equal_blocks(void *context, size_t first, size_t end) {
    enum { MOST_BLOCKS = 256, MOST_ELEMENTS = 2 * QNT_STAGE, WHOLE_VECTORS = 16 };
    _Static_assert(MOST_ELEMENTS >= WHOLE_VECTORS * QNT_SHORT_ROW, "a step must not be empty");
    dynamic_job *dynamic = context;
    const qnt_affine_job *job = dynamic->params.job;
    const qnt_codec *codec = job->encoding.codec;
    const qnt_pass *pass = &dynamic->pass;
    const qnt_type real = job->tensor->type;
    qnt_convert_fn *widen = qnt_convert_kernel(job->kernels, qnt_real_codec_of(real)->to_f32);
    const bool blocks = codec->quantize_blocks && qnt_has_vector_blocks(&job->grouping);
    qnt_tile_fn *quantize =
        qnt_tile_kernel(job->kernels, blocks ? codec->quantize_blocks : codec->quantize[0][QNT_BY_ROW]);
    _Alignas(64) float widened[MOST_ELEMENTS], mins[MOST_BLOCKS], maxs[MOST_BLOCKS];
    _Alignas(64) char unpacked[MOST_ELEMENTS];
    qnt_tile tile = {.columns = job->grouping.run, .rule = job->encoding.rule};
    const size_t step =
        qnt_min_size(MOST_ELEMENTS / tile.columns / WHOLE_VECTORS * WHOLE_VECTORS, MOST_BLOCKS);
    for (; first < end; first += step) {
        tile.rows = qnt_min_size(step, end - first);
        const size_t begin = first * tile.columns, n = tile.rows * tile.columns;
        const void *values = qnt_source_at(pass->in, begin, real);
        if (widen) {
            widen(values, widened, n);
            values = widened;
        }
        job->kernels->minmax_blocks_f32(values, tile.rows, tile.columns, mins, maxs);
        if (qnt_store_params(&dynamic->params, first, tile.rows, mins, maxs) != QNT_OK) {
            dynamic->status = QNT_ERROR_EMPTY;
            return;
        }
        tile.scales = pass->params.scales + first;
        tile.zero_points = pass->params.zero_points ? pass->params.zero_points + first : NULL;
        char *codes = (char *)pass->out + qnt_stored_offset(pass->to, begin);
        quantize(values, pass->to.stage ? unpacked : codes, &tile);
        if (pass->to.stage)
            pass->to.stage(unpacked, codes, n);
    }
}

qnt_status qnt_quantize_dynamic(const qnt_tensor *x, const qnt_encoding *encoding, float *scales,
                                int32_t *zero_points, size_t count, void *codes, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    QNT_REQUIRE(codes || job.grouping.elements == 0, QNT_ERROR_NULL);
    if (qnt_is_self_scaled(&job.encoding))
        return qnt_run_self_scaled(&job, encoding->type, codes, threads);
    dynamic_job dynamic;
    dynamic.params = (qnt_param_arrays){&job, scales, zero_points};
    atomic_init(&dynamic.status, QNT_OK);
    qnt_quantize_pass(&dynamic.pass, &job, scales, zero_points, codes);
    QNT_TRY(qnt_check_param_arrays(&dynamic.params));
    if (bands_stand_alone(&job)) {
        dynamic.pass.params.beyond_cache = false; /* finding the ranges has just read each band */
        const bool blocks = qnt_has_short_rows(&job.grouping) && job.grouping.period % job.grouping.run == 0;
        qnt_run_spans(threads, job.grouping.groups / job.grouping.width,
                      bands_holding(&job, QNT_TASK_ELEMENTS), blocks ? quantize_equal_blocks : quantize_bands,
                      &dynamic);
        return dynamic.status;
    }
    QNT_TRY(qnt_find_ranges(&job, qnt_store_params, &dynamic.params, threads));
    qnt_run_pass(&dynamic.pass, threads);
    return QNT_OK;
}
