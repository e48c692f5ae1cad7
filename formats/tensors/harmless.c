#include "formats/tensors/harmless.h"

#include <stdlib.h>
#include <unistd.h>

#include "formats/tensors/model_folder.h"
#include "support/globs.h"
#include "support/overwrite.h"
#include "support/paths.h"

bool destination_spares_inputs(const destination *target, const char *const *more_inputs, size_t count,
                               failure *why) {
    string_list inputs = {0};
    string_list outputs = {0};
    bool ok = string_list_add(&inputs, target->source->weights_path) &&
              string_list_add(&outputs, target->index_path);
    for (size_t i = 0; ok && i < count; i++)
        ok = string_list_add(&inputs, more_inputs[i]);
    for (size_t i = 0; ok && i < target->source->shard_count; i++)
        ok = string_list_add(&inputs, target->source->shards[i]->path);
    for (size_t i = 0; ok && i < target->file_count; i++)
        ok = string_list_add(&outputs, target->files[i].path);
    for (size_t i = 0; ok && i < json_array_size(target->stale); i++)
        ok = string_list_add(&outputs, json_string_value(json_array_get(target->stale, i)));
    ok = ok ? outputs_spare_inputs(outputs.items, outputs.count, inputs.items, inputs.count, why)
            : failed_memory(why);
    string_list_free(&inputs);
    string_list_free(&outputs);
    return ok;
}

static bool spares_namesakes(const companion_list *companions, failure *why) {
    for (size_t i = 0; i < companions->count; i++) {
        const char *path = companions->items[i].to;
        if (!path_has_suffix(path, "/") && access(path, F_OK) == 0)
            return failed(why, "%s would be replaced by the model's; choose another folder, or give --force",
                          path);
    }
    return true;
}

/* Loaders would use these with the new weights. */
static bool leaves_no_parts(const destination *target, failure *why) {
    static const char *parts[] = {"*token*.json", "tokenizer.model", "chat_template.*", "adapter_*",
                                  "generation_config.json"};
    json_t *names = folder_names(*target->folder ? target->folder : ".", why);
    bool ok = names != NULL;
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!globs_match(&(string_list){parts, sizeof parts / sizeof *parts}, name))
            continue;
        char *own = path_beside(target->source->weights_path, name);
        ok = own ? access(own, F_OK) == 0 ||
                       failed(why, "%s%s belongs to another model; choose another folder, or give --force",
                              target->folder, name)
                 : failed_memory(why);
        free(own);
    }
    json_decref(names);
    return ok;
}

/* Weights under the name that loaders look for, without a config of their own, meet the one that is there. */
static bool suits_config(const char *path, bool holds_codes, failure *why) {
    static const char *usual[] = {"model.safetensors*", "diffusion_pytorch_model*"};
    char *config = path_beside(path, MODEL_CONFIG_NAME);
    if (!config)
        return failed_memory(why);
    input_file input = {0};
    model_config parsed = {0};
    failure unreadable;
    const bool readable = input_open(&input, config, &unreadable) &&
                          model_config_parse(&parsed, input.bytes, input.size, false, &unreadable);
    const bool misleads =
        readable && (holds_codes || json_is_object(model_config_field(&parsed, "quantization_config")));
    model_config_free(&parsed);
    input_close(&input);
    free(config);
    return !misleads || !globs_match(&(string_list){usual, sizeof usual / sizeof *usual}, path_name(path)) ||
           failed(why,
                  "%s: the " MODEL_CONFIG_NAME
                  " beside it would make a loader misread these weights; give the "
                  "model's folder as the input and a folder as the output, or choose another name",
                  path);
}

bool destination_suits_folder(const destination *target, bool holds_codes, failure *why) {
    const char *path = target->index_path ? target->index_path : target->files->path;
    if (!path)
        return true;
    return (access(path, F_OK) == 0 || spares_namesakes(&target->companions, why)) &&
           (companions_hold_config(&target->companions) ? leaves_no_parts(target, why)
                                                        : suits_config(path, holds_codes, why));
}
