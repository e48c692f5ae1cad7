#include "models/checkpoint/decode.h"

#include "base/numbers.h"
#include "formats/tensors/compressed_tensors.h"
#include "models/checkpoint/pieces.h"
#include "models/checkpoint/transpose.h"
#include "models/checkpoint/verdict.h"
#include "support/progress.h"

#define FLOAT16_LEAST_NORMAL 0x1p-14F

typedef struct decoder {
    const tensor_job *job;
    const uint8_t *codes;
    piece_grid grid;
    qnt_type type; /* of the output */
    float *scales;
    int32_t *zero_points; /* NULL if there are none */
    void *moved;          /* the whole result in the stored order, if that is not the tensor's own */
    accuracy *task_results;
} decoder;

static const void *codes_of(const decoder *state, const piece *part, workers *member, failure *why) {
    const qnt_type type = state->grid.encoding.type;
    const uint8_t *stored = state->codes + storage_size(type, part->first);
    if (!state->job->form.is_compressed)
        return stored;
    const size_t size = storage_size(type, part->count);
    uint8_t *codes = workers_scratch(member, SCRATCH_WIDENED, size, why);
    if (codes)
        compressed_flip_codes(type, memcpy(codes, stored, size), size);
    return codes;
}

/* The range is taken in float32, before a narrower type can spoil it. */
static bool decode_piece(const decoder *state, const piece *part, void *reals, workers *member,
                         accuracy *total, failure *why) {
    const qnt_encoding *encoding = &state->grid.encoding;
    const qnt_tensor codes = piece_view(part, encoding->type, codes_of(state, part, member, why));
    const int32_t *zero_points = state->zero_points ? state->zero_points + part->first_group : NULL;
    void *floats = state->type == QNT_FLOAT32
                       ? reals
                       : workers_scratch(member, SCRATCH_RESTORED, part->count * sizeof(float), why);
    const qnt_tensor restored = piece_view(part, QNT_FLOAT32, floats);
    size_t non_finite;
    if (!floats || !codes.data ||
        !status_ok(qnt_dequantize(&codes, encoding, state->scales + part->first_group, zero_points,
                                  part->group_count, QNT_FLOAT32, floats, NULL),
                   why) ||
        !status_ok(qnt_count_nonfinite(&restored, &non_finite, NULL), why))
        return false;
    accuracy result = {.finite = part->count - non_finite, .non_finite = non_finite};
    if (result.finite > 0 && !status_ok(qnt_minmax(&restored, NULL, &result.min, &result.max, 1, NULL), why))
        return false;
    accuracy_add(total, &result);
    return floats == reals || status_ok(qnt_convert(&restored, state->type, reals, NULL), why);
}

static bool decode_task(void *context, size_t task, workers *member, failure *why) {
    const decoder *state = context;
    const piece_run run = pieces_of_task(&state->grid, task);
    const size_t size = storage_size(state->type, run.count);
    void *reals = state->moved ? qnt_target_at(state->moved, run.first, state->type)
                               : workers_scratch(member, SCRATCH_OUTPUT, size, why);
    if (!reals)
        return false;
    accuracy total = {0};
    for (size_t index = run.begin; index < run.end; index++) {
        const piece part = piece_at(&state->grid, index);
        if (!decode_piece(state, &part, qnt_target_at(reals, part.first - run.first, state->type), member,
                          &total, why))
            return false;
    }
    state->task_results[task] = total;
    progress_advance(run.count);
    return state->moved ||
           slot_write(&state->job->outputs[0], storage_size(state->type, run.first), reals, size, why);
}

static bool load_params(decoder *state, const tensor_data data[PART_COUNT], workers *team, failure *why) {
    const tensor_entry *const *inputs = state->job->inputs;
    const size_t groups = inputs[PART_SCALES] ? inputs[PART_SCALES]->count : 0;
    const quantized_form *form = &state->job->form;
    qnt_type stored;
    state->scales = workers_scratch(team, SCRATCH_SCALES, groups * sizeof(float), why);
    if (!state->scales)
        return false;
    if (groups > 0 && element_is_real(inputs[PART_SCALES]->element, &stored))
        qnt_convert(&(qnt_tensor){data[PART_SCALES].tensor.data, stored, 1, {groups}}, QNT_FLOAT32,
                    state->scales, NULL);
    if (!inputs[form->is_compressed ? PART_SHAPE : PART_ZERO_POINTS])
        return true;
    state->zero_points = workers_scratch(team, SCRATCH_ZERO_POINTS, groups * sizeof(int32_t), why);
    if (!state->zero_points)
        return false;
    if (form->is_compressed)
        compressed_read_zero_points(form, data[PART_ZERO_POINTS].tensor.data, state->zero_points);
    else if (qnt_type_from_name(inputs[PART_ZERO_POINTS]->element->name, &stored) == QNT_OK)
        for (size_t i = 0; i < groups; i++)
            state->zero_points[i] = qnt_load_code(data[PART_ZERO_POINTS].tensor.data, i, stored);
    return true;
}

static bool write_in_own_order(const decoder *state, workers *team, failure *why) {
    const tensor_slot *slot = &state->job->outputs[0];
    void *ordered = workers_scratch(team, SCRATCH_OUTPUT, slot_size(slot), why);
    if (!ordered)
        return false;
    move_axis(&state->job->form, false, qnt_element_size(state->type), state->moved, ordered);
    return slot_write(slot, 0, ordered, slot_size(slot), why);
}

/* A tensor that the narrow type would spoil stays in float32, unless it is all that was asked for. */
static bool judge_type(tensor_job *job, qnt_type type, bool must_fit, failure *why) {
    const float largest = fmaxf(-job->accuracy.min, job->accuracy.max);
    const bool vanishes = type == QNT_FLOAT16 && job->form.original != QNT_FLOAT16 && largest > 0 &&
                          largest < FLOAT16_LEAST_NORMAL;
    if (fits_type(largest, type) && !vanishes)
        return true;
    job->reason =
        vanishes ? "its values are too small for the type" : "its values are too large for the type";
    if (must_fit)
        return failed(why, "%s %s: the largest is %g", job->reason, qnt_type_describe(type)->name, largest);
    job->outputs[0].element = element_from_library(QNT_FLOAT32);
    job->replanned = true;
    return true;
}

bool decode_tensor(const conversion *work, const void *context, tensor_job *job,
                   const tensor_data data[PART_COUNT], workers *team, failure *why) {
    const quantized_form stored = stored_form(&job->form);
    decoder state = {.job = job, .codes = data[PART_CODES].tensor.data, .grid = cut_into_pieces(&stored)};
    element_is_real(job->outputs[0].element, &state.type);
    if (has_moved_axis(&job->form)) {
        state.moved = workers_scratch(team, SCRATCH_MOVED, slot_size(&job->outputs[0]), why);
        if (!state.moved)
            return false;
    }
    state.task_results =
        workers_scratch(team, SCRATCH_TASK_RESULTS, state.grid.task_count * sizeof(accuracy), why);
    if (!state.task_results || !load_params(&state, data, team, why) ||
        !workers_run(team, state.grid.task_count, decode_task, &state, why) ||
        (state.moved && !write_in_own_order(&state, team, why)))
        return false;
    for (size_t task = 0; task < state.grid.task_count; task++)
        accuracy_add(&job->accuracy, &state.task_results[task]);
    size_t inputs = 0;
    while (inputs < PART_COUNT && job->inputs[inputs])
        inputs++;
    return judge_type(job, state.type, context && work->job_count == inputs, why);
}
