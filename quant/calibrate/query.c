/* What an observer can be asked: statistics, ranges and parameters. */
#include "quant/calibrate/observer.h"
#include "quant/calibrate/statistics.h"
#include "quant/calibrate/tasks.h"
#include "quant/checks.h"

/* One kind of output is set. */
typedef struct query_job {
    qnt_statistics *statistics;
    float *mins, *maxs, *scales;
    int32_t *zero_points;

    const qnt_observer *observer;
    qnt_recipe recipe;
    qnt_target target;
} query_job;

static qnt_status query_some_channels(const void *job, size_t begin, size_t end) {
    const query_job *query = job;
    for (size_t i = begin; i < end; i++) {
        qnt_statistics found;
        QNT_TRY(qnt_channel_statistics(&query->observer->channels[i], &query->recipe, &query->target,
                                       query->statistics != NULL, &found));
        const float min = qnt_range_end(found.min), max = qnt_range_end(found.max);
        if (query->statistics) {
            query->statistics[i] = found;
        } else if (query->scales) {
            QNT_TRY(qnt_params_from_range(min, max, &query->target.encoding, &query->scales[i],
                                          query->zero_points ? &query->zero_points[i] : NULL));
        } else {
            query->mins[i] = min;
            query->maxs[i] = max;
        }
    }
    return QNT_OK;
}

static qnt_status query_all_channels(query_job *query, const qnt_encoding *encoding, size_t count,
                                     bool may_be_empty, const qnt_threads *threads) {
    const qnt_observer *observer = query->observer;
    QNT_TRY(qnt_observer_recipe(observer, &query->recipe));
    QNT_TRY(qnt_make_target(encoding, &query->target));
    QNT_REQUIRE(may_be_empty || observer->count > 0, QNT_ERROR_EMPTY);
    QNT_REQUIRE(count == observer->count, QNT_ERROR_COUNT);
    for (size_t i = 0; !may_be_empty && i < count; i++)
        QNT_REQUIRE(qnt_channel_finite(&observer->channels[i]) > 0, QNT_ERROR_EMPTY);
    const size_t grain = query->recipe.keeping == QNT_KEEP_NOTHING ? 4096 : 4;
    return qnt_try_spans(threads, count, grain, query_some_channels, query);
}

qnt_status qnt_observer_statistics(const qnt_observer *observer, const qnt_encoding *encoding,
                                   qnt_statistics *statistics, size_t count, const qnt_threads *threads) {
    QNT_REQUIRE(statistics || count == 0, QNT_ERROR_NULL);
    return query_all_channels(&(query_job){.observer = observer, .statistics = statistics}, encoding, count,
                              true, threads);
}

qnt_status qnt_observer_ranges(const qnt_observer *observer, const qnt_encoding *encoding, float *mins,
                               float *maxs, size_t count, const qnt_threads *threads) {
    QNT_REQUIRE((mins && maxs) || count == 0, QNT_ERROR_NULL);
    return query_all_channels(&(query_job){.observer = observer, .mins = mins, .maxs = maxs}, encoding, count,
                              false, threads);
}

qnt_status qnt_observer_choose_params(const qnt_observer *observer, const qnt_encoding *encoding,
                                      float *scales, int32_t *zero_points, size_t count,
                                      const qnt_threads *threads) {
    QNT_REQUIRE(scales || count == 0, QNT_ERROR_NULL);
    query_job query = {.observer = observer, .scales = scales, .zero_points = zero_points};
    return query_all_channels(&query, encoding, count, false, threads);
}

static double query_clamp(double x, double low, double high) { return x < low ? low : x > high ? high : x; }

static void query_params_in_f64(double min, double max, const qnt_encoding *codes, double *scale,
                                int32_t *zero_point) {
    *zero_point = 0;
    if (codes->scheme == QNT_SYMMETRIC) {
        const double magnitude = -min > max ? -min : max;
        *scale = magnitude == 0 ? 1 : query_clamp(magnitude / codes->qmax, FLT_MIN, FLT_MAX);
        return;
    }
    if (!codes->keep_range || min == max) {
        min = min < 0 ? min : 0;
        max = max > 0 ? max : 0;
    }
    *scale = min == max ? 1 : query_clamp((max - min) / codes->qmax, FLT_MIN, FLT_MAX);
    *zero_point =
        (int32_t)qnt_f64_round(query_clamp(-min / *scale, 0, codes->qmax), codes->ties == QNT_TIES_AWAY);
}

qnt_status qnt_observer_params(const qnt_observer *observer, size_t channel, const qnt_code_width *width,
                               double *scale, int32_t *zero_point) {
    qnt_recipe recipe;
    QNT_REQUIRE(width && scale && zero_point, QNT_ERROR_NULL);
    QNT_TRY(qnt_observer_recipe(observer, &recipe));
    const bool symmetric = width->scheme == QNT_SYMMETRIC;
    QNT_REQUIRE(width->bits >= 1 + symmetric && width->bits <= 31 && QNT_RESERVED_IS_ZERO(width),
                QNT_ERROR_OPTION);
    const int32_t qmax = (int32_t)((1U << (width->bits - symmetric)) - 1);
    const qnt_encoding codes = {.type = QNT_INT32,
                                .scheme = width->scheme,
                                .qmin = symmetric ? -qmax : 0,
                                .qmax = qmax,
                                .ties = width->ties,
                                .keep_range = width->keep_range};
    qnt_target target;
    QNT_TRY(qnt_make_target(&codes, &target));
    QNT_REQUIRE(observer->count > 0, QNT_ERROR_EMPTY);
    QNT_REQUIRE(channel < observer->count, QNT_ERROR_COUNT);
    qnt_statistics found;
    QNT_TRY(qnt_channel_statistics(&observer->channels[channel], &recipe, &target, false, &found));
    QNT_REQUIRE(found.finite > 0, QNT_ERROR_EMPTY);
    query_params_in_f64(found.min, found.max, &codes, scale, zero_point);
    return QNT_OK;
}
