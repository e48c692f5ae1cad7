#include "models/checkpoint/plan.h"

#include <stdlib.h>
#include <string.h>

#include "models/checkpoint/grouping.h"
#include "models/checkpoint/runnable.h"
#include "support/paths.h"

typedef struct planner {
    const conversion *work;
    const quantize_settings *settings;
    model_facts model;
    /* Those of --include that match no ordinary weight, and so mean what they match. */
    string_list naming_globs;
} planner;

static bool is_parameter_tensor(const checkpoint *source, const char *name) {
    const size_t length = strlen(name);
    for (size_t part = PART_SCALES; part < PART_SHAPE; part++) {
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

static bool find_naming_globs(planner *plan, failure *why) {
    const string_list *globs = &plan->settings->include;
    for (size_t i = 0; i < globs->count; i++) {
        bool names = true;
        for (size_t at = 0; names && at < plan->work->job_count; at++) {
            const tensor_entry *entry = plan->work->jobs[at].inputs[0];
            names = entry->shape.rank < 2 || !glob_matches(globs->items[i], entry->name) ||
                    role_of(&plan->model, entry) != ROLE_WEIGHT;
        }
        if (names && !string_list_add(&plan->naming_globs, globs->items[i]))
            return failed_memory(why);
    }
    return true;
}

/* These two give the reason to copy a model's tensor, or NULL. */
static const char *reason_not_chosen(const planner *plan, const tensor_job *job) {
    const quantize_settings *settings = plan->settings;
    const tensor_entry *entry = job->inputs[0];
    if (globs_match(&settings->exclude, entry->name))
        return "excluded";
    if (!globs_allow(&settings->include, entry->name))
        return "not included";
    if (is_parameter_tensor(&plan->work->source, entry->name))
        return "another tensor's parameters";
    if (entry->shape.rank < 2 && !is_named_in_full(&settings->include, entry->name) &&
        !quantized_record_of(job->file, entry))
        return "rank under 2";
    return NULL;
}

static const char *reason_to_spare(const quantize_settings *settings, const tensor_entry *entry,
                                   tensor_role role) {
    qnt_type real;
    if (!element_is_real(entry->element, &real))
        return "not a float of 16 bits or more";
    if (entry->count == 0)
        return "empty";
    /* The user's scales are for the narrow type, so such a layer cannot get a wider one. */
    const bool has_scales = settings->source == PARAMS_GIVEN || settings->source == PARAMS_FROM_TABLE;
    switch (role) {
    case ROLE_EDGE:
        return has_scales && qnt_type_describe(settings->encoding.type)->bits < 8
                   ? "an embedding or output layer"
                   : NULL;
    case ROLE_ROUTER: return "a router of experts";
    case ROLE_PARAMS: return "scales or zero points";
    case ROLE_NO_WEIGHT: return "a mask, bias or table, not a weight";
    default: return NULL;
    }
}

static bool check_not_quantized(const checkpoint *source, const tensor_job *job, failure *why) {
    const char *name = job->inputs[0]->name;
    for (size_t part = PART_SCALES; part < PART_SHAPE; part++)
        if (checkpoint_find(source, name, strlen(name), quantized_suffixes[part]))
            return failed(
                why,
                "it already has '%s%s' beside it, so it may be quantized already; leave it out with "
                "--exclude, or dequantize it first",
                name, quantized_suffixes[part]);
    qnt_type blocks;
    return !(quantized_record_of(job->file, job->inputs[0]) ||
             element_is_blocks(job->inputs[0]->element, &blocks)) ||
           failed(why, "it is quantized already; dequantize it first");
}

static bool choose_outputs(const planner *plan, tensor_job *job, failure *why) {
    const container *format = plan->work->target.container;
    const qnt_encoding *encoding = &job->form.encoding;
    job->action = ACTION_QUANTIZE;
    job->output_count = format->plan(&job->form, job->inputs[0]->name, job->outputs);
    return !format->is_bare || qnt_type_describe(encoding->type)->kind == QNT_KIND_SELF_SCALED ||
           encoding->granularity == QNT_PER_TENSOR || plan->settings->lists_params ||
           job->source == PARAMS_GIVEN || job->source == PARAMS_FROM_TABLE ||
           failed(why,
                  "an .npy file holds its codes but not their scales; write .safetensors, or give --json "
                  "to list them");
}

static bool plan_tensor(const planner *plan, tensor_job *job, failure *why) {
    const quantize_settings *settings = plan->settings;
    const conversion *work = plan->work;
    const tensor_entry *entry = job->inputs[0];
    const bool in_model = !checkpoint_is_lone_tensor(&work->source);
    job->reason = in_model ? reason_not_chosen(plan, job) : NULL;
    if (job->reason)
        return true;
    if (!check_not_quantized(&work->source, job, why))
        return false;
    job->named = !in_model || globs_match(&plan->naming_globs, entry->name) ||
                 is_named_in_full(&settings->include, entry->name);
    const tensor_role role = job->named ? ROLE_WEIGHT : role_of(&plan->model, entry);
    job->reason = in_model ? reason_to_spare(settings, entry, role) : NULL;
    if (!job->reason && work->is_runnable && !is_layer_matrix(entry))
        job->reason = "transformers loads it only in float";
    if (job->reason)
        return true;

    job->form =
        (quantized_form){settings->encoding, .shape = entry->shape, .is_compressed = work->is_runnable};
    if (!element_is_real(entry->element, &job->form.original))
        job->form.original = QNT_FLOAT32;
    job->source = settings->source;
    job->ranges = settings_table_entry(settings, entry->name, work->job_count == 1);
    const weight_axes axes = work->is_runnable ? (weight_axes){.input = 1} : axes_of(&plan->model, entry);
    const bool has_axes = !conversion_has_lone_tensor(work) && entry->shape.rank > 0;
    if (!choose_groups(settings, has_axes ? &axes : NULL, role == ROLE_EDGE && !work->is_runnable, job, why))
        return false;
    if (has_axes && !has_whole_blocks(&job->form)) {
        job->reason = "its rows are not whole blocks of the format";
        return true;
    }
    if (has_axes && entry->shape.rank >= 2)
        job->channels = map_channels(&job->form, axes);
    return check_groups(settings, job, why) && choose_outputs(plan, job, why);
}

/* Leaving the other tensors out takes the user's word, in the form of --include. */
static bool keep_one_tensor(conversion *work, const quantize_settings *settings, failure *why) {
    if (count_jobs(work, ACTION_QUANTIZE) != 1 || (work->job_count > 1 && settings->include.count == 0))
        return failed(why,
                      "%s: an .npy file holds one tensor, but %s has %zu; choose one with --include, or "
                      "write .safetensors",
                      work->request.output, work->source.path, work->job_count);
    for (size_t i = 0; i < work->job_count; i++)
        if (work->jobs[i].action == ACTION_COPY)
            work->jobs[i].action = ACTION_SKIP;
    return true;
}

static bool check_matches(const conversion *work, const char *option, const char *glob, failure *why) {
    const char *near_miss = NULL;
    for (size_t i = 0; i < work->job_count; i++) {
        const char *name = work->jobs[i].inputs[0]->name;
        if (glob_matches(glob, name))
            return true;
        near_miss = strstr(name, glob) ? name : near_miss;
    }
    return near_miss ? failed(why, "%s '%s' matches no tensor; for names such as '%s', write '*%s*'", option,
                              glob, near_miss, glob)
                     : failed(why, "%s '%s' matches no tensor; --dry-run --verbose lists them", option, glob);
}

static bool check_globs(const conversion *work, const quantize_settings *settings, failure *why) {
    bool ok = true;
    for (size_t i = 0; ok && i < settings->include.count; i++)
        ok = check_matches(work, "--include", settings->include.items[i], why);
    for (size_t i = 0; ok && i < settings->exclude.count; i++)
        ok = check_matches(work, "--exclude", settings->exclude.items[i], why);
    for (size_t i = 0; ok && i < settings->axis_rule_count; i++)
        ok =
            !settings->axis_rules[i].glob || check_matches(work, "--axis", settings->axis_rules[i].glob, why);
    return ok && (!checkpoint_is_lone_tensor(&work->source) || settings->exclude.count == 0 ||
                  failed(why, "--exclude matches its only tensor"));
}

static bool check_config(const checkpoint *source, failure *why) {
    const json_t *stated = model_config_field(&source->config, "quantization_config");
    return !json_is_object(stated ? stated : model_config_field(&source->config, "quantization")) ||
           failed(why,
                  "its " MODEL_CONFIG_NAME " says that it is quantized already; start from the float model");
}

static bool choose_layout(conversion *work, quantize_settings *settings, const planner *plan, failure *why) {
    const checkpoint *source = &work->source;
    if (work->target.companions.count > 0 && glob_matches("adapter_model.*", path_name(source->weights_path)))
        return failed(why, "%s: no loader reads a quantized adapter; merge it into its model first",
                      source->path);
    /* A dry run without an output stands for the usual one. */
    if (work->request.output ? !companions_hold_config(&work->target.companions)
                             : !source->config.fields || !(source->is_folder || source->index))
        return true;
    work->obstacle = plan->naming_globs.count
                         ? "--include names a tensor that transformers loads only in float"
                         : obstacle_to_running(work, settings);
    work->is_runnable = !work->obstacle;
    /* Some releases of transformers want this key wherever there is metadata, and ours will be. */
    for (size_t i = 0; work->is_runnable && i < work->source.shard_count; i++) {
        json_t **metadata = &work->source.shards[i]->metadata;
        *metadata = *metadata ? *metadata : json_pack("{s:s}", "format", "pt");
    }
    return !work->is_runnable || choose_group_size(work, settings, why);
}

bool plan_quantization(conversion *work, quantize_settings *settings, failure *why) {
    if (!check_config(&work->source, why) || !check_globs(work, settings, why))
        return failed_in(why, "%s", work->source.path);
    planner plan = {work, settings, survey_model(&work->source), {0}};
    bool ok = find_naming_globs(&plan, why) && choose_layout(work, settings, &plan, why);
    for (tensor_job *job = work->jobs; ok && job < work->jobs + work->job_count; job++)
        ok = plan_tensor(&plan, job, why) || failed_in_tensor(why, job->file, job->inputs[0]);
    string_list_free(&plan.naming_globs);
    return ok && (!work->target.container->is_bare || keep_one_tensor(work, settings, why));
}
