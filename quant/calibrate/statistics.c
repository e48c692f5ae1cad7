#include "quant/calibrate/statistics.h"

#include "quant/affine/encoding.h"
#include "quant/calibrate/distribution.h"
#include "quant/calibrate/select.h"
#include "quant/checks.h"

qnt_status qnt_make_target(const qnt_encoding *encoding, qnt_target *target) {
    *target = (qnt_target){0};
    if (encoding)
        target->encoding = *encoding;
    const qnt_type_info *info = qnt_type_describe(target->encoding.type);
    QNT_REQUIRE(info && !info->block, QNT_ERROR_TYPE);
    qnt_checked_encoding checked;
    QNT_TRY(qnt_check_encoding(encoding, &checked));
    target->encoding.granularity = QNT_PER_TENSOR;
    if (info->kind == QNT_KIND_INTEGER) {
        QNT_REQUIRE(checked.rule.qmin < checked.rule.qmax, QNT_ERROR_LIMITS);
        target->symmetric = checked.symmetric;
        target->codes = (uint64_t)((int64_t)checked.rule.qmax - checked.rule.qmin) + 1;
    } else {
        target->symmetric = true;
        target->codes = (uint64_t)1 << info->bits;
    }
    target->codes_of_one_sign = checked.symmetric && info->kind == QNT_KIND_INTEGER
                                    ? (uint64_t)(checked.rule.qmax - checked.middle) + 1
                                    : target->codes / 2;
    return QNT_OK;
}

qnt_status qnt_exact_range(const qnt_recipe *recipe, qnt_reals x, double *min, double *max) {
    const bool outward = recipe->calibration->rule == QNT_RULE_OUTWARD;
    const qnt_rank ranks[2] = {
        {outward ? QNT_RANK_FLOOR : QNT_RANK_NEAREST, 100 - recipe->calibration->percentile},
        {outward ? QNT_RANK_CEILING : QNT_RANK_NEAREST, recipe->calibration->percentile}};
    float found[2];
    QNT_TRY(qnt_select_pair(recipe->kernels, x, ranks, found));
    if (outward && x.type == QNT_FLOAT64) {
        QNT_TRY(qnt_select_unrounded(x, ranks[0], found[0], min));
        return qnt_select_unrounded(x, ranks[1], found[1], max);
    }
    *min = found[0];
    *max = found[1];
    return QNT_OK;
}

static qnt_status statistics_from_values(const qnt_channel *channel, const qnt_recipe *recipe, bool in_full,
                                         qnt_statistics *statistics) {
    const qnt_reals values = qnt_channel_values(channel);
    QNT_TRY(qnt_exact_range(recipe, values, &statistics->min, &statistics->max));
    for (size_t i = 0; in_full && i < values.n; i++) {
        const double value = qnt_reals_at(values, i);
        statistics->clipped += (value < statistics->min) | (value > statistics->max);
    }
    return QNT_OK;
}

static qnt_status statistics_search(const qnt_distribution *d, const qnt_calibration *calibration,
                                    const qnt_target *target, qnt_interval *range) {
    if (calibration->method == QNT_METHOD_MSE)
        return qnt_search_mse(d, &target->encoding, target->symmetric, range);
    if (calibration->method == QNT_METHOD_ENTROPY) {
        const bool all_codes = !target->symmetric && (d->extremes.min >= 0 || d->extremes.max <= 0);
        return qnt_search_entropy(d, calibration->bins, all_codes ? target->codes : target->codes_of_one_sign,
                                  range);
    }
    *range = qnt_search_percentile(d, calibration->percentile, target->symmetric);
    return QNT_OK;
}

static qnt_status statistics_from_histogram(const qnt_channel *channel, const qnt_calibration *calibration,
                                            const qnt_target *target, bool in_full,
                                            qnt_statistics *statistics) {
    const qnt_interval extremes = {qnt_range_end(statistics->lowest), qnt_range_end(statistics->highest)};
    qnt_interval range = {qnt_range_end(statistics->min), qnt_range_end(statistics->max)};
    qnt_distribution distribution;
    QNT_TRY(qnt_distribution_make(&channel->histogram, statistics->finite, extremes, &distribution));
    qnt_status status = QNT_OK;
    if (calibration->method != QNT_METHOD_MOVING_AVERAGE) {
        status = statistics_search(&distribution, calibration, target, &range);
        statistics->min = range.min;
        statistics->max = range.max;
        statistics->mean = in_full ? qnt_distribution_mean(&distribution) : 0;
    }
    if (in_full)
        statistics->clipped = qnt_distribution_outside(&distribution, range);
    qnt_distribution_free(&distribution);
    return status;
}

qnt_status qnt_channel_statistics(const qnt_channel *channel, const qnt_recipe *recipe,
                                  const qnt_target *target, bool in_full, qnt_statistics *statistics) {
    const qnt_calibration *calibration = recipe->calibration;
    const qnt_history history = qnt_channel_history(channel, calibration->alpha);
    const qnt_tally all = history.tally;
    *statistics = (qnt_statistics){.min = all.min,
                                   .max = all.max,
                                   .lowest = all.min,
                                   .highest = all.max,
                                   .batches = history.batches,
                                   .finite = all.count,
                                   .non_finite = channel->non_finite};
    if (all.count == 0)
        return QNT_OK;
    const double mean =
        calibration->method >= QNT_METHOD_PERCENTILE ? all.sum / (double)all.count : history.mean_of_means;
    /* Sums of huge doubles can overflow both ways, and CPUs differ in the sign of the NaN that results. */
    statistics->mean = mean == mean ? mean : NAN;
    if (calibration->method == QNT_METHOD_MOVING_AVERAGE) {
        statistics->min = history.average_min;
        statistics->max = history.average_max;
        if (!in_full)
            return QNT_OK;
    }
    switch (recipe->keeping) {
    case QNT_KEEP_NOTHING: return QNT_OK;
    case QNT_KEEP_HISTOGRAM:
        return statistics_from_histogram(channel, calibration, target, in_full, statistics);
    default: return statistics_from_values(channel, recipe, in_full, statistics);
    }
}
