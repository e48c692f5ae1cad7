#include "quant/affine/ranges.h"

#include "quant/affine/pass.h"
#include "quant/checks.h"
#include "quant/parallel.h"

static void clear_ranges(float *mins, float *maxs, size_t count) {
    for (size_t group = 0; group < count; group++) {
        mins[group] = INFINITY;
        maxs[group] = -INFINITY;
    }
}

static void join_range(float *min, float *max, float other_min, float other_max) {
    *min = other_min < *min ? other_min : *min;
    *max = other_max > *max ? other_max : *max;
}

QNT_NOINLINE void scan_converted_tile(const qnt_affine_job *job, size_t begin, qnt_layout layout,
                                      qnt_minmax_tile tile) {
    const qnt_type real = job->tensor->type;
    qnt_convert_fn *convert = qnt_convert_kernel(job->kernels, qnt_real_codec_of(real)->to_f32);
    qnt_minmax_fn *scan = qnt_minmax_kernel(job->kernels, qnt_real_codec_of(QNT_FLOAT32)->minmax[layout]);
    _Alignas(64) float staged[QNT_STAGE];
    for (size_t row = 0; row < tile.rows; row++) {
        for (size_t column = 0; column < tile.columns; column += QNT_STAGE) {
            const size_t n = qnt_min_size(QNT_STAGE, tile.columns - column),
                         group = layout == QNT_BY_ROW ? row : column;
            convert(qnt_source_at(job->tensor->data, begin + row * tile.stride + column, real), staged, n);
            scan(staged, &(qnt_minmax_tile){1, n, n, tile.mins + group, tile.maxs + group});
        }
    }
}

static void scan_tile(const qnt_affine_job *job, size_t begin, qnt_layout layout, qnt_minmax_tile tile) {
    const qnt_tensor *x = job->tensor;
    qnt_minmax_fn *scan = qnt_minmax_kernel(job->kernels, qnt_real_codec_of(x->type)->minmax[layout]);
    if (scan)
        scan(qnt_source_at(x->data, begin, x->type), &tile);
    else
        scan_converted_tile(job, begin, layout, tile);
}

/* Widens the ranges of the groups that the elements [begin, end) belong to; mins[0] is for group `first`. */
static void scan_elements(const qnt_affine_job *job, const qnt_grouping *grouping, size_t begin, size_t end,
                          size_t first, float *mins, float *maxs) {
    QNT_FOR_EACH_PIECE(piece, grouping, begin, end) {
        const size_t at = piece.group - first;
        scan_tile(job, piece.begin, piece.layout,
                  (qnt_minmax_tile){piece.rows, piece.columns, piece.columns, mins + at, maxs + at});
    }
}

/* Short rows are many to a stage, so other real types are converted for the float32 kernel. */
QNT_NOINLINE void scan_short_rows(const qnt_affine_job *job, size_t first, size_t count, float *mins,
                                  float *maxs) {
    const qnt_grouping *grouping = &job->grouping;
    const qnt_tensor *x = job->tensor;
    qnt_convert_fn *convert = qnt_convert_kernel(job->kernels, qnt_real_codec_of(x->type)->to_f32);
    _Alignas(64) float staged[QNT_STAGE];
    const size_t end = qnt_band_start(grouping, first + count);
    QNT_FOR_EACH_PIECE(piece, grouping, qnt_band_start(grouping, first), end) {
        const void *values = qnt_source_at(x->data, piece.begin, x->type);
        if (convert) {
            piece.rows = qnt_min_size(piece.rows, QNT_STAGE / piece.columns);
            convert(values, staged, piece.rows * piece.columns);
            values = staged;
        }
        const size_t at = piece.group - first;
        job->kernels->minmax_blocks_f32(values, piece.rows, piece.columns, mins + at, maxs + at);
    }
}

static void scan_groups(const qnt_affine_job *job, size_t first, size_t count, float *mins, float *maxs) {
    const qnt_grouping *grouping = &job->grouping;
    const size_t width = grouping->width, run = grouping->run;
    if (grouping->shared) {
        for (size_t begin = first * run; begin < grouping->elements; begin += grouping->period)
            scan_tile(job, begin, QNT_BY_ROW, (qnt_minmax_tile){count, run, run, mins, maxs});
    } else if (qnt_has_short_rows(grouping)) {
        scan_short_rows(job, first, count, mins, maxs);
    } else if (width == 1) {
        scan_elements(job, grouping, qnt_band_start(grouping, first), qnt_band_start(grouping, first + count),
                      first, mins, maxs);
    } else {
        for (size_t done = 0, columns = 0; done < count; done += columns) {
            const size_t band = (first + done) / width, column = (first + done) % width;
            const size_t begin = qnt_band_start(grouping, band),
                         lines = (qnt_band_start(grouping, band + 1) - begin) / width;
            columns = qnt_min_size(width - column, count - done);
            scan_tile(job, begin + column, QNT_BY_COLUMN,
                      (qnt_minmax_tile){lines, columns, width, mins + done, maxs + done});
        }
    }
}

qnt_status qnt_find_some_ranges(const qnt_affine_job *job, size_t first, size_t end, qnt_range_sink *sink,
                                void *context) {
    qnt_status status = QNT_OK;
    float mins[QNT_RANGES_AT_ONCE], maxs[QNT_RANGES_AT_ONCE];
    for (; first < end; first += QNT_RANGES_AT_ONCE) {
        const size_t count = qnt_min_size(QNT_RANGES_AT_ONCE, end - first);
        clear_ranges(mins, maxs, count);
        if (job->grouping.elements > 0)
            scan_groups(job, first, count, mins, maxs);
        const qnt_status sunk = sink(context, first, count, mins, maxs);
        status = sunk == QNT_OK ? status : sunk;
    }
    return status;
}

/* Many groups are shared out among the threads. */
typedef struct ranges_by_group {
    const qnt_affine_job *job;
    qnt_range_sink *sink;
    void *context;
    _Atomic qnt_status status;
} ranges_by_group;

static void scan_span_of_groups(void *context, size_t first, size_t end) {
    ranges_by_group *search = context;
    const qnt_status status = qnt_find_some_ranges(search->job, first, end, search->sink, search->context);
    if (status != QNT_OK)
        search->status = status;
}

/* A few groups, whose elements are shared out instead. Each slice has ranges of its own. */
typedef struct ranges_by_slice {
    const qnt_affine_job *job;
    size_t slice_elements;
    float mins[2 * QNT_RANGES_AT_ONCE], maxs[2 * QNT_RANGES_AT_ONCE];
} ranges_by_slice;

static void scan_slice(void *context, size_t slice, size_t worker) {
    (void)worker;
    ranges_by_slice *search = context;
    const qnt_grouping *grouping = &search->job->grouping;
    const size_t begin = slice * search->slice_elements,
                 end = qnt_min_size(begin + search->slice_elements, grouping->elements);
    float *slice_mins = search->mins + slice * grouping->groups,
          *slice_maxs = search->maxs + slice * grouping->groups;
    qnt_grouping pattern;
    const bool repeats = qnt_find_pattern(grouping, &pattern);
    /* On this thread's stack, so that no two threads keep writing to one cache line. */
    float mins[QNT_RANGES_AT_ONCE], maxs[QNT_RANGES_AT_ONCE];
    clear_ranges(mins, maxs, repeats ? pattern.groups : grouping->groups);
    scan_elements(search->job, repeats ? &pattern : grouping, begin, end, 0, mins, maxs);
    if (repeats) {
        clear_ranges(slice_mins, slice_maxs, grouping->groups);
        QNT_FOR_EACH_IN_PATTERN(
            grouping, &pattern, column, group,
            join_range(slice_mins + group, slice_maxs + group, mins[column], maxs[column]))
    } else {
        memcpy(slice_mins, mins, grouping->groups * sizeof(float));
        memcpy(slice_maxs, maxs, grouping->groups * sizeof(float));
    }
}

QNT_NOINLINE qnt_status find_ranges_by_slice(const qnt_affine_job *job, qnt_range_sink *sink, void *context,
                                             const qnt_threads *threads) {
    const size_t groups = job->grouping.groups, elements = job->grouping.elements;
    ranges_by_slice search;
    const size_t most_slices =
        qnt_worker_count(threads) > 1 ? sizeof search.mins / sizeof(float) / groups : 1;
    search.job = job;
    search.slice_elements =
        qnt_divide_up(qnt_divide_up(elements, most_slices), QNT_TASK_ELEMENTS) * QNT_TASK_ELEMENTS;
    const size_t slices = qnt_divide_up(elements, search.slice_elements);
    clear_ranges(search.mins, search.maxs, groups);
    qnt_run_tasks(threads, slices, scan_slice, &search);
    for (size_t at = groups; at < slices * groups; at++)
        join_range(search.mins + at % groups, search.maxs + at % groups, search.mins[at], search.maxs[at]);
    return sink(context, 0, groups, search.mins, search.maxs);
}

qnt_status qnt_find_ranges(const qnt_affine_job *job, qnt_range_sink *sink, void *context,
                           const qnt_threads *threads) {
    const qnt_grouping *grouping = &job->grouping;
    qnt_grouping pattern;
    if (grouping->groups == 0)
        return QNT_OK;
    const bool parallel = qnt_worker_count(threads) > 1 && grouping->elements > QNT_TASK_ELEMENTS;
    if (qnt_find_pattern(grouping, &pattern) || (parallel && grouping->groups <= QNT_RANGES_AT_ONCE / 2))
        return find_ranges_by_slice(job, sink, context, threads);
    if (!parallel)
        return qnt_find_some_ranges(job, 0, grouping->groups, sink, context);
    /* Columns are read a stretch of each line at a time, and a short stretch is slow. */
    const size_t fewest_groups = grouping->width > 1 ? 256 : 1;
    const size_t grain =
        qnt_max_size(QNT_TASK_ELEMENTS / (grouping->elements / grouping->groups), fewest_groups);
    ranges_by_group search = {job, sink, context, QNT_OK};
    qnt_run_spans(threads, grouping->groups, grain, scan_span_of_groups, &search);
    return search.status;
}

typedef struct range_arrays {
    float *mins, *maxs;
} range_arrays;

static qnt_status store_ranges(void *context, size_t first, size_t count, const float *mins,
                               const float *maxs) {
    const range_arrays *out = context;
    int empty = 0;
    for (size_t group = 0; group < count; group++) {
        out->mins[first + group] = mins[group];
        out->maxs[first + group] = maxs[group];
        empty |= mins[group] > maxs[group];
    }
    return empty ? QNT_ERROR_EMPTY : QNT_OK;
}

qnt_status qnt_minmax(const qnt_tensor *x, const qnt_encoding *encoding, float *mins, float *maxs,
                      size_t count, const qnt_threads *threads) {
    qnt_affine_job job;
    QNT_TRY(qnt_start_real_job(x, encoding, count, &job));
    if (count == 0)
        return QNT_OK;
    QNT_REQUIRE(mins && maxs, QNT_ERROR_NULL);
    return qnt_find_ranges(&job, store_ranges, &(range_arrays){mins, maxs}, threads);
}
