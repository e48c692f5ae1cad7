#include "models/checkpoint/runnable.h"

#include <stdlib.h>

#include "formats/tensors/compressed_tensors.h"

enum { USUAL_GROUP = 32 };

typedef struct architecture {
    const char *model_type;
    bool only_float8;    /* it initialises its weights by name, and packed ones have another */
    bool renames_layers; /* so the file's names cannot tell it which to leave in float */
} architecture;

/* clang-format off */
static const architecture architectures[] = {
    {.model_type = "bart"}, {.model_type = "bert"}, {.model_type = "distilbert"}, {.model_type = "gemma"},
    {.model_type = "gemma2"}, {.model_type = "gemma3_text"}, {.model_type = "gpt_neox"}, {.model_type = "granite"},
    {.model_type = "llama"}, {.model_type = "mistral"}, {.model_type = "mpnet"}, {.model_type = "olmo2"},
    {.model_type = "opt"}, {.model_type = "phi"}, {.model_type = "phi3"}, {.model_type = "qwen2"},
    {.model_type = "qwen3"}, {.model_type = "roberta"}, {.model_type = "smollm3"}, {.model_type = "whisper"},
    {.model_type = "xlm-roberta"},
    {"falcon", .only_float8 = true}, {"gpt_bigcode", .only_float8 = true}, {"t5", .only_float8 = true},
    {"vit", .renames_layers = true},
};
/* clang-format on */

static const architecture *architecture_of(const checkpoint *source) {
    const char *type = json_string_value(json_object_get(source->config.fields, "model_type"));
    for (size_t i = 0; type && i < sizeof architectures / sizeof *architectures; i++)
        if (strcmp(type, architectures[i].model_type) == 0)
            return &architectures[i];
    return NULL;
}

/* Where ".N." starts, unless only "weight" follows; or NULL. */
static const char *layer_number_in(const char *name) {
    for (const char *dot = strchr(name, '.'); dot; dot = strchr(dot + 1, '.')) {
        const size_t digits = strspn(dot + 1, "0123456789");
        if (digits > 0 && dot[1 + digits] == '.' && strchr(dot + 2 + digits, '.'))
            return dot;
    }
    return NULL;
}

bool is_layer_matrix(const tensor_entry *entry) {
    return entry->shape.rank == 2 && glob_matches("*.weight", entry->name) && layer_number_in(entry->name) &&
           !strstr(entry->name, "embed") && !strstr(entry->name, "relative_attention_bias");
}

static const char *obstacle_in_tensors(const conversion *work, const quantize_settings *settings,
                                       bool renames) {
    bool any = false;
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        const tensor_entry *entry = job->inputs[0];
        if (quantized_record_of(job->file, entry))
            return "a part of it was quantized before";
        if (!is_layer_matrix(entry))
            continue;
        any = true;
        if (entry->element->bits > 32 || entry->shape.dims[1] % COMPRESSED_ROW_UNIT != 0)
            return "a layer is float64, or its width is no multiple of 8";
        if (renames &&
            (globs_match(&settings->exclude, entry->name) || !globs_allow(&settings->include, entry->name)))
            return "transformers cannot leave single layers of this architecture in float";
    }
    return any ? NULL : "it has no numbered layers";
}

const char *obstacle_to_running(const conversion *work, const quantize_settings *settings) {
    const architecture *known = architecture_of(&work->source);
    if (!known)
        return "transformers is not known to load this architecture quantized";
    if (!compressed_takes(&settings->encoding))
        return "transformers loads only int8, int4, uint4 and float8_e4m3fn, each in its usual scheme";
    if (known->only_float8 && settings->encoding.type != QNT_FLOAT8_E4M3FN)
        return "transformers loads this architecture only as float8_e4m3fn";
    if (settings->per_tensor || settings->axis_rule_count || settings->scales.text || settings->table_path)
        return "the options choose the axes or the scales";
    return obstacle_in_tensors(work, settings, known->renames_layers);
}

bool choose_group_size(const conversion *work, quantize_settings *settings, failure *why) {
    size_t *block = &settings->encoding.block;
    const bool given = *block != 0;
    if (!given && qnt_type_describe(settings->encoding.type)->bits >= 8)
        return true;
    *block = given ? *block : USUAL_GROUP;
    for (const tensor_job *job = work->jobs; job < work->jobs + work->job_count; job++) {
        const tensor_entry *entry = job->inputs[0];
        while (is_layer_matrix(entry) && entry->shape.dims[1] % *block != 0) {
            if (given)
                return failed(why, "--block %zu does not divide the width %zu of '%s', as transformers needs",
                              *block, entry->shape.dims[1], entry->name);
            *block /= 2;
        }
    }
    return true;
}

/* Loading may add or drop a prefix such as "model.", so the pattern starts at the list of layers, or at the
 * encoder or decoder that holds it. */
static json_t *pattern_of_module(const char *name) {
    const char *number = layer_number_in(name);
    const char *start = number ? number : name;
    while (start > name && start[-1] != '.')
        start--;
    const char *side = strstr(name, "encoder.") ? strstr(name, "encoder.") : strstr(name, "decoder.");
    start = side && side < start && (side == name || side[-1] == '.') ? side : start;
    const char *end = name + strlen(name) - strlen(".weight");
    char *escaped = calloc(2, strlen(start));
    for (char *to = escaped; to && start < end; *to++ = *start++)
        if (strchr(".^$*+?()[]{}|\\", *start))
            *to++ = '\\';
    json_t *pattern = escaped ? json_sprintf("re:(.*\\.)?%s$", escaped) : NULL;
    free(escaped);
    return pattern;
}

static json_t *describe_runnable(const conversion *work, failure *why) {
    const qnt_encoding *encoding = NULL;
    json_t *ignored = json_array();
    bool ok = true;
    for (const tensor_job *job = work->jobs; ok && job < work->jobs + work->job_count; job++) {
        const char *name = job->inputs[0]->name;
        if (job->action == ACTION_QUANTIZE)
            encoding = &job->form.encoding;
        else if (is_layer_matrix(job->inputs[0]) && architecture_of(&work->source)->renames_layers)
            ok = failed(why,
                        "'%s' must stay in float (%s), which transformers cannot be told for this "
                        "architecture; give --exclude for it",
                        name, job->reason);
        else if (is_layer_matrix(job->inputs[0]))
            ok = json_array_append_new(ignored, pattern_of_module(name)) == 0 || failed_memory(why);
    }
    json_t *config = ok && encoding ? compressed_config(encoding, ignored) : NULL;
    json_decref(ignored);
    if (ok && !config)
        failed_memory(why);
    return config;
}

json_t *describe_quantization(const conversion *work, failure *why) {
    if (work->is_runnable)
        return describe_runnable(work, why);
    /* transformers skips a quant_method that it does not know, but stops at a config without one. */
    json_t *config = json_pack("{s:s}", "quantkern", "run 'quantkern dequantize' before loading this model");
    if (!config)
        failed_memory(why);
    return config;
}
