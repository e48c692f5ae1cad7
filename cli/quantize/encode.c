#include "cli/quantize/encode.h"

#include "cli/quantize/clipping.h"
#include "kernels/scalar.h"
#include "support/json.h"

typedef struct encoder {
    const encode_context *context;
    const qnt_tensor *x;
    tensor_job *job;
    piece_grid grid;
    bool pieces_choose_params; /* so that the tensor is read from memory once */
    bool may_clip;
    size_t group_count;
    float *scales;
    int32_t *zero_points;
    accuracy *task_results;
} encoder;

static bool encoding_ok(qnt_status status, const qnt_encoding *encoding, failure *why) {
    if (status != QNT_ERROR_EMPTY)
        return status_ok(status, why);
    const qnt_granularity granularity = encoding->granularity;
    return failed(why,
                  "%s has no finite value to take a range from; leave it out with --exclude, or give --scale",
                  granularity == QNT_PER_TENSOR ? "it"
                  : granularity == QNT_PER_AXIS ? "one of its channels"
                                                : "one of its blocks");
}

/* An empty tensor gets the parameters of one that is all zeros. */
static qnt_status params_by_method(const encoder *state, crew *team) {
    const qnt_encoding *encoding = &state->job->form.encoding;
    const bool empty = state->grid.piece_count == 0;
    failure ignored;
    float *mins = state->scales;
    float *maxs = crew_scratch(team, SCRATCH_BOUNDS, state->group_count * sizeof *maxs, &ignored);
    qnt_status status = maxs ? QNT_OK : QNT_ERROR_MEMORY;
    if (maxs && !empty)
        status = qnt_calibrate(state->x, &state->context->settings->calibration, encoding, mins, maxs,
                               state->group_count, &team->threads);
    for (size_t i = 0; status == QNT_OK && i < state->group_count; i++)
        status = qnt_params_from_range(empty ? 0 : mins[i], empty ? 0 : maxs[i], encoding, &state->scales[i],
                                       &state->zero_points[i]);
    return status;
}

static bool find_params(const encoder *state, crew *team, failure *why) {
    const quantize_settings *settings = state->context->settings;
    const qnt_encoding *encoding = &state->job->form.encoding;
    if (settings->source == PARAMS_GIVEN) {
        for (size_t i = 0; i < state->group_count; i++) {
            state->scales[i] = (float)given_value(&settings->scales, i);
            state->zero_points[i] = (int32_t)given_value(&settings->zero_points, i);
        }
        return true;
    }
    if (settings->source == PARAMS_FROM_TABLE)
        return calibration_entry_params(
            settings_table_entry(settings, state->job->inputs[0]->name, state->context->only_tensor),
            encoding, state->scales, state->zero_points, why);
    if (settings->source == PARAMS_FROM_METHOD || state->grid.piece_count == 0)
        return encoding_ok(params_by_method(state, team), encoding, why);
    return encoding_ok(qnt_choose_params(state->x, encoding, state->scales, state->zero_points,
                                         state->group_count, &team->threads),
                       encoding, why);
}

static const void *values_in_float32(const encoder *state, const piece *part, crew *member, failure *why) {
    const qnt_tensor stored =
        piece_view(part, state->x->type, qnt_source_at(state->x->data, part->first, state->x->type));
    if (stored.type == QNT_FLOAT32)
        return stored.data;
    float *widened = crew_scratch(member, SCRATCH_WIDENED, part->count * sizeof *widened, why);
    return widened && status_ok(qnt_convert(&stored, QNT_FLOAT32, widened, NULL), why) ? widened : NULL;
}

static bool measure_piece(const encoder *state, const encoded_piece *encoded, crew *member, accuracy *total,
                          failure *why) {
    const piece *part = &encoded->part;
    const qnt_tensor codes = piece_view(part, encoded->encoding->type, encoded->codes);
    float *restored = crew_scratch(member, SCRATCH_RESTORED, part->count * sizeof *restored, why);
    if (!restored ||
        !status_ok(qnt_dequantize(&codes, encoded->encoding, encoded->scales, encoded->zero_points,
                                  part->group_count, QNT_FLOAT32, restored, NULL),
                   why))
        return false;
    accuracy result =
        accuracy_measure(encoded->values, restored, part->count,
                         qnt_source_at(state->x->data, part->first + part->count, state->x->type));
    if (state->may_clip && !count_clipped(encoded, member, &result.clipped, why))
        return false;
    accuracy_add(total, &result);
    return true;
}

static bool encode_piece(const encoder *state, const piece *part, uint8_t *codes, crew *member,
                         accuracy *total, failure *why) {
    const qnt_encoding *encoding = &state->grid.encoding;
    const bool integers = qnt_type_describe(encoding->type)->kind == QNT_KIND_INTEGER;
    const encoded_piece encoded = {encoding,
                                   *part,
                                   values_in_float32(state, part, member, why),
                                   codes,
                                   state->scales + part->first_group,
                                   integers ? state->zero_points + part->first_group : NULL};
    if (!encoded.values)
        return false;
    const qnt_tensor x = piece_view(part, QNT_FLOAT32, encoded.values);
    const qnt_status status =
        state->pieces_choose_params
            ? qnt_quantize_dynamic(&x, encoding, encoded.scales, encoded.zero_points, part->group_count,
                                   codes, NULL)
            : qnt_quantize(&x, encoding, encoded.scales, encoded.zero_points, part->group_count, codes, NULL);
    return encoding_ok(status, encoding, why) && measure_piece(state, &encoded, member, total, why);
}

/* Gives each code a byte. It works from the end, so that it can do so in place. */
static void unpack_codes(uint8_t *codes, size_t count, const qnt_type_info *info) {
    const size_t bits = (size_t)info->bits;
    const unsigned sign = info->kind == QNT_KIND_INTEGER && info->min < 0 ? 1U << (bits - 1) : 0;
    for (size_t i = count; i-- > 0;) {
        const unsigned field = (unsigned)codes[i * bits / 8] >> (i * bits % 8) & ((1U << bits) - 1);
        codes[i] = (uint8_t)((field ^ sign) - sign);
    }
}

static bool encode_task(void *context, size_t task, crew *member, failure *why) {
    const encoder *state = context;
    const qnt_type type = state->grid.encoding.type;
    const qnt_type_info *info = qnt_type_describe(type);
    const bool unpacks = state->context->to_npy && info->bits < 8 && info->kind != QNT_KIND_SELF_SCALED;
    const qnt_type written = unpacks ? QNT_UINT8 : type;
    const piece_run run = pieces_of_task(&state->grid, task);
    uint8_t *codes = crew_scratch(member, SCRATCH_OUTPUT, storage_size(written, run.count), why);
    if (!codes)
        return false;
    input_prepare(qnt_source_at(state->x->data, run.first, state->x->type),
                  storage_size(state->x->type, run.count));
    accuracy total = {0};
    for (size_t index = run.begin; index < run.end; index++) {
        const piece part = piece_at(&state->grid, index);
        if (!encode_piece(state, &part, codes + storage_size(type, part.first - run.first), member, &total,
                          why))
            return false;
    }
    state->task_results[task] = total;
    if (unpacks)
        unpack_codes(codes, run.count, info);
    return slot_write(&state->job->outputs[PART_CODES], storage_size(written, run.first), codes,
                      storage_size(written, run.count), why);
}

static bool list_params(const encoder *state, bool integers, failure *why) {
    json_t *scales = json_array();
    json_t *zero_points = json_array();
    bool ok = true;
    for (size_t i = 0; ok && i < state->group_count; i++)
        ok = json_array_append_new(scales, json_finite(state->scales[i])) == 0 &&
             json_array_append_new(zero_points, json_integer(integers ? state->zero_points[i] : 0)) == 0;
    state->job->unstored_params = json_pack("{s:o, s:o}", "scale", scales, "zero_point", zero_points);
    return (ok && state->job->unstored_params) || failed_memory(why);
}

/* Spoils the zero points, which it narrows in place. */
static bool store_params(const encoder *state, failure *why) {
    tensor_job *job = state->job;
    const qnt_type type = job->form.encoding.type;
    const bool integers = qnt_type_describe(type)->kind == QNT_KIND_INTEGER;
    if (job->form.encoding.granularity == QNT_PER_TENSOR) {
        job->scale = state->scales[0];
        job->zero_point = integers ? state->zero_points[0] : 0;
    } else if (state->context->list_params && state->group_count > 0) {
        return list_params(state, integers, why);
    }
    const void *const parts[PART_COUNT] = {NULL, state->scales, state->zero_points};
    for (size_t i = 0; job->output_count > PART_ZERO_POINTS && i < state->group_count; i++)
        qnt_store_code(state->zero_points, i, type, state->zero_points[i]);
    for (size_t part = PART_SCALES; part < job->output_count && part < PART_COUNT; part++)
        if (!slot_write(&job->outputs[part], 0, parts[part], slot_size(&job->outputs[part]), why))
            return false;
    return true;
}

bool encode_tensor(const void *context, tensor_job *job, const tensor_data data[PART_COUNT], crew *team,
                   failure *why) {
    encoder state = {
        .context = context, .x = &data[0].tensor, .job = job, .grid = cut_into_pieces(&job->form)};
    const bool from_extremes = state.context->settings->source == PARAMS_FROM_EXTREMES;
    state.pieces_choose_params = from_extremes && state.grid.whole_groups;
    /* A scale made from the extremes reaches them, unless the format rounds it. */
    state.may_clip = !from_extremes || qnt_type_describe(job->form.encoding.type)->block != 0;
    if (!status_ok(qnt_group_count(state.x, &job->form.encoding, &state.group_count), why))
        return false;
    state.scales = crew_scratch(team, SCRATCH_SCALES, state.group_count * sizeof(float), why);
    state.zero_points = crew_scratch(team, SCRATCH_ZERO_POINTS, state.group_count * sizeof(int32_t), why);
    state.task_results =
        crew_scratch(team, SCRATCH_TASK_RESULTS, state.grid.task_count * sizeof(accuracy), why);
    if (!state.scales || !state.zero_points || !state.task_results ||
        (!state.pieces_choose_params && !find_params(&state, team, why)) ||
        !crew_run(team, state.grid.task_count, encode_task, &state, why))
        return false;
    for (size_t task = 0; task < state.grid.task_count; task++)
        accuracy_add(&job->accuracy, &state.task_results[task]);
    return store_params(&state, why);
}
