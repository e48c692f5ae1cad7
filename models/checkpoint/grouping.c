#include "models/checkpoint/grouping.h"

enum {
    USUAL_BLOCK = 32,
    SHORTEST_BLOCK = 16, /* under this, the scales would outweigh the codes */
    SHORTEST_ENTROPY_BLOCK = 1024,
    MOST_EMPTY_GROUPS =
        1 << 20 /* an empty tensor takes no room in its file, however many channels it claims */
};

static bool resolve_axis(int32_t axis, const tensor_shape *shape, int32_t *resolved, failure *why) {
    const int32_t rank = (int32_t)shape->rank;
    *resolved = axis < 0 ? axis + rank : axis;
    return (*resolved >= 0 && *resolved < rank) ||
           failed(why, "its shape %s has no axis %d", format_shape(shape).text, axis);
}

static bool follow_table(const quantize_settings *settings, tensor_job *job, failure *why) {
    const qnt_encoding *wanted = &settings->table.encoding;
    qnt_encoding *encoding = &job->form.encoding;
    if (!job->ranges)
        return failed(why, "%s has no entry for it; calibrate it, or leave it out with --exclude",
                      settings->table_path);
    const bool per_axis = wanted->granularity == QNT_PER_AXIS;
    int32_t axis = 0;
    if (per_axis && !resolve_axis(wanted->axis, &job->form.shape, &axis, why))
        return false;
    if (encoding->granularity == QNT_PER_AXIS && (!per_axis || encoding->axis != axis))
        return failed(why, "--axis asks for axis %d, but the ranges in %s are not along that axis",
                      encoding->axis, settings->table_path);
    encoding->granularity = wanted->granularity;
    encoding->axis = axis;
    return !per_axis || job->form.shape.dims[axis] == job->ranges->channels ||
           failed(why, "it has %zu channels along axis %d, but %s has ranges for %zu",
                  job->form.shape.dims[axis], axis, settings->table_path, job->ranges->channels);
}

/* No two output channels or experts share a scale. */
static void group_by_layout(quantized_form *form, const weight_axes *axes, bool wants_blocks) {
    qnt_encoding *encoding = &form->encoding;
    const size_t inputs = form->shape.dims[axes->input];
    if (!encoding->block && wants_blocks && inputs >= SHORTEST_BLOCK)
        encoding->block = USUAL_BLOCK;
    if (!encoding->block && axes->experts)
        encoding->block = inputs;
    encoding->granularity = encoding->block ? QNT_PER_BLOCK : QNT_PER_AXIS;
    encoding->axis = encoding->block ? axes->input : axes->output;
}

/* A tied output layer meets a few huge features, which minifloats and a scale for a whole row both blur. */
static void keep_eight_bits(tensor_job *job, const weight_axes *axes) {
    quantized_form *form = &job->form;
    const qnt_type_info *info = qnt_type_describe(form->encoding.type);
    const bool stays_ggml =
        info->kind == QNT_KIND_SELF_SCALED && form->shape.dims[axes->input] % USUAL_BLOCK == 0;
    if (stays_ggml)
        form->encoding = (qnt_encoding){.type = QNT_Q8_0, .scheme = QNT_SYMMETRIC, .block = USUAL_BLOCK};
    else if (info->kind != QNT_KIND_INTEGER || info->bits < 8)
        form->encoding = (qnt_encoding){.type = QNT_INT8, .scheme = QNT_SYMMETRIC};
    job->source = PARAMS_FROM_EXTREMES;
    job->reason = "an embedding or output layer";
    group_by_layout(form, axes, true);
}

bool choose_groups(const quantize_settings *settings, const weight_axes *axes, bool keeps_eight_bits,
                   tensor_job *job, failure *why) {
    quantized_form *form = &job->form;
    qnt_encoding *encoding = &form->encoding;
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    const axis_rule *rule = settings_axis_rule(settings, job->inputs[0]->name);
    const bool left_to_us = axes && form->shape.rank >= 2 && !rule && !settings->per_tensor &&
                            job->source != PARAMS_GIVEN && job->source != PARAMS_FROM_TABLE;
    const bool widens = axes && keeps_eight_bits && (info->bits < 8 || (left_to_us && info->bits == 8));
    job->groups_are_ours = widens || info->block || (left_to_us && job->source == PARAMS_FROM_EXTREMES);
    if (widens) {
        keep_eight_bits(job, axes);
    } else if (left_to_us) {
        group_by_layout(form, axes, info->bits < 8);
        job->uses_minus_eight = encoding->type == QNT_INT4 && job->source == PARAMS_FROM_EXTREMES &&
                                !settings->has_scheme && !settings->has_block;
        if (job->source == PARAMS_FROM_METHOD && settings->calibration.method == QNT_METHOD_ENTROPY &&
            !encoding->block)
            return failed(why, "a channel is too short for --method entropy; use mse, or give --per-tensor");
    } else if (rule || encoding->block) {
        encoding->granularity = encoding->block ? QNT_PER_BLOCK : QNT_PER_AXIS;
        if (!resolve_axis(rule ? rule->axis : -1, &form->shape, &encoding->axis, why))
            return false;
    }
    return job->source != PARAMS_FROM_TABLE || follow_table(settings, job, why);
}

bool has_whole_blocks(const quantized_form *form) {
    const size_t block = qnt_type_describe(form->encoding.type)->block;
    return !block || form->shape.dims[form->encoding.axis] % block == 0;
}

static bool check_given_count(const user_params *given, const quantized_form *form, size_t groups,
                              failure *why) {
    if (!given->from_file || given->count == groups)
        return true;
    return failed(why, "%s holds %zu values, but its shape %s needs %zu%s", given->text, given->count,
                  format_shape(&form->shape).text, groups,
                  form->encoding.granularity == QNT_PER_TENSOR ? " without --axis or --block" : "");
}

static bool check_method(const qnt_calibration *calibration, size_t block, failure *why) {
    if (calibration->method == QNT_METHOD_ENTROPY && block < SHORTEST_ENTROPY_BLOCK)
        return failed(why, "blocks of %zu values are too short for --method entropy, which needs %d; use mse",
                      block, SHORTEST_ENTROPY_BLOCK);
    if (calibration->method == QNT_METHOD_PERCENTILE && (100 - calibration->percentile) * (double)block < 50)
        return failed(why, "the percentile %g leaves nothing out of a block of %zu values; use --method mse",
                      calibration->percentile, block);
    return true;
}

bool check_groups(const quantize_settings *settings, const tensor_job *job, failure *why) {
    const quantized_form *form = &job->form;
    const qnt_encoding *encoding = &form->encoding;
    if (!has_whole_blocks(form))
        return failed(why, "%s needs axis %d to be a multiple of %zu, but the shape is %s",
                      qnt_type_describe(encoding->type)->name, encoding->axis, encoding->block,
                      format_shape(&form->shape).text);
    if (job->source == PARAMS_FROM_METHOD && encoding->block &&
        !check_method(&settings->calibration, encoding->block, why))
        return false;
    const quantized_form stored = stored_form(form);
    const qnt_tensor view = shape_view(&stored.shape, stored.original, NULL);
    size_t groups;
    if (!status_ok(qnt_group_count(&view, &stored.encoding, &groups), why))
        return false;
    if (shape_count(&form->shape) == 0 && groups > MOST_EMPTY_GROUPS)
        return failed(why, "it is empty, and has over %d channels", MOST_EMPTY_GROUPS);
    return check_given_count(&settings->scales, form, groups, why) &&
           check_given_count(&settings->zero_points, form, groups, why);
}
