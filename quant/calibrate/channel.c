#include "quant/calibrate/channel.h"

#include "quant/checks.h"

static const qnt_tally channel_empty_tally = {INFINITY, -INFINITY, 0, 0};

qnt_status qnt_check_calibration(const qnt_calibration *given, qnt_calibration *calibration) {
    *calibration = (qnt_calibration){0};
    if (!given)
        return QNT_OK;
    QNT_REQUIRE((unsigned)given->method <= QNT_METHOD_MSE && QNT_RESERVED_IS_ZERO(given), QNT_ERROR_OPTION);
    calibration->method = given->method;
    calibration->per_channel = given->per_channel;
    calibration->axis = given->per_channel ? given->axis : 0;
    if (given->method == QNT_METHOD_MOVING_AVERAGE) {
        QNT_REQUIRE(given->alpha > 0 && given->alpha <= 1, QNT_ERROR_OPTION);
        calibration->alpha = given->alpha;
        calibration->count_clipped = given->count_clipped;
    } else if (given->method == QNT_METHOD_PERCENTILE) {
        QNT_REQUIRE(given->percentile >= 50 && given->percentile <= 100, QNT_ERROR_OPTION);
        QNT_REQUIRE((unsigned)given->rule <= QNT_RULE_OUTWARD, QNT_ERROR_OPTION);
        calibration->percentile = given->percentile;
        calibration->rule = given->rule;
    } else if (given->method == QNT_METHOD_ENTROPY) {
        QNT_REQUIRE(given->bins <= QNT_MAX_BINS, QNT_ERROR_OPTION);
        calibration->bins = given->bins ? given->bins : QNT_DEFAULT_BINS;
    }
    return QNT_OK;
}

qnt_keeping qnt_keeping_of(const qnt_calibration *calibration) {
    if (calibration->rule != QNT_RULE_HISTOGRAM)
        return calibration->rule == QNT_RULE_NEAREST ? QNT_KEEP_FLOATS : QNT_KEEP_DOUBLES;
    return calibration->method >= QNT_METHOD_PERCENTILE || calibration->count_clipped ? QNT_KEEP_HISTOGRAM
                                                                                      : QNT_KEEP_NOTHING;
}

qnt_status qnt_make_recipe(const qnt_calibration *calibration, qnt_recipe *recipe) {
    recipe->calibration = calibration;
    recipe->keeping = qnt_keeping_of(calibration);
    return qnt_active_kernels(&recipe->kernels);
}

qnt_channel qnt_empty_channel(void) {
    return (qnt_channel){
        .past.tally = channel_empty_tally, .latest = channel_empty_tally, .value_type = QNT_FLOAT32};
}

void qnt_channel_free(qnt_channel *channel) {
    qnt_histogram_free(&channel->histogram);
    qnt_list_free(&channel->values);
    *channel = qnt_empty_channel();
}

static qnt_status channel_keep_doubles(qnt_list *doubles, qnt_reals x) {
    QNT_TRY(qnt_list_reserve(doubles, x.n, sizeof(double)));
    for (size_t i = 0; i < x.n; i++) {
        const double value = qnt_reals_at(x, i);
        qnt_store_f64(doubles->items, doubles->count, value + 0.0);
        doubles->count += qnt_is_finite_double(value);
    }
    return QNT_OK;
}

qnt_status qnt_channel_keep_values(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x) {
    if (recipe->keeping == QNT_KEEP_DOUBLES && x.type == QNT_FLOAT64 && channel->value_type == QNT_FLOAT32) {
        qnt_list doubles = {0};
        QNT_TRY(channel_keep_doubles(&doubles, qnt_channel_values(channel)));
        qnt_list_free(&channel->values);
        channel->values = doubles;
        channel->value_type = QNT_FLOAT64;
    }
    if (channel->value_type == QNT_FLOAT64)
        return channel_keep_doubles(&channel->values, x);
    QNT_TRY(qnt_list_reserve(&channel->values, x.n, sizeof(float)));
    float buffer[QNT_REALS_AT_ONCE];
    qnt_band everything = {.low = -INFINITY, .high = INFINITY};
    for (size_t first = 0; first < x.n; first += QNT_REALS_AT_ONCE) {
        const qnt_reals part = qnt_reals_part(x, first, QNT_REALS_AT_ONCE);
        channel->values.count += recipe->kernels->select_filter_f32(
            qnt_reals_as_f32(recipe->kernels, part, buffer), part.n, &everything,
            (float *)channel->values.items + channel->values.count);
    }
    return QNT_OK;
}

/* The sum would slow a histogram down, so its methods do without. */
static qnt_status channel_take_part(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x,
                                    qnt_summary *summary) {
    const qnt_kernels *kernels = recipe->kernels;
    const bool binned = recipe->keeping == QNT_KEEP_HISTOGRAM, doubles = x.type == QNT_FLOAT64;
    _Alignas(64) float buffer[QNT_REALS_AT_ONCE];
    const void *floats = binned || !doubles ? qnt_reals_as_f32(kernels, x, buffer) : NULL;
    if (binned && recipe->calibration->method != QNT_METHOD_MOVING_AVERAGE)
        return qnt_histogram_take(&channel->histogram, kernels, floats, x.n, summary);
    if (doubles)
        kernels->summarize_f64(x.data, x.n, summary);
    else
        kernels->summarize_f32(floats, x.n, summary);
    return binned ? qnt_histogram_take(&channel->histogram, kernels, floats, x.n, &(qnt_summary){0}) : QNT_OK;
}

qnt_status qnt_channel_take(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x, double *sum) {
    const bool unconverted =
        x.type == QNT_FLOAT32 || (x.type == QNT_FLOAT64 && recipe->keeping != QNT_KEEP_HISTOGRAM);
    const size_t at_once = unconverted ? x.n : QNT_REALS_AT_ONCE;
    qnt_summary summary = {.min = INFINITY, .max = -INFINITY};
    for (size_t first = 0; first < x.n; first += at_once)
        QNT_TRY(channel_take_part(channel, recipe, qnt_reals_part(x, first, at_once), &summary));
    if (recipe->keeping >= QNT_KEEP_FLOATS)
        QNT_TRY(qnt_channel_keep_values(channel, recipe, x));
    qnt_add_tally(&channel->latest, (qnt_tally){summary.min, summary.max, 0, x.n - summary.non_finite});
    channel->non_finite += summary.non_finite;
    *sum = 0;
    for (size_t lane = 0; lane < QNT_SUM_LANES; lane++)
        *sum += summary.sums[lane];
    return QNT_OK;
}

static qnt_status channel_add_kept(qnt_channel *into, const qnt_channel *from, const qnt_recipe *recipe) {
    into->non_finite += from->non_finite;
    QNT_TRY(qnt_histogram_merge(&into->histogram, &from->histogram));
    return qnt_channel_keep_values(into, recipe, qnt_channel_values(from));
}

qnt_status qnt_channel_join(qnt_channel *into, const qnt_channel *from, const qnt_recipe *recipe) {
    qnt_add_tally(&into->latest, from->latest);
    return channel_add_kept(into, from, recipe);
}

qnt_status qnt_channel_merge(qnt_channel *into, const qnt_channel *from, const qnt_recipe *recipe) {
    const qnt_history other = qnt_channel_history(from, 0);
    qnt_history *past = &into->past;
    if (other.batches > 0) {
        const double batches = (double)(past->batches + other.batches);
        past->mean_of_means = qnt_f64_unfused(past->mean_of_means * ((double)past->batches / batches)) +
                              qnt_f64_unfused(other.mean_of_means * ((double)other.batches / batches));
        past->batches += other.batches;
        qnt_add_tally(&past->tally, other.tally);
    }
    return channel_add_kept(into, from, recipe);
}

/* Rounding could carry an average of two huge values past the largest double. */
static double channel_blend(double alpha, double newest, double old) {
    const double blend = qnt_f64_unfused(alpha * newest) + qnt_f64_unfused((1 - alpha) * old);
    return blend > DBL_MAX ? DBL_MAX : blend < -DBL_MAX ? -DBL_MAX : blend + 0.0;
}

qnt_history qnt_channel_history(const qnt_channel *channel, double alpha) {
    qnt_history history = channel->past;
    const qnt_tally latest = channel->latest;
    if (latest.count == 0)
        return history;
    const double k = (double)++history.batches, mean = latest.sum / (double)latest.count;
    history.mean_of_means = qnt_f64_unfused(history.mean_of_means * ((k - 1) / k)) + mean / k;
    if (alpha > 0) {
        history.average_min = k == 1 ? latest.min : channel_blend(alpha, latest.min, history.average_min);
        history.average_max = k == 1 ? latest.max : channel_blend(alpha, latest.max, history.average_max);
    }
    qnt_add_tally(&history.tally, latest);
    return history;
}

void qnt_channel_end_batch(qnt_channel *channel, double alpha) {
    channel->past = qnt_channel_history(channel, alpha);
    channel->latest = channel_empty_tally;
}
