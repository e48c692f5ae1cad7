/* Ranges of a single tensor. */
#include "quant/affine/encoding.h"
#include "quant/calibrate/feed.h"
#include "quant/calibrate/select.h"
#include "quant/calibrate/statistics.h"
#include "quant/calibrate/tasks.h"
#include "quant/checks.h"

typedef struct one_shot_job {
    qnt_affine_job affine;
    qnt_recipe recipe;
    qnt_target target;
    float *mins, *maxs;
    const qnt_threads *threads; /* within a group, if there is only one */
} one_shot_job;

static qnt_strand one_shot_strand(const qnt_tensor *x, const qnt_grouping *grouping, size_t group) {
    const size_t band = group / grouping->width;
    const size_t lines =
        qnt_min_size(grouping->run, grouping->period - band % grouping->runs * grouping->run);
    const void *data =
        qnt_source_at(x->data, qnt_band_start(grouping, band) + group % grouping->width, x->type);
    if (grouping->width > 1)
        return (qnt_strand){data, x->type, lines, 1, grouping->width, 0};
    const size_t count = grouping->shared ? grouping->elements / grouping->groups : lines;
    return (qnt_strand){data, x->type, count, lines, grouping->period, 0};
}

/* Leaves `found` alone, or gives it [+inf, -inf], if no value is finite. */
static qnt_status one_shot_range(const one_shot_job *job, qnt_strand strand, qnt_statistics *found) {
    const bool dense = strand.count == strand.run;
    const qnt_reals values = {strand.data, strand.type, strand.count};
    if (dense && job->recipe.keeping >= QNT_KEEP_FLOATS) {
        const qnt_status status = qnt_exact_range(&job->recipe, values, &found->min, &found->max);
        return status == QNT_ERROR_EMPTY ? QNT_OK : status;
    }
    qnt_channel channel = qnt_empty_channel();
    qnt_status status = dense ? qnt_feed_reals(&channel, &job->recipe, values, job->threads)
                              : qnt_feed_strand(&channel, &job->recipe, strand);
    if (status == QNT_OK)
        status = qnt_channel_statistics(&channel, &job->recipe, &job->target, false, found);
    qnt_channel_free(&channel);
    return status;
}

static qnt_status one_shot_some_groups(const void *context, size_t begin, size_t end) {
    const one_shot_job *job = context;
    for (size_t group = begin; group < end; group++) {
        qnt_statistics found = {.min = INFINITY, .max = -INFINITY};
        QNT_TRY(
            one_shot_range(job, one_shot_strand(job->affine.tensor, &job->affine.grouping, group), &found));
        job->mins[group] = qnt_range_end(found.min);
        job->maxs[group] = qnt_range_end(found.max);
    }
    return QNT_OK;
}

qnt_status qnt_calibrate(const qnt_tensor *x, const qnt_calibration *calibration,
                         const qnt_encoding *encoding, float *mins, float *maxs, size_t count,
                         const qnt_threads *threads) {
    qnt_calibration checked;
    one_shot_job job = {.mins = mins, .maxs = maxs, .threads = count == 1 ? threads : NULL};
    QNT_TRY(qnt_check_calibration(calibration, &checked));
    QNT_TRY(qnt_make_target(encoding, &job.target));
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job.affine));
    /* The moving average of one batch is its extremes. */
    if (checked.method < QNT_METHOD_PERCENTILE || job.affine.grouping.elements == 0)
        return qnt_minmax(x, encoding, mins, maxs, count, threads);
    QNT_REQUIRE(mins && maxs, QNT_ERROR_NULL);
    QNT_TRY(qnt_make_recipe(&checked, &job.recipe));
    const size_t grain = qnt_divide_up(count, 16 * qnt_worker_count(threads));
    QNT_TRY(qnt_try_spans(threads, count, grain, one_shot_some_groups, &job));
    for (size_t group = 0; group < count; group++)
        QNT_REQUIRE(mins[group] <= maxs[group], QNT_ERROR_EMPTY);
    return QNT_OK;
}

qnt_status qnt_percentile_range(const qnt_tensor *x, double lower, double upper, float *min, float *max) {
    const qnt_kernels *kernels;
    size_t n;
    QNT_REQUIRE(min && max, QNT_ERROR_NULL);
    QNT_TRY(qnt_check_real_tensor(x, &n));
    QNT_REQUIRE(0 <= lower && lower <= upper && upper <= 100, QNT_ERROR_OPTION);
    QNT_TRY(qnt_active_kernels(&kernels));
    const qnt_rank ranks[2] = {{QNT_RANK_NEAREST, lower}, {QNT_RANK_NEAREST, upper}};
    float found[2];
    QNT_TRY(qnt_select_pair(kernels, (qnt_reals){x->data, x->type, n}, ranks, found));
    *min = found[0];
    *max = found[1];
    return QNT_OK;
}
