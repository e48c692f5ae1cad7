#include "models/gguf/plan.h"

#include <stdlib.h>

#include "models/gguf/metadata.h"

static int compare_jobs(const void *a, const void *b) {
    const char *first = ((const tensor_job *)a)->inputs[0]->name;
    const char *second = ((const tensor_job *)b)->inputs[0]->name;
    const long order = layer_number(first) - layer_number(second);
    return order < 0 ? -1 : order > 0 ? 1 : strcmp(first, second);
}

static const type_pattern *first_match(const type_pattern *patterns, const char *name) {
    while (patterns && !type_pattern_matches(patterns, name))
        patterns = patterns->next;
    return patterns;
}

static bool check_pattern(const conversion *work, const type_pattern *pattern, failure *why) {
    for (size_t i = 0; i < work->job_count; i++)
        if (may_be_quantized(work->jobs[i].inputs[0]) &&
            type_pattern_matches(pattern, work->jobs[i].inputs[0]->name))
            return true;
    return failed(why, "--tensor-type '%s' matches no tensor that is quantized", pattern->text);
}

/* A tensor without an entry is quantized plainly, but an entry without its tensor shows another model. */
static bool check_imatrix(const checkpoint *source, const imatrix *matrix, failure *why) {
    size_t matched = 0;
    for (const imatrix_entry *entry = matrix->entries; entry < matrix->entries + matrix->count; entry++) {
        const tensor_entry *tensor = checkpoint_find(source, "", 0, entry->name);
        if (!tensor && layer_number(entry->name) >= 0)
            return failed(why, "this one has no tensor '%s'", entry->name);
        if (!tensor || !may_be_quantized(tensor) || is_token_embedding(entry->name))
            continue;
        const size_t wanted = tensor->count / tensor->shape.dims[tensor->shape.rank - 2];
        if (entry->count != wanted)
            return failed(why, "it has %zu values for '%s', which needs %zu", entry->count, entry->name,
                          wanted);
        matched++;
    }
    return matched > 0 || failed(why, "none of its entries names a weight of this one");
}

/* The options for the embedding and the output come first, then the patterns, then the preset. */
static bool type_of(const gguf_settings *settings, type_chooser *chooser, const tensor_entry *entry,
                    qnt_type *type, failure *why) {
    const char *name = entry->name;
    const type_choice *fixed = is_token_embedding(name)             ? &settings->embedding_type
                               : strcmp(name, "output.weight") == 0 ? &settings->output_type
                                                                    : NULL;
    if (fixed && fixed->given) {
        *type = fixed->type;
        return true;
    }
    const type_pattern *pattern = first_match(settings->patterns, name);
    if (pattern)
        *type = pattern->choice.type;
    else if (settings->pure)
        *type = settings->preset->base;
    else if (settings->output_type.given && is_head(chooser, name))
        *type = settings->output_type.type;
    else if (!choose_type(chooser, entry, type, why))
        return false;
    *type = type_for_row(*type, entry->shape.dims[entry->shape.rank - 1]);
    return true;
}

static bool check_source(const gguf_settings *settings, const element_type *element, failure *why) {
    qnt_type type;
    if (element_is_blocks(element, &type))
        return settings->allow_requantize ||
               failed(why,
                      "it is %s already, and would lose more than the float model would; start from that, or "
                      "give --allow-requantize",
                      element->name);
    return (element_is_real(element, &type) && type != QNT_FLOAT64) ||
           failed(why, "%s cannot be quantized", element->name);
}

static bool plan_tensor(const conversion *work, const gguf_settings *settings, type_chooser *chooser,
                        tensor_job *job, failure *why) {
    const tensor_entry *entry = job->inputs[0];
    if (!may_be_quantized(entry))
        job->reason = entry->shape.rank < 2 ? "rank under 2" : "llama.cpp needs it as it is";
    else if (settings->leave_output && strcmp(entry->name, "output.weight") == 0)
        job->reason = "--leave-output-tensor";
    if (job->reason)
        return true;
    qnt_type type;
    if (!type_of(settings, chooser, entry, &type, why))
        return false;
    if (element_from_library(type) == entry->element) {
        job->reason = "it has its type already";
        return true;
    }
    const qnt_type_info *info = qnt_type_describe(type);
    const size_t last = entry->shape.rank - 1;
    if (info->block && entry->shape.dims[last] % info->block != 0)
        return failed(why, "its rows of %zu are not whole blocks of %s; give it f16 with --tensor-type",
                      entry->shape.dims[last], info->name);
    job->action = ACTION_QUANTIZE;
    job->form = (quantized_form){{.type = type}, QNT_FLOAT32, .shape = entry->shape};
    if (info->block)
        job->form.encoding = (qnt_encoding){
            .type = type, .granularity = QNT_PER_BLOCK, .axis = (int32_t)last, .block = info->block};
    job->output_count = work->target.container->plan(&job->form, entry->name, job->outputs);
    return check_source(settings, entry->element, why);
}

static bool check_options(const conversion *work, gguf_settings *settings, failure *why) {
    for (const type_pattern *pattern = settings->patterns; pattern; pattern = pattern->next)
        if (!check_pattern(work, pattern, why))
            return failed_in(why, "%s", work->source.path);
    if (settings->leave_output && settings->output_type.given)
        return failed(why, "--leave-output-tensor does not go with --output-tensor-type");
    return !settings->imatrix_path ||
           (imatrix_read(&settings->importance, settings->imatrix_path, why) &&
            (check_imatrix(&work->source, &settings->importance, why) ||
             failed_in(why, "%s: this importance matrix is of another model", settings->imatrix_path)));
}

bool plan_gguf(conversion *work, gguf_settings *settings, failure *why) {
    type_chooser chooser;
    if (!type_chooser_start(&chooser, settings->preset, &work->source, settings->imatrix_path != NULL, why) &&
        !settings->pure)
        return failed_in(why, "%s", work->source.path);
    if (!check_options(work, settings, why))
        return false;
    if (!work->request.keep_split)
        qsort(work->jobs, work->job_count, sizeof *work->jobs, compare_jobs);
    for (tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++)
        if (!plan_tensor(work, settings, &chooser, job, why))
            return failed_in_tensor(why, job->file, job->inputs[0]);
    return describe_quantized(work, settings->preset->file_type, settings->imatrix_path,
                              &settings->importance, why);
}

void gguf_settings_free(gguf_settings *settings) {
    type_patterns_free(settings->patterns);
    imatrix_free(&settings->importance);
}
