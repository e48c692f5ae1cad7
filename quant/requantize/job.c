/* Cuts a tensor into calls that are long enough for the kernels, whatever its shape. */
#include "quant/requantize/job.h"

#include "quant/parallel.h"

/* A shorter run of one channel does not pay for a call of its own. */
#define QNT_REQUANTIZE_LONG_RUN 128
/* The most elements whose parameters are laid out on the stack at once. */
#define QNT_REQUANTIZE_TILE 512

typedef struct requantize_walk {
    qnt_requantize_job job;
    qnt_requantize_kernel *kernel;
    size_t width; /* of a row, after which the channels repeat */
} requantize_walk;

typedef struct requantize_tile {
    _Alignas(64) float multipliers[QNT_REQUANTIZE_TILE];
    int32_t q31[QNT_REQUANTIZE_TILE], shifts[QNT_REQUANTIZE_TILE], bias[QNT_REQUANTIZE_TILE];
} requantize_tile;

static void requantize_piece(const requantize_walk *walk, size_t begin, size_t n,
                             const qnt_requantize_params *params) {
    walk->kernel(qnt_source_at(walk->job.acc, begin, QNT_INT32),
                 qnt_target_at(walk->job.codes, begin, QNT_UINT8), n, params);
}

static qnt_requantize_params requantize_channel_params(const qnt_requantize_job *job, size_t channel) {
    qnt_requantize_params params = job->params;
    const size_t multiplier = job->one_multiplier ? 0 : channel;
    if (params.q31) {
        params.q31 += multiplier;
        params.shifts += multiplier;
    } else {
        params.multipliers += multiplier;
    }
    if (params.bias)
        params.bias += channel;
    return params;
}

static void requantize_long_runs(void *context, size_t begin, size_t end) {
    const requantize_walk *walk = context;
    const qnt_requantize_job *job = &walk->job;
    size_t channel = begin / job->run % job->channels;
    size_t left_in_run = job->run - begin % job->run;
    while (begin < end) {
        const qnt_requantize_params params = requantize_channel_params(job, channel);
        const size_t n = qnt_min_size(left_in_run, end - begin);
        requantize_piece(walk, begin, n, &params);
        begin += n;
        left_in_run = job->run;
        channel = channel + 1 == job->channels ? 0 : channel + 1;
    }
}

/* Applies `params` to `columns` elements from `begin`, and the same ones of each later row. */
static void requantize_columns(const requantize_walk *walk, size_t begin, size_t end, size_t columns,
                               const qnt_requantize_params *params) {
    for (size_t i = begin; i < end; i += walk->width)
        requantize_piece(walk, i, qnt_min_size(columns, end - i), params);
}

static void requantize_rows(void *context, size_t begin, size_t end) {
    const requantize_walk *walk = context;
    requantize_columns(walk, begin, end, walk->width, &walk->job.params);
}

/* Gives each of `columns` elements from `first` its channel's 32-bit value. `stride` is 0 if all share one.
 */
static const void *requantize_spread(const qnt_requantize_job *job, const void *values, size_t stride,
                                     size_t first, size_t columns, void *spread) {
    if (!values)
        return NULL;
    const size_t period = qnt_min_size(columns, stride ? job->channels * job->run : 1);
    size_t channel = first / job->run % job->channels;
    size_t left_in_run = job->run - first % job->run;
    for (size_t i = 0; i < period; i++) {
        qnt_store_i32(spread, i, qnt_load_i32(values, channel * stride));
        if (--left_in_run == 0) {
            left_in_run = job->run;
            channel = channel + 1 == job->channels ? 0 : channel + 1;
        }
    }
    for (size_t done = period; done < columns; done *= 2)
        memcpy(qnt_target_at(spread, done, QNT_INT32), spread,
               qnt_min_size(done, columns - done) * sizeof(int32_t));
    return spread;
}

static void requantize_tiles(void *context, size_t begin, size_t end) {
    const requantize_walk *walk = context;
    const qnt_requantize_job *job = &walk->job;
    const size_t stride = job->one_multiplier ? 0 : 1;
    requantize_tile tile;
    for (size_t first = 0; first < walk->width; first += QNT_REQUANTIZE_TILE) {
        const size_t columns = qnt_min_size(QNT_REQUANTIZE_TILE, walk->width - first);
        qnt_requantize_params params = job->params;
        params.multipliers =
            requantize_spread(job, params.multipliers, stride, first, columns, tile.multipliers);
        params.q31 = requantize_spread(job, params.q31, stride, first, columns, tile.q31);
        params.shifts = requantize_spread(job, params.shifts, stride, first, columns, tile.shifts);
        params.bias = requantize_spread(job, params.bias, 1, first, columns, tile.bias);
        requantize_columns(walk, begin + first, end, columns, &params);
    }
}

void qnt_run_requantize_job(const qnt_kernels *kernels, const qnt_requantize_job *job,
                            const qnt_threads *threads) {
    const bool q31 = job->params.q31 != NULL;
    requantize_walk walk = {.job = *job};
    if (job->run >= QNT_REQUANTIZE_LONG_RUN || job->channels == 1) {
        walk.job.run = job->channels == 1 ? job->n : job->run;
        walk.kernel = q31 ? kernels->requantize_q31 : kernels->requantize_float;
        qnt_run_spans(threads, job->n, QNT_TASK_ELEMENTS, requantize_long_runs, &walk);
        return;
    }
    const size_t period = job->channels * job->run;
    const bool already_spread =
        job->run == 1 && !job->one_multiplier && (period >= QNT_REQUANTIZE_TILE / 2 || period == job->n);
    const size_t repeats =
        already_spread ? 1 : qnt_max_size(1, qnt_min_size(QNT_REQUANTIZE_TILE, job->n) / period);
    walk.width = repeats * period;
    walk.kernel = q31 ? kernels->requantize_q31_channels : kernels->requantize_float_channels;
    const size_t whole_rows = qnt_divide_up(QNT_TASK_ELEMENTS, walk.width) * walk.width;
    qnt_run_spans(threads, job->n, whole_rows, already_spread ? requantize_rows : requantize_tiles, &walk);
}
