#include "models/checkpoint/encode.h"

#include "base/numbers.h"
#include "formats/tensors/compressed_tensors.h"
#include "models/checkpoint/clipping.h"
#include "models/checkpoint/transpose.h"
#include "models/checkpoint/verdict.h"
#include "support/json.h"
#include "support/progress.h"

typedef struct task_result {
    accuracy accuracy;
    channel_sums channels;
} task_result;

typedef struct encoder {
    const quantize_settings *settings;
    qnt_tensor x; /* in the stored order */
    tensor_job *job;
    piece_grid grid;
    bool is_bare;              /* codes are unpacked, and parameters are not written */
    bool pieces_choose_params; /* so that the tensor is read from memory once */
    bool may_clip;
    size_t group_count;
    float *scales;
    int32_t *zero_points;
    task_result *task_results;
} encoder;

/* Values that are not finite, or a block scale that overflows, is for the verdict to explain. */
static bool encoding_ok(qnt_status status, accuracy *result, failure *why) {
    result->overflows |=
        status == QNT_ERROR_EMPTY || status == QNT_ERROR_NOT_FINITE || status == QNT_ERROR_SCALE;
    return result->overflows || status_ok(status, why);
}

/* An empty tensor gets the parameters of one that is all zeros. */
static qnt_status params_by_method(const encoder *state, const qnt_tensor *x, const encoded_piece *groups,
                                   workers *team) {
    const size_t count = groups->part.group_count;
    const bool empty = state->grid.piece_count == 0;
    failure ignored;
    float *mins = groups->scales;
    float *maxs = workers_scratch(team, SCRATCH_BOUNDS, count * sizeof *maxs, &ignored);
    qnt_status status = maxs ? QNT_OK : QNT_ERROR_MEMORY;
    if (maxs && !empty)
        status = qnt_calibrate(x, &state->settings->calibration, groups->encoding, mins, maxs, count,
                               &team->threads);
    const float low_end = state->job->uses_minus_eight ? 7.0F / 8 : 1;
    for (size_t i = 0; status == QNT_OK && i < count; i++)
        status = qnt_params_from_range(empty ? 0 : mins[i] * low_end, empty ? 0 : maxs[i],
                                       &state->job->form.encoding, &groups->scales[i],
                                       &state->zero_points[groups->part.first_group + i]);
    return status;
}

static qnt_status choose_params(const encoder *state, const qnt_tensor *x, const encoded_piece *groups,
                                workers *team) {
    const quantized_form *form = &state->job->form;
    const qnt_status status = state->job->source == PARAMS_FROM_METHOD || state->job->uses_minus_eight ||
                                      state->grid.piece_count == 0
                                  ? params_by_method(state, x, groups, team)
                                  : qnt_choose_params(x, groups->encoding, groups->scales,
                                                      state->zero_points + groups->part.first_group,
                                                      groups->part.group_count, &team->threads);
    if (status == QNT_OK && form->is_compressed)
        compressed_round_scales(form->original, groups->scales, groups->part.group_count);
    return status;
}

static bool find_params(const encoder *state, workers *team, failure *why) {
    tensor_job *job = state->job;
    const qnt_encoding *encoding = &job->form.encoding;
    if (job->source == PARAMS_GIVEN) {
        for (size_t i = 0; i < state->group_count; i++) {
            state->scales[i] = (float)user_param(&state->settings->scales, i);
            state->zero_points[i] = (int32_t)user_param(&state->settings->zero_points, i);
        }
        return true;
    }
    if (job->source == PARAMS_FROM_TABLE)
        return calibration_entry_params(job->ranges, encoding, state->scales, state->zero_points, why);
    const encoded_piece all = {encoding, {.group_count = state->group_count}, .scales = state->scales};
    return encoding_ok(choose_params(state, &state->x, &all, team), &job->accuracy, why);
}

static const void *values_in_float32(const encoder *state, const piece *part, workers *member, failure *why) {
    const qnt_tensor stored =
        piece_view(part, state->x.type, qnt_source_at(state->x.data, part->first, state->x.type));
    if (stored.type == QNT_FLOAT32)
        return stored.data;
    float *widened = workers_scratch(member, SCRATCH_WIDENED, part->count * sizeof *widened, why);
    return widened && status_ok(qnt_convert(&stored, QNT_FLOAT32, widened, NULL), why) ? widened : NULL;
}

/* Rounding to the nearest code can carry a value near the end of the original type beyond it. */
static bool restores_finite(const accuracy *result, const float *restored, size_t count, qnt_type original) {
    float min;
    float max;
    return fits_type(fmaxf(-result->min, result->max) + result->largest_error, original) ||
           (isfinite(result->largest_error) && qnt_minmax_f32(restored, count, &min, &max) == QNT_OK &&
            fits_type(fmaxf(-min, max), original));
}

static bool measure_piece(const encoder *state, const encoded_piece *encoded, workers *member,
                          task_result *total, failure *why) {
    const piece *part = &encoded->part;
    const qnt_tensor codes = piece_view(part, encoded->encoding->type, encoded->codes);
    float *restored = workers_scratch(member, SCRATCH_RESTORED, part->count * sizeof *restored, why);
    if (!restored ||
        !status_ok(qnt_dequantize(&codes, encoded->encoding, encoded->scales, encoded->zero_points,
                                  part->group_count, QNT_FLOAT32, restored, NULL),
                   why))
        return false;
    accuracy result = total->channels.count
                          ? measure_by_channel(&total->channels, &state->job->channels, part->first,
                                               encoded->values, restored, part->count)
                          : accuracy_of_errors(encoded->values, restored, part->count);
    if (result.finite > 0 &&
        !status_ok(qnt_minmax_f32(encoded->values, part->count, &result.min, &result.max), why))
        return false;
    result.overflows = !restores_finite(&result, restored, part->count, state->job->form.original);
    if (state->may_clip && !count_clipped(encoded, member, &result.clipped, why))
        return false;
    accuracy_add(&total->accuracy, &result);
    return true;
}

static qnt_status quantize_piece(const encoder *state, const encoded_piece *encoded, workers *member) {
    const qnt_tensor x = piece_view(&encoded->part, QNT_FLOAT32, encoded->values);
    const size_t groups = encoded->part.group_count;
    if (state->pieces_choose_params && state->job->source == PARAMS_FROM_EXTREMES &&
        !state->job->form.is_compressed && !state->job->uses_minus_eight)
        return qnt_quantize_dynamic(&x, encoded->encoding, encoded->scales, encoded->zero_points, groups,
                                    encoded->codes, NULL);
    const qnt_status status =
        state->pieces_choose_params ? choose_params(state, &x, encoded, member) : QNT_OK;
    return status != QNT_OK ? status
                            : qnt_quantize(&x, encoded->encoding, encoded->scales, encoded->zero_points,
                                           groups, encoded->codes, NULL);
}

static bool encode_piece(const encoder *state, const piece *part, uint8_t *codes, workers *member,
                         task_result *total, failure *why) {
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
    const qnt_status status = quantize_piece(state, &encoded, member);
    progress_advance(part->count);
    return status == QNT_OK ? measure_piece(state, &encoded, member, total, why)
                            : encoding_ok(status, &total->accuracy, why);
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

static bool encode_task(void *context, size_t task, workers *member, failure *why) {
    const encoder *state = context;
    const qnt_type type = state->grid.encoding.type;
    const qnt_type_info *info = qnt_type_describe(type);
    const bool unpacks = state->is_bare && info->bits < 8 && info->kind != QNT_KIND_SELF_SCALED;
    const qnt_type written = unpacks ? QNT_UINT8 : type;
    const piece_run run = pieces_of_task(&state->grid, task);
    uint8_t *codes = workers_scratch(member, SCRATCH_OUTPUT, storage_size(written, run.count), why);
    if (!codes)
        return false;
    input_prepare(qnt_source_at(state->x.data, run.first, state->x.type),
                  storage_size(state->x.type, run.count));
    task_result *total = &state->task_results[task];
    if (state->job->channels.count &&
        !channel_sums_start(&total->channels, &state->job->channels, run.first, run.count, why))
        return false;
    for (size_t index = run.begin; index < run.end; index++) {
        const piece part = piece_at(&state->grid, index);
        if (!encode_piece(state, &part, codes + storage_size(type, part.first - run.first), member, total,
                          why))
            return false;
    }
    if (total->accuracy.overflows && state->pieces_choose_params)
        return true; /* some codes may be missing, and the verdict will refuse them all */
    if (state->job->form.is_compressed)
        compressed_flip_codes(type, codes, storage_size(type, run.count));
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
    if (job->form.is_compressed)
        return compressed_write_params(&job->form, job->outputs, state->scales, state->zero_points, why);
    if (job->form.encoding.granularity == QNT_PER_TENSOR) {
        job->scale = state->scales[0];
        job->zero_point = integers ? state->zero_points[0] : 0;
    } else if (state->is_bare && state->settings->lists_params && state->group_count > 0) {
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

static bool run_tasks(encoder *state, workers *team, failure *why) {
    tensor_job *job = state->job;
    const size_t tasks = state->grid.task_count;
    state->task_results = workers_scratch(team, SCRATCH_TASK_RESULTS, tasks * sizeof(task_result), why);
    if (!state->task_results)
        return false;
    memset(state->task_results, 0, tasks * sizeof(task_result));
    channel_sums channels = {0};
    const bool ok = workers_run(team, tasks, encode_task, state, why) &&
                    (!job->channels.count ||
                     channel_sums_start(&channels, &job->channels, 0, shape_count(&job->form.shape), why));
    for (task_result *result = state->task_results; result < state->task_results + tasks; result++) {
        accuracy_add(&job->accuracy, &result->accuracy);
        if (ok)
            channel_sums_add(&channels, &result->channels);
        channel_sums_free(&result->channels);
    }
    job->worst_channel_sqnr = worst_channel_sqnr(&channels);
    channel_sums_free(&channels);
    return ok;
}

static bool put_in_stored_order(const quantized_form *form, qnt_tensor *x, workers *team, failure *why) {
    if (!has_moved_axis(form))
        return true;
    void *moved = workers_scratch(team, SCRATCH_MOVED, storage_size(x->type, shape_count(&form->shape)), why);
    if (!moved)
        return false;
    move_axis(form, true, qnt_element_size(x->type), x->data, moved);
    const quantized_form stored = stored_form(form);
    *x = shape_view(&stored.shape, x->type, moved);
    return true;
}

bool encode_tensor(const conversion *work, const void *context, tensor_job *job,
                   const tensor_data data[PART_COUNT], workers *team, failure *why) {
    const quantized_form stored = stored_form(&job->form);
    encoder state = {.settings = context,
                     .x = data[0].tensor,
                     .job = job,
                     .grid = cut_into_pieces(&stored),
                     .is_bare = work->target.container->is_bare};
    if (job->uses_minus_eight)
        state.grid.encoding.scheme = QNT_ASYMMETRIC; /* which, given the parameters, only widens the limits */
    const bool from_extremes = job->source == PARAMS_FROM_EXTREMES;
    state.pieces_choose_params =
        (from_extremes || job->source == PARAMS_FROM_METHOD) && state.grid.whole_groups;
    /* A scale made from the extremes reaches them, unless the format rounds it. */
    job->accuracy.clipping_unknown = !can_count_clipped(stored.encoding.type);
    state.may_clip = !job->accuracy.clipping_unknown &&
                     (!from_extremes || qnt_type_describe(stored.encoding.type)->block != 0);
    if (!put_in_stored_order(&job->form, &state.x, team, why) ||
        !status_ok(qnt_group_count(&state.x, &stored.encoding, &state.group_count), why))
        return false;
    state.scales = workers_scratch(team, SCRATCH_SCALES, state.group_count * sizeof(float), why);
    state.zero_points = workers_scratch(team, SCRATCH_ZERO_POINTS, state.group_count * sizeof(int32_t), why);
    return state.scales && state.zero_points &&
           (state.pieces_choose_params || find_params(&state, team, why)) &&
           (job->accuracy.overflows || run_tasks(&state, team, why)) &&
           judge_round_trip(job, &state.x, conversion_has_lone_tensor(work), why) &&
           (job->replanned || store_params(&state, why));
}
