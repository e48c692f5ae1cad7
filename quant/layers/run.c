/* Checks a call, and cuts it into parts for the threads. */
#include "quant/layers/layer.h"
#include "quant/parallel.h"

/* Fewer products than this are not worth a thread. A depthwise one costs about as much as eight others. */
#define LAYER_TASK_PRODUCTS ((size_t)1 << 21)
#define LAYER_DEPTHWISE_COST 8
/* Reading a weight costs about as much as multiplying this many pixels by it. */
#define LAYER_FETCH_PIXELS 8
/* A multiple of every tier's tile height. */
#define LAYER_PIXEL_GRAIN 12

typedef struct layer_schedule {
    qnt_layer_job job;
    qnt_layer_kernel *kernel;
    size_t pixels, part_pixels, pixel_parts, part_columns, column_parts;
} layer_schedule;

static void layer_run_part(void *context, size_t index, size_t worker) {
    (void)worker;
    const layer_schedule *schedule = context;
    const size_t first_pixel = index % schedule->pixel_parts * schedule->part_pixels;
    const size_t strip = index / schedule->pixel_parts;
    const size_t first_column = strip % schedule->column_parts * schedule->part_columns;
    const qnt_layer_part part = {
        .group = strip / schedule->column_parts,
        .first_pixel = first_pixel,
        .pixels = qnt_min_size(schedule->part_pixels, schedule->pixels - first_pixel),
        .first_column = first_column,
        .columns = qnt_min_size(schedule->part_columns, schedule->job.filter->outputs - first_column)};
    schedule->kernel(&schedule->job, &part);
}

static size_t layer_wanted_tasks(const qnt_layer *layer, size_t pixels, const qnt_threads *threads) {
    if (qnt_worker_count(threads) == 1)
        return 1;
    const qnt_filter *filter = &layer->filter;
    const double cost = ((double)pixels + LAYER_FETCH_PIXELS) * (double)(filter->groups * filter->outputs) *
                        (double)filter->depth * (layer->depthwise ? LAYER_DEPTHWISE_COST : 1);
    return qnt_task_count(threads, cost / LAYER_TASK_PRODUCTS);
}

/* The job lacks only its filter, epilogue kernel and end. Pixels are cut before columns, because every part
 * of a pixel's columns has to stage that pixel again. */
static qnt_status layer_run(const qnt_layer *layer, qnt_layer_job job, size_t batch,
                            const qnt_threads *threads) {
    const qnt_filter *filter = &layer->filter;
    const size_t inputs = filter->groups * filter->inputs, outputs = filter->groups * filter->outputs;
    size_t x_pixels = 0, pixels = 0;
    QNT_REQUIRE(qnt_multiply_sizes(batch, job.height, &x_pixels) &&
                    qnt_multiply_sizes(x_pixels, job.width, &x_pixels) &&
                    qnt_multiply_sizes(batch, job.output_height, &pixels) &&
                    qnt_multiply_sizes(pixels, job.output_width, &pixels),
                QNT_ERROR_TOO_LARGE);
    QNT_TRY(qnt_check_matrix(job.x, job.x_type, x_pixels, inputs, &job.x_stride));
    QNT_TRY(qnt_check_matrix(job.y, filter->epilogue.type, pixels, outputs, &job.y_stride));
    if (pixels == 0 || outputs == 0)
        return QNT_OK;
    if (inputs == 0) { /* nothing is read, but the kernels do arithmetic on the pointer */
        job.x = filter->weights;
        job.x_stride = 0;
    }
    job.filter = filter;
    job.finish = layer->finish;
    job.x_end = job.x_stride == inputs ? job.x + x_pixels * inputs : NULL;

    layer_schedule schedule = {.job = job, .kernel = layer->plan.run, .pixels = pixels};
    const size_t tasks = layer_wanted_tasks(layer, pixels, threads);
    if (layer->plan.squares)
        schedule.pixels = pixels =
            batch * qnt_divide_up(job.output_height, 2) * qnt_divide_up(job.output_width, 2);
    const size_t groups = layer->depthwise ? 1 : filter->groups;
    schedule.part_pixels = qnt_part_length(pixels, qnt_divide_up(tasks, groups), LAYER_PIXEL_GRAIN);
    schedule.pixel_parts = qnt_divide_up(pixels, schedule.part_pixels);
    const size_t shared_parts = qnt_divide_up(tasks, groups * schedule.pixel_parts);
    schedule.part_columns = qnt_part_length(filter->outputs, shared_parts, QNT_COLUMN_GRAIN);
    schedule.column_parts = qnt_divide_up(filter->outputs, schedule.part_columns);
    qnt_run_tasks(tasks > 1 ? threads : NULL, groups * schedule.column_parts * schedule.pixel_parts,
                  layer_run_part, &schedule);
    return QNT_OK;
}

static qnt_layer_job layer_matrix_job(const void *x, qnt_type type, int32_t zero_point, size_t m,
                                      size_t x_stride, void *y, size_t y_stride) {
    return (qnt_layer_job){.x = x,
                           .x_type = type,
                           .x_zero_point = zero_point,
                           .height = 1,
                           .width = m,
                           .x_stride = x_stride,
                           .y = y,
                           .output_height = 1,
                           .output_width = m,
                           .y_stride = y_stride};
}

qnt_status qnt_gemm(const void *a, qnt_type a_type, size_t m, size_t a_stride, int32_t a_zero_point,
                    const qnt_weights *w, int32_t *c, size_t c_stride, const qnt_threads *threads) {
    QNT_REQUIRE(w, QNT_ERROR_NULL);
    QNT_REQUIRE(qnt_is_byte_type(a_type), QNT_ERROR_TYPE);
    QNT_REQUIRE(qnt_is_byte_code(a_zero_point, a_type), QNT_ERROR_ZERO_POINT);
    return layer_run(&w->layer, layer_matrix_job(a, a_type, a_zero_point, m, a_stride, c, c_stride), 1,
                     threads);
}

qnt_status qnt_gemm_u8_i32(const uint8_t *a, size_t m, int32_t a_zero_point, const qnt_weights *w,
                           int32_t *c) {
    return qnt_gemm(a, QNT_UINT8, m, 0, a_zero_point, w, c, 0, NULL);
}

qnt_status qnt_gemm_i8_i32(const int8_t *a, size_t m, int32_t a_zero_point, const qnt_weights *w,
                           int32_t *c) {
    return qnt_gemm(a, QNT_INT8, m, 0, a_zero_point, w, c, 0, NULL);
}

qnt_status qnt_layer_multiply(const qnt_layer *layer, const void *x, size_t m, size_t x_stride, void *y,
                              size_t y_stride, const qnt_threads *threads) {
    QNT_REQUIRE(layer, QNT_ERROR_NULL);
    QNT_REQUIRE(layer->matrix, QNT_ERROR_SHAPE);
    return layer_run(
        layer, layer_matrix_job(x, layer->input_type, layer->input_zero_point, m, x_stride, y, y_stride), 1,
        threads);
}

static qnt_status layer_output_extent(const qnt_window *window, size_t extent, size_t *output) {
    QNT_REQUIRE(window->pad_before <= PTRDIFF_MAX - window->pad_after &&
                    extent <= PTRDIFF_MAX - window->pad_after - window->pad_before,
                QNT_ERROR_TOO_LARGE);
    const size_t padded = window->pad_before + extent + window->pad_after;
    const size_t reach = (window->taps - 1) * window->dilation + 1;
    QNT_REQUIRE(extent > 0 && padded >= reach, QNT_ERROR_SHAPE);
    *output = (padded - reach) / window->stride + 1;
    return QNT_OK;
}

qnt_status qnt_layer_output_size(const qnt_layer *layer, size_t height, size_t width, size_t *output_height,
                                 size_t *output_width) {
    QNT_REQUIRE(layer && output_height && output_width, QNT_ERROR_NULL);
    size_t rows = 0;
    QNT_TRY(layer_output_extent(&layer->filter.y, height, &rows));
    QNT_TRY(layer_output_extent(&layer->filter.x, width, output_width));
    *output_height = rows;
    return QNT_OK;
}

qnt_status qnt_layer_convolve(const qnt_layer *layer, const void *x, size_t batch, size_t height,
                              size_t width, void *y, const qnt_threads *threads) {
    qnt_layer_job job = {.x = x, .height = height, .width = width, .y = y};
    QNT_TRY(qnt_layer_output_size(layer, height, width, &job.output_height, &job.output_width));
    job.x_type = layer->input_type;
    job.x_zero_point = layer->input_zero_point;
    return layer_run(layer, job, batch, threads);
}
