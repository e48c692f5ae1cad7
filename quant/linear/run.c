/* Checks a call of a linear layer, and cuts it into parts for the threads. */
#include "dispatch/platform.h"
#include "quant/linear/linear.h"
#include "quant/parallel.h"

/* Fewer products than this are not worth a thread. */
#define LINEAR_TASK_PRODUCTS ((size_t)1 << 20)
/* Reading a weight costs about as much as multiplying this many rows by it. */
#define LINEAR_FETCH_ROWS 3
/* Quantizing an activation costs about as much as this many products. */
#define LINEAR_QUANTIZE_COST 64

typedef struct linear_schedule {
    qnt_linear_job job;
    const qnt_linear *linear;
    size_t rows, part_rows, part_columns, column_parts;
} linear_schedule;

static void linear_quantize_rows(void *context, size_t begin, size_t end) {
    const linear_schedule *schedule = context;
    schedule->linear->plan.quantize(&schedule->job, begin, end - begin);
}

static void linear_multiply_part(void *context, size_t index, size_t worker) {
    (void)worker;
    const linear_schedule *s = context;
    const size_t row = index / s->column_parts * s->part_rows,
                 column = index % s->column_parts * s->part_columns;
    s->linear->plan.multiply(&s->job,
                             (qnt_linear_part){row, qnt_min_size(s->part_rows, s->rows - row), column,
                                               qnt_min_size(s->part_columns, s->linear->n - column)});
}

/* Columns are cut before rows, because every part of a column's rows reads its weights again. */
static void linear_run_job(const qnt_linear *linear, qnt_linear_job job, size_t m,
                           const qnt_threads *threads) {
    linear_schedule s = {.job = job, .linear = linear, .rows = m};
    const double k = (double)linear->k;
    size_t tasks = qnt_task_count(threads, (double)m * k * LINEAR_QUANTIZE_COST / LINEAR_TASK_PRODUCTS);
    qnt_run_spans(threads, m, qnt_part_length(m, tasks, QNT_LINEAR_ROW_GRAIN), linear_quantize_rows, &s);

    tasks = qnt_task_count(threads,
                           ((double)m + LINEAR_FETCH_ROWS) * (double)linear->n * k / LINEAR_TASK_PRODUCTS);
    s.part_columns = qnt_part_length(linear->n, tasks, QNT_LINEAR_COLUMN_GRAIN);
    s.column_parts = qnt_divide_up(linear->n, s.part_columns);
    s.part_rows = qnt_part_length(m, tasks / s.column_parts, QNT_LINEAR_ROW_GRAIN);
    qnt_run_tasks(threads, s.column_parts * qnt_divide_up(m, s.part_rows), linear_multiply_part, &s);
}

qnt_status qnt_linear_workspace_size(const qnt_linear *linear, size_t m, size_t *bytes) {
    QNT_REQUIRE(linear && bytes, QNT_ERROR_NULL);
    size_t needed = 0;
    QNT_REQUIRE(m <= PTRDIFF_MAX && qnt_multiply_sizes(m + m % 2, linear->matrix.blocks, &needed) &&
                    qnt_multiply_sizes(needed, linear->plan.x_bytes, &needed) &&
                    needed <= PTRDIFF_MAX - QNT_ALIGNMENT,
                QNT_ERROR_TOO_LARGE);
    *bytes = needed ? needed + QNT_ALIGNMENT - 1 : 0;
    return QNT_OK;
}

static bool linear_takes(qnt_type type) {
    return type == QNT_FLOAT32 || type == QNT_FLOAT16 || type == QNT_BFLOAT16;
}

qnt_status qnt_linear_run(const qnt_linear *linear, const void *x, qnt_type x_type, size_t m, size_t x_stride,
                          void *y, qnt_type y_type, size_t y_stride, void *workspace, size_t bytes,
                          const qnt_threads *threads) {
    size_t needed = 0;
    QNT_TRY(qnt_linear_workspace_size(linear, m, &needed));
    QNT_REQUIRE(linear_takes(x_type) && linear_takes(y_type), QNT_ERROR_TYPE);
    QNT_TRY(qnt_check_matrix(x, x_type, m, linear->k, &x_stride));
    QNT_TRY(qnt_check_matrix(y, y_type, m, linear->n, &y_stride));
    QNT_REQUIRE(bytes >= needed, QNT_ERROR_BUFFER);
    QNT_REQUIRE(workspace || needed == 0, QNT_ERROR_NULL);
    if (m == 0 || linear->n == 0)
        return QNT_OK;
    qnt_linear_job job = {&linear->matrix, x, y, x_type, y_type, x_stride, y_stride, workspace};
    if (linear->k == 0) { /* nothing is read, but the kernels do arithmetic on the pointers */
        job.x = job.workspace = linear->matrix.weights;
        job.x_stride = 0;
    }
    job.workspace += -(uintptr_t)job.workspace % QNT_ALIGNMENT;
    linear_run_job(linear, job, m, threads);
    return QNT_OK;
}

qnt_status qnt_linear_f32(const qnt_linear *linear, const float *x, size_t m, float *y, void *workspace,
                          size_t bytes, const qnt_threads *threads) {
    return qnt_linear_run(linear, x, QNT_FLOAT32, m, 0, y, QNT_FLOAT32, 0, workspace, bytes, threads);
}
