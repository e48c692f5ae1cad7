#include "cli/quantize/decode.h"

#include "cli/quantize/pieces.h"
#include "kernels/scalar.h"

typedef struct decoder {
    const tensor_job *job;
    const uint8_t *codes;
    piece_grid grid;
    qnt_type type; /* of the output */
    float *scales;
    int32_t *zero_points;
    accuracy *task_results;
} decoder;

static bool decode_piece(const decoder *state, const piece *part, void *reals, accuracy *total,
                         failure *why) {
    const qnt_encoding *encoding = &state->grid.encoding;
    const qnt_tensor codes =
        piece_view(part, encoding->type, state->codes + storage_size(encoding->type, part->first));
    const int32_t *zero_points =
        state->job->inputs[PART_ZERO_POINTS] ? state->zero_points + part->first_group : NULL;
    const qnt_tensor restored = piece_view(part, state->type, reals);
    size_t non_finite;
    if (!status_ok(qnt_dequantize(&codes, encoding, state->scales + part->first_group, zero_points,
                                  part->group_count, state->type, reals, NULL),
                   why) ||
        !status_ok(qnt_count_nonfinite(&restored, &non_finite, NULL), why))
        return false;
    accuracy result = {.finite = part->count - non_finite, .non_finite = non_finite};
    if (result.finite > 0 && !status_ok(qnt_minmax(&restored, NULL, &result.min, &result.max, 1, NULL), why))
        return false;
    accuracy_add(total, &result);
    return true;
}

static bool decode_task(void *context, size_t task, crew *member, failure *why) {
    const decoder *state = context;
    const piece_run run = pieces_of_task(&state->grid, task);
    const size_t size = storage_size(state->type, run.count);
    void *reals = crew_scratch(member, SCRATCH_OUTPUT, size, why);
    if (!reals)
        return false;
    accuracy total = {0};
    for (size_t index = run.begin; index < run.end; index++) {
        const piece part = piece_at(&state->grid, index);
        if (!decode_piece(state, &part, qnt_target_at(reals, part.first - run.first, state->type), &total,
                          why))
            return false;
    }
    state->task_results[task] = total;
    return slot_write(&state->job->outputs[0], storage_size(state->type, run.first), reals, size, why);
}

static bool load_params(decoder *state, const tensor_data data[PART_COUNT], crew *team, failure *why) {
    const tensor_entry *const *inputs = state->job->inputs;
    const size_t groups = inputs[PART_SCALES] ? inputs[PART_SCALES]->count : 0;
    state->scales = crew_scratch(team, SCRATCH_SCALES, groups * sizeof(float), why);
    state->zero_points = crew_scratch(team, SCRATCH_ZERO_POINTS, groups * sizeof(int32_t), why);
    if (!state->scales || !state->zero_points)
        return false;
    if (groups > 0)
        memcpy(state->scales, data[PART_SCALES].tensor.data, groups * sizeof(float));
    qnt_type stored;
    if (inputs[PART_ZERO_POINTS] &&
        qnt_type_from_name(inputs[PART_ZERO_POINTS]->element->name, &stored) == QNT_OK)
        for (size_t i = 0; i < groups; i++)
            state->zero_points[i] = qnt_load_code(data[PART_ZERO_POINTS].tensor.data, i, stored);
    return true;
}

bool decode_tensor(const void *context, tensor_job *job, const tensor_data data[PART_COUNT], crew *team,
                   failure *why) {
    (void)context;
    decoder state = {.job = job, .codes = data[PART_CODES].tensor.data, .grid = cut_into_pieces(&job->form)};
    element_is_real(job->outputs[0].element, &state.type);
    state.task_results =
        crew_scratch(team, SCRATCH_TASK_RESULTS, state.grid.task_count * sizeof(accuracy), why);
    if (!state.task_results || !load_params(&state, data, team, why) ||
        !crew_run(team, state.grid.task_count, decode_task, &state, why))
        return false;
    for (size_t task = 0; task < state.grid.task_count; task++)
        accuracy_add(&job->accuracy, &state.task_results[task]);
    return true;
}
