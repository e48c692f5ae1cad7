#include "formats/tensors/companions.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/tensors/model_folder.h"
#include "support/paths.h"

static bool is_converted(const checkpoint *source, const char *name) {
    return strcmp(name, path_name(source->weights_path)) == 0 || json_object_get(source->shard_names, name);
}

static bool add_paths(companion_list *list, const checkpoint *source, const json_t *names, const char *from,
                      const char *to, failure *why) {
    list->items = calloc(json_array_size(names) + 1, sizeof *list->items);
    bool ok = list->items != NULL;
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (is_converted(source, name))
            continue;
        companion *item = &list->items[list->count++];
        *item = (companion){path_in_folder(from, name), path_in_folder(to, name),
                            .is_config = strcmp(name, MODEL_CONFIG_NAME) == 0};
        ok = item->from && item->to;
    }
    return ok || failed_memory(why);
}

static bool list_left_out(companion_list *list, const json_t *weights, const checkpoint *source,
                          failure *why) {
    list->left_out = json_array();
    for (size_t i = 0; i < json_array_size(weights); i++) {
        const char *name = json_string_value(json_array_get(weights, i));
        if (!is_converted(source, name) && json_array_append(list->left_out, json_array_get(weights, i)) != 0)
            return failed_memory(why);
    }
    return true;
}

bool companions_list(companion_list *list, const checkpoint *source, const char *folder, failure *why) {
    *list = (companion_list){0};
    if (!source->is_folder && !source->config.fields)
        return true;
    char *from = source->is_folder ? strdup(source->path) : path_beside(source->weights_path, ".");
    if (!from)
        return failed_memory(why);
    folder_contents contents;
    const bool ok = folder_sort_files(from, source->is_folder, folder, &contents, why) &&
                    add_paths(list, source, contents.companions, from, folder, why) &&
                    list_left_out(list, contents.weights, source, why);
    json_decref(contents.companions);
    json_decref(contents.weights);
    free(from);
    return ok;
}

bool companions_hold_config(const companion_list *list) {
    for (size_t i = 0; i < list->count; i++)
        if (list->items[i].is_config)
            return true;
    return false;
}

static bool copy_file(const char *path, output_file *output, failure *why) {
    input_file input;
    const bool ok = input_open(&input, path, why) && output_write(output, input.bytes, input.size, why);
    input_close(&input);
    return ok;
}

bool companion_begin(companion *item, const checkpoint *source, const json_t *quantization,
                     output_file **output, failure *why) {
    *output = NULL;
    if (path_has_suffix(item->to, "/")) {
        item->made = mkdir(item->to, 0777) == 0; /* or it exists, or opening its files says what is wrong */
        return true;
    }
    *output = output_open(item->to, why);
    return *output &&
           (item->is_config ? model_config_write(&source->config, quantization, *output, why)
                            : copy_file(item->from, *output, why)) &&
           output_finish(*output, why);
}

void companions_free(companion_list *list) {
    while (list->count > 0) {
        const companion *item = &list->items[--list->count];
        if (item->made)
            rmdir(item->to);
        free(item->from);
        free(item->to);
    }
    free(list->items);
    json_decref(list->left_out);
    *list = (companion_list){0};
}
