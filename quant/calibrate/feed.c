#include "quant/calibrate/feed.h"

#include "dispatch/platform.h"
#include "quant/calibrate/columns.h"
#include "quant/calibrate/tasks.h"
#include "quant/checks.h"

enum {
    FEED_GATHERED = 512,   /* runs shorter than half of this are copied together first */
    FEED_FEWEST_CHUNKS = 8 /* for a thread to pay for merging its histogram */
};

static qnt_status feed_in_order(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x) {
    for (size_t first = 0; first < x.n; first += QNT_TASK_ELEMENTS) {
        double sum;
        QNT_TRY(qnt_channel_take(channel, recipe, qnt_reals_part(x, first, QNT_TASK_ELEMENTS), &sum));
        channel->latest.sum += sum;
    }
    return QNT_OK;
}

typedef struct feed_shares {
    const qnt_recipe *recipe;
    qnt_reals x;
    size_t chunks_each;
    qnt_channel *first_taker, *other_takers;
    double *sums; /* of each chunk */
} feed_shares;

static qnt_status feed_one_share(const void *job, size_t begin, size_t end) {
    const feed_shares *shares = job;
    qnt_channel *taker = begin ? &shares->other_takers[begin / shares->chunks_each - 1] : shares->first_taker;
    for (size_t chunk = begin; chunk < end; chunk++) {
        const qnt_reals part = qnt_reals_part(shares->x, chunk * QNT_TASK_ELEMENTS, QNT_TASK_ELEMENTS);
        QNT_TRY(qnt_channel_take(taker, shares->recipe, part, &shares->sums[chunk]));
    }
    return QNT_OK;
}

qnt_status qnt_feed_reals(qnt_channel *channel, const qnt_recipe *recipe, qnt_reals x,
                          const qnt_threads *threads) {
    const size_t chunks = qnt_divide_up(x.n, QNT_TASK_ELEMENTS);
    const size_t takers = qnt_min_size(qnt_worker_count(threads), chunks / FEED_FEWEST_CHUNKS);
    if (takers < 2)
        return feed_in_order(channel, recipe, x);
    const feed_shares shares = {recipe,
                                x,
                                qnt_divide_up(chunks, takers),
                                channel,
                                qnt_allocate_array(takers - 1, sizeof(qnt_channel)),
                                qnt_allocate_array(chunks, sizeof(double))};
    qnt_status status = QNT_ERROR_MEMORY;
    if (shares.other_takers && shares.sums) {
        for (size_t i = 0; i < takers - 1; i++)
            shares.other_takers[i] = qnt_empty_channel();
        status = qnt_try_spans(threads, chunks, shares.chunks_each, feed_one_share, &shares);
        for (size_t i = 0; i < takers - 1; i++) {
            if (status == QNT_OK)
                status = qnt_channel_join(channel, &shares.other_takers[i], recipe);
            qnt_channel_free(&shares.other_takers[i]);
        }
        for (size_t chunk = 0; chunk < chunks; chunk++)
            channel->latest.sum += shares.sums[chunk];
    }
    qnt_release(shares.other_takers);
    qnt_release(shares.sums);
    return status;
}

/* With a constant size, each copy is one move. */
QNT_INLINE void feed_copy_strided(char *to, const char *from, size_t count, size_t stride, size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(to + i * size, from + i * stride * size, size);
}

static qnt_status feed_column(qnt_channel *channel, const qnt_recipe *recipe, qnt_strand strand) {
    _Alignas(64) char gathered[FEED_GATHERED * sizeof(double)];
    for (size_t done = 0; done < strand.count; done += FEED_GATHERED) {
        const size_t n = qnt_min_size(FEED_GATHERED, strand.count - done);
        const char *from = qnt_source_at(strand.data, done * strand.stride, strand.type);
        switch (qnt_element_size(strand.type)) {
        case 2: feed_copy_strided(gathered, from, n, strand.stride, 2); break;
        case 4: feed_copy_strided(gathered, from, n, strand.stride, 4); break;
        default: feed_copy_strided(gathered, from, n, strand.stride, 8);
        }
        QNT_TRY(feed_in_order(channel, recipe, (qnt_reals){gathered, strand.type, n}));
    }
    return QNT_OK;
}

qnt_status qnt_feed_strand(qnt_channel *channel, const qnt_recipe *recipe, qnt_strand strand) {
    if (strand.run == 1)
        return feed_column(channel, recipe, strand);
    _Alignas(64) char gathered[FEED_GATHERED * sizeof(double)];
    qnt_reals waiting = {gathered, strand.type, 0};
    for (size_t at = 0, left = strand.count, skip = strand.skip; left > 0;
         at += strand.stride - skip, skip = 0) {
        const qnt_reals run = {qnt_source_at(strand.data, at, strand.type), strand.type,
                               qnt_min_size(strand.run - skip, left)};
        left -= run.n;
        if (strand.run >= FEED_GATHERED / 2) {
            QNT_TRY(feed_in_order(channel, recipe, run));
            continue;
        }
        memcpy(qnt_target_at(gathered, waiting.n, run.type), run.data, run.n * qnt_element_size(run.type));
        waiting.n += run.n;
        if (left == 0 || waiting.n + strand.run > FEED_GATHERED) {
            QNT_TRY(feed_in_order(channel, recipe, waiting));
            waiting.n = 0;
        }
    }
    return QNT_OK;
}

typedef struct feed_layout {
    qnt_channel *channels;
    const qnt_recipe *recipe;
    qnt_reals x;
    size_t first, run, stride;
} feed_layout;

/* How many of a channel's elements come before element `position` of the tensor. */
static size_t feed_count_before(const feed_layout *layout, size_t channel, size_t position) {
    const size_t in_row = position % layout->stride, start = channel * layout->run;
    return position / layout->stride * layout->run +
           (in_row > start ? qnt_min_size(in_row - start, layout->run) : 0);
}

/* A band of rows at a time, so that neighbouring channels find the cache lines they share still there. */
static qnt_status feed_some_channels(const void *job, size_t begin, size_t end) {
    const feed_layout *layout = job;
    const size_t run = layout->run, last = layout->first + layout->x.n;
    const size_t rows = run * qnt_element_size(layout->x.type) >= 64 ? SIZE_MAX : FEED_GATHERED / run;
    const bool only_tallies =
        run == 1 && layout->recipe->keeping == QNT_KEEP_NOTHING && layout->x.type != QNT_FLOAT64;
    for (size_t from = layout->first, to; from < last; from = to) {
        to = (last - from) / layout->stride < rows ? last : from + rows * layout->stride;
        if (only_tallies && from % layout->stride == 0 && to % layout->stride == 0) {
            qnt_tally_columns(layout->channels + begin, layout->recipe->kernels,
                              qnt_source_at(layout->x.data, from - layout->first + begin, layout->x.type),
                              layout->x.type, (to - from) / layout->stride, end - begin, layout->stride);
            continue;
        }
        for (size_t channel = begin; channel < end; channel++) {
            const size_t before = feed_count_before(layout, channel, from);
            const size_t count = feed_count_before(layout, channel, to) - before;
            if (count == 0)
                continue;
            const size_t at = before / run * layout->stride + channel * run + before % run - layout->first;
            const qnt_strand strand = {qnt_source_at(layout->x.data, at, layout->x.type),
                                       layout->x.type,
                                       count,
                                       run,
                                       layout->stride,
                                       before % run};
            QNT_TRY(qnt_feed_strand(&layout->channels[channel], layout->recipe, strand));
        }
    }
    return QNT_OK;
}

qnt_status qnt_feed_channels(qnt_channel *channels, size_t count, const qnt_recipe *recipe, qnt_reals x,
                             size_t first, size_t run, const qnt_threads *threads) {
    if (count == 1)
        return qnt_feed_reals(channels, recipe, x, threads);
    const feed_layout layout = {channels, recipe, x, first, run, count * run};
    const size_t sharing_a_line = qnt_divide_up(64, run * qnt_element_size(x.type));
    const size_t grain = qnt_max_size(QNT_TASK_ELEMENTS / (x.n / count + 1) + 1, sharing_a_line);
    return qnt_try_spans(threads, count, grain, feed_some_channels, &layout);
}
