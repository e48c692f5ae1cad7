/* What an observer keeps of one channel. */
#ifndef QNT_QUANT_CALIBRATE_CHANNEL_H
#define QNT_QUANT_CALIBRATE_CHANNEL_H

#include "quant/calibrate/histogram.h"
#include "quant/calibrate/reals.h"
#include "quantkern/calibrate.h"

/* Sums of counts cannot overflow below this. */
#define QNT_MOST_OBSERVED ((uint64_t)1 << 62)

/* What is kept besides the tallies. Observers can merge if they keep the same. */
typedef enum qnt_keeping {
    QNT_KEEP_NOTHING,
    QNT_KEEP_HISTOGRAM,
    QNT_KEEP_FLOATS,
    QNT_KEEP_DOUBLES
} qnt_keeping;

/* Of finite values. */
typedef struct qnt_tally {
    double min, max, sum;
    uint64_t count;
} qnt_tally;

static inline void qnt_add_tally(qnt_tally *into, qnt_tally from) {
    into->min = from.min < into->min ? from.min : into->min;
    into->max = from.max > into->max ? from.max : into->max;
    into->sum += from.sum;
    into->count += from.count;
}

typedef struct qnt_history {
    qnt_tally tally;
    uint64_t batches;
    double mean_of_means, average_min, average_max;
} qnt_history;

typedef struct qnt_channel {
    qnt_history past; /* without the latest batch, to which more parts may come */
    qnt_tally latest;
    uint64_t non_finite;
    qnt_histogram histogram; /* the finite values that it lacks are zeros */
    qnt_list values;
    qnt_type value_type; /* float32, until an observer that keeps doubles is given some */
} qnt_channel;

/* A valid calibration, and the kernels to carry it out with. */
typedef struct qnt_recipe {
    const qnt_kernels *kernels;
    const qnt_calibration *calibration;
    qnt_keeping keeping;
} qnt_recipe;

/* Checks a calibration, which may be NULL, and copies it with defaults filled in and ignored fields cleared.
 */
qnt_status qnt_check_calibration(const qnt_calibration *given, qnt_calibration *calibration);
qnt_keeping qnt_keeping_of(const qnt_calibration *calibration);
qnt_status qnt_make_recipe(const qnt_calibration *calibration, qnt_recipe *recipe);

qnt_channel qnt_empty_channel(void);

/* Leaves it empty. */
void qnt_channel_free(qnt_channel *channel);

/* Adds values to the latest batch, except for their sum, which the caller adds in a fixed order. */
qnt_status qnt_channel_take(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x, double *sum);

/* Keeps the finite ones. */
qnt_status qnt_channel_keep_values(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x);

/* Adds a channel that took more of the same batch. */
qnt_status qnt_channel_join(qnt_channel *into, const qnt_channel *from, const qnt_recipe *recipe);

/* Adds a channel that saw other batches. */
qnt_status qnt_channel_merge(qnt_channel *into, const qnt_channel *from, const qnt_recipe *recipe);

/* The history, latest batch included. */
qnt_history qnt_channel_history(const qnt_channel *channel, double alpha);
void qnt_channel_end_batch(qnt_channel *channel, double alpha);

static inline uint64_t qnt_channel_finite(const qnt_channel *channel) {
    return channel->past.tally.count + channel->latest.count;
}

static inline qnt_reals qnt_channel_values(const qnt_channel *channel) {
    return (qnt_reals){channel->values.items, channel->value_type, channel->values.count};
}

#endif
