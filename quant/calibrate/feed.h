/* Hands a tensor's elements to channels. Where the data is cut never depends on the threads, so sums do not.
 */
#ifndef QNT_QUANT_CALIBRATE_FEED_H
#define QNT_QUANT_CALIBRATE_FEED_H

#include "quant/calibrate/channel.h"

/* Runs of `run` elements that start `stride` apart. It takes `count` elements, from `skip` into the first
 * run. */
typedef struct qnt_strand {
    const void *data; /* the first element taken */
    qnt_type type;
    size_t count, run, stride, skip;
} qnt_strand;

qnt_status qnt_feed_strand(qnt_channel *channel, const qnt_recipe *recipe, qnt_strand strand);
qnt_status qnt_feed_reals(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x,
                          const qnt_threads *threads);

/* x starts at element `first` of a tensor whose index along the channel axis changes every `run` elements. */
qnt_status qnt_feed_channels(qnt_channel *channels, size_t count, const qnt_recipe *recipe, qnt_reals x,
                             size_t first, size_t run, const qnt_threads *threads);

#endif
