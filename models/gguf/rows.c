#include "models/gguf/rows.h"

#include "base/numbers.h"
#include "formats/imatrix.h"
#include "models/checkpoint/pieces.h"
#include "support/progress.h"

/* A step's values, codes and restored values fit the L2 cache together. A task makes one write. */
enum { STEP_ELEMENTS = 1 << 14, TASK_ELEMENTS = 1 << 16 };

#define WAY_OUT "; --tensor-type can give it f32"

typedef struct task_result {
    accuracy accuracy;
    double worst_row; /* noise over signal */
} task_result;

typedef struct row_converter {
    const tensor_job *job;
    const tensor_data *data;
    qnt_type from, to;
    size_t row, rows, expert_rows, task_rows;
    const float *importance; /* a row for each expert, or NULL */
    task_result *results;
} row_converter;

static bool is_real(qnt_type type) { return qnt_type_describe(type)->kind == QNT_KIND_REAL; }

static qnt_status widen(const void *stored, qnt_type type, size_t count, float *values) {
    const qnt_tensor x = {stored, type, 1, {count}};
    return is_real(type)
               ? qnt_convert(&x, QNT_FLOAT32, values, NULL)
               : qnt_dequantize(&x, &(qnt_encoding){.type = type}, NULL, NULL, 0, QNT_FLOAT32, values, NULL);
}

static qnt_status narrow(const row_converter *state, const float *values, size_t first, size_t rows,
                         void *codes) {
    const qnt_tensor x = {values, QNT_FLOAT32, 2, {rows, state->row}};
    if (is_real(state->to))
        return qnt_convert(&x, state->to, codes, NULL);
    const float *importance =
        state->importance ? state->importance + first / state->expert_rows * state->row : NULL;
    return qnt_quantize_weighted(&x, &(qnt_encoding){.type = state->to}, importance,
                                 importance ? state->row : 0, codes, NULL);
}

static void measure_rows(const row_converter *state, const float *values, const float *restored, size_t rows,
                         task_result *result) {
    accuracy step = {0};
    for (size_t at = 0; at < rows * state->row; at += state->row) {
        const accuracy row = accuracy_of_errors(values + at, restored + at, state->row);
        if (row.signal > NEGLIGIBLE_CHANNEL && row.noise > result->worst_row * row.signal)
            result->worst_row = row.noise / row.signal;
        accuracy_add(&step, &row);
    }
    qnt_minmax_f32(values, rows * state->row, &step.min, &step.max);
    accuracy_add(&result->accuracy, &step);
}

/* The rows are those of one expert. */
static bool convert_step(const row_converter *state, size_t first, size_t rows, uint8_t *codes,
                         workers *member, task_result *result, failure *why) {
    const size_t count = rows * state->row;
    const uint8_t *stored =
        (const uint8_t *)state->data->tensor.data + storage_size(state->from, first * state->row);
    float *values = workers_scratch(member, SCRATCH_WIDENED, count * sizeof(float), why);
    float *restored = workers_scratch(member, SCRATCH_RESTORED, count * sizeof(float), why);
    if (!values || !restored || !status_ok(widen(stored, state->from, count, values), why))
        return false;
    const qnt_status status = narrow(state, values, first, rows, codes);
    if (status == QNT_OK && widen(codes, state->to, count, restored) == QNT_OK) {
        measure_rows(state, values, restored, rows, result);
        if (result->accuracy.non_finite == 0 && isfinite(result->accuracy.largest_error))
            return true;
    }
    size_t non_finite = 0;
    qnt_count_nonfinite(&(qnt_tensor){values, QNT_FLOAT32, 1, {count}}, &non_finite, NULL);
    if (non_finite > 0)
        return failed(why, "it holds NaN or an infinity: %zu in rows %zu to %zu", non_finite, first,
                      first + rows - 1);
    return failed(why, "its values are too large for %s, whose float16 would overflow" WAY_OUT,
                  qnt_type_describe(state->to)->name);
}

static bool convert_task(void *context, size_t task, workers *member, failure *why) {
    const row_converter *state = context;
    const size_t first = task * state->task_rows;
    const size_t rows = qnt_min_size(state->task_rows, state->rows - first);
    const size_t stored_row = storage_size(state->from, state->row);
    const size_t coded_row = storage_size(state->to, state->row);
    uint8_t *codes = workers_scratch(member, SCRATCH_OUTPUT, rows * coded_row, why);
    if (!codes)
        return false;
    tensor_stream(state->data, first * stored_row, rows * stored_row);
    task_result result = {0};
    for (size_t done = 0, step; done < rows; done += step) {
        const size_t left_in_expert = state->expert_rows - (first + done) % state->expert_rows;
        step =
            qnt_min_size(qnt_min_size(rows - done, left_in_expert), qnt_divide_up(STEP_ELEMENTS, state->row));
        if (!convert_step(state, first + done, step, codes + done * coded_row, member, &result, why))
            return false;
    }
    state->results[task] = result;
    progress_advance(rows * state->row);
    return slot_write(&state->job->outputs[0], first * coded_row, codes, rows * coded_row, why);
}

bool convert_rows(const conversion *work, const void *context, tensor_job *job,
                  const tensor_data data[PART_COUNT], workers *team, failure *why) {
    (void)work;
    const tensor_entry *entry = job->inputs[0];
    const size_t *dims = entry->shape.dims + entry->shape.rank - 2;
    row_converter state = {.job = job,
                           .data = data,
                           .to = job->form.encoding.type,
                           .row = dims[1],
                           .rows = entry->count / dims[1],
                           .expert_rows = dims[0],
                           .task_rows = qnt_divide_up(TASK_ELEMENTS, dims[1])};
    qnt_type_from_name(entry->element->name, &state.from);
    /* Only an embedding's entry can be of another size, and is then passed over, as in llama-quantize. */
    const imatrix_entry *weights = imatrix_find(context, entry->name);
    state.importance = weights && weights->count == entry->count / dims[0] ? weights->weights : NULL;
    const size_t tasks = qnt_divide_up(state.rows, state.task_rows);
    state.results = workers_scratch(team, SCRATCH_TASK_RESULTS, tasks * sizeof *state.results, why);
    if (!state.results || !workers_run(team, tasks, convert_task, &state, why))
        return false;
    double worst_row = 0;
    for (size_t task = 0; task < tasks; task++) {
        accuracy_add(&job->accuracy, &state.results[task].accuracy);
        worst_row = fmax(worst_row, state.results[task].worst_row);
    }
    job->worst_channel_sqnr = 10 * log10(1 / worst_row);
    job->accuracy.clipping_unknown = true;
    return job->accuracy.signal == 0 || job->accuracy.noise != job->accuracy.signal ||
           failed(why, "its values are so small that %s would make them all 0" WAY_OUT,
                  qnt_type_describe(state.to)->name);
}
