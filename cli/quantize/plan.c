#include "cli/quantize/plan.h"

#include <string.h>

/* An empty tensor takes no room in its file, however many channels it claims. */
enum { MOST_EMPTY_GROUPS = 1 << 20 };

static bool is_parameter_tensor(const checkpoint *source, const char *name) {
    const size_t length = strlen(name);
    for (size_t part = PART_SCALES; part < PART_COUNT; part++) {
        const size_t suffix = strlen(quantized_suffixes[part]);
        if (length >= suffix && strcmp(name + length - suffix, quantized_suffixes[part]) == 0 &&
            checkpoint_find(source, name, length - suffix, ""))
            return true;
    }
    return false;
}

static bool is_named_in_full(const string_list *globs, const char *name) {
    for (size_t i = 0; i < globs->count; i++)
        if (strcmp(globs->items[i], name) == 0)
            return true;
    return false;
}

static bool fits_blocks(const tensor_shape *shape, const qnt_type_info *info) {
    return !info->block || (shape->rank > 0 && shape->dims[shape->rank - 1] % info->block == 0);
}

/* These two give the reason to copy a tensor that is one of several, or NULL. */
static const char *reason_not_chosen(const checkpoint *source, const quantize_settings *settings,
                                     const tensor_job *job) {
    const tensor_entry *entry = job->inputs[0];
    if (globs_match(&settings->exclude, entry->name))
        return "excluded";
    if (!globs_allow(&settings->include, entry->name))
        return "not included";
    if (is_parameter_tensor(source, entry->name))
        return "another tensor's parameters";
    if (entry->shape.rank < 2 && !is_named_in_full(&settings->include, entry->name) &&
        !quantized_record_of(job->file, entry))
        return "rank under 2";
    return NULL;
}

static const char *reason_not_possible(const quantize_settings *settings, const tensor_entry *entry) {
    qnt_type real;
    if (!element_is_real(entry->element, &real))
        return "not a float of 16 bits or more";
    if (entry->count == 0)
        return "empty";
    if (!fits_blocks(&entry->shape, qnt_type_describe(settings->encoding.type)))
        return "its rows are not whole blocks of the format";
    return NULL;
}

static bool check_not_quantized(const checkpoint *source, const tensor_job *job, failure *why) {
    const char *name = job->inputs[0]->name;
    for (size_t part = PART_SCALES; part < PART_COUNT; part++)
        if (checkpoint_find(source, name, strlen(name), quantized_suffixes[part]))
            return failed(
                why,
                "it already has '%s%s' beside it, so it may be quantized already; leave it out with "
                "--exclude, or dequantize it first",
                name, quantized_suffixes[part]);
    return !quantized_record_of(job->file, job->inputs[0]) ||
           failed(why, "it is quantized already; dequantize it first");
}

static bool resolve_axis(int32_t axis, const tensor_shape *shape, int32_t *resolved, failure *why) {
    const int32_t rank = (int32_t)shape->rank;
    *resolved = axis < 0 ? axis + rank : axis;
    return (*resolved >= 0 && *resolved < rank) ||
           failed(why, "its shape %s has no axis %d", format_shape(shape).text, axis);
}

static bool choose_groups(const axis_rule *rule, quantized_form *form, failure *why) {
    qnt_encoding *encoding = &form->encoding;
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    if (!fits_blocks(&form->shape, info))
        return failed(why, "%s needs rows whose length is a multiple of %zu, but the shape is %s", info->name,
                      info->block, format_shape(&form->shape).text);
    if (!rule && !encoding->block)
        return true;
    encoding->granularity = encoding->block ? QNT_PER_BLOCK : QNT_PER_AXIS;
    if (!resolve_axis(rule ? rule->axis : -1, &form->shape, &encoding->axis, why))
        return false;
    return !info->block || (size_t)encoding->axis + 1 == form->shape.rank ||
           failed(why, "the blocks of %s run along the last axis, not axis %d; leave out --axis", info->name,
                  encoding->axis);
}

static bool follow_table(const conversion *work, const quantize_settings *settings, tensor_job *job,
                         failure *why) {
    const qnt_encoding *wanted = &settings->table.encoding;
    qnt_encoding *encoding = &job->form.encoding;
    const calibration_entry *ranges =
        settings_table_entry(settings, job->inputs[0]->name, work->job_count == 1);
    if (!ranges)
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
    return !per_axis || job->form.shape.dims[axis] == ranges->channels ||
           failed(why, "it has %zu channels along axis %d, but %s has ranges for %zu",
                  job->form.shape.dims[axis], axis, settings->table_path, ranges->channels);
}

static bool check_given_count(const given_values *given, const quantized_form *form, size_t groups,
                              failure *why) {
    if (!given->from_file || given->count == groups)
        return true;
    return failed(why, "%s holds %zu values, but its shape %s needs %zu%s", given->text, given->count,
                  format_shape(&form->shape).text, groups,
                  form->encoding.granularity == QNT_PER_TENSOR ? " without --axis or --block" : "");
}

static bool check_groups(const quantize_settings *settings, const quantized_form *form, failure *why) {
    const qnt_tensor view = shape_view(&form->shape, form->original, NULL);
    size_t groups;
    if (!status_ok(qnt_group_count(&view, &form->encoding, &groups), why))
        return false;
    if (shape_count(&form->shape) == 0 && groups > MOST_EMPTY_GROUPS)
        return failed(why, "it is empty, and has over %d channels", MOST_EMPTY_GROUPS);
    return check_given_count(&settings->scales, form, groups, why) &&
           check_given_count(&settings->zero_points, form, groups, why);
}

static bool choose_outputs(const conversion *work, tensor_job *job, failure *why) {
    const char *name = job->inputs[0]->name;
    job->output_count = quantized_parts(&job->form, name, job->outputs);
    if (!work->target.is_npy)
        return quantized_record_add(job->target->metadata, name, &job->form, why);
    job->output_count = 1;
    if (qnt_type_describe(job->form.encoding.type)->kind != QNT_KIND_SELF_SCALED) {
        job->outputs[PART_CODES].element = unpacked_element(job->form.encoding.type);
        job->outputs[PART_CODES].shape = job->form.shape;
    }
    return true;
}

static bool plan_tensor(const conversion *work, const quantize_settings *settings, tensor_job *job,
                        failure *why) {
    const tensor_entry *entry = job->inputs[0];
    const bool one_of_several = work->job_count > 1;
    job->reason = one_of_several ? reason_not_chosen(&work->source, settings, job) : NULL;
    if (job->reason)
        return true;
    if (!check_not_quantized(&work->source, job, why))
        return false;
    job->reason = one_of_several ? reason_not_possible(settings, entry) : NULL;
    if (job->reason)
        return true;

    job->action = ACTION_QUANTIZE;
    job->form = (quantized_form){.encoding = settings->encoding, .shape = entry->shape};
    if (!element_is_real(entry->element, &job->form.original))
        job->form.original = QNT_FLOAT32;
    return choose_groups(settings_axis_rule(settings, entry->name), &job->form, why) &&
           (settings->source != PARAMS_FROM_TABLE || follow_table(work, settings, job, why)) &&
           check_groups(settings, &job->form, why) && choose_outputs(work, job, why);
}

/* Leaving the other tensors out takes the user's word, in the form of --include. */
static bool keep_one_tensor(conversion *work, const quantize_settings *settings, failure *why) {
    if (count_jobs(work, ACTION_QUANTIZE) != 1 || (work->job_count > 1 && settings->include.count == 0))
        return failed(why,
                      "%s: an .npy file holds one tensor, but %s has %zu; choose one with --include, or "
                      "write .safetensors",
                      work->output_path, work->source.path, work->job_count);
    for (size_t i = 0; i < work->job_count; i++)
        if (work->jobs[i].action == ACTION_COPY)
            work->jobs[i].action = ACTION_SKIP;
    return true;
}

static void warn_if_unmatched(const conversion *work, const char *option, const char *glob) {
    for (size_t i = 0; i < work->job_count; i++)
        if (glob_matches(glob, work->jobs[i].inputs[0]->name))
            return;
    cli_warn("%s '%s' matches no tensor", option, glob);
}

static void warn_of_idle_options(const conversion *work, const quantize_settings *settings) {
    for (size_t i = 0; i < settings->include.count; i++)
        warn_if_unmatched(work, "--include", settings->include.items[i]);
    for (size_t i = 0; i < settings->exclude.count; i++)
        warn_if_unmatched(work, "--exclude", settings->exclude.items[i]);
    for (size_t i = 0; i < settings->axis_rule_count; i++)
        if (settings->axis_rules[i].glob)
            warn_if_unmatched(work, "--axis", settings->axis_rules[i].glob);
    if (work->job_count == 1 && globs_match(&settings->exclude, work->jobs->inputs[0]->name))
        cli_warn("--exclude has no effect: a file's only tensor is always quantized");
}

bool plan_quantization(conversion *work, const quantize_settings *settings, failure *why) {
    warn_of_idle_options(work, settings);
    for (tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++)
        if (!plan_tensor(work, settings, job, why))
            return failed_in_tensor(why, job->file, job->inputs[0]);
    if (work->target.is_npy)
        return keep_one_tensor(work, settings, why);
    if (count_jobs(work, ACTION_QUANTIZE) == 0)
        cli_warn("%s: no tensor is quantized; all are copied", work->source.path);
    return true;
}
