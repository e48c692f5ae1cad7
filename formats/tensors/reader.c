#include "formats/tensors/reader.h"

#include <stdlib.h>
#include <string.h>

#include "formats/tensors/containers.h"
#include "support/paths.h"
#include "support/text.h"

static char *stem_of(const char *path) {
    char *stem = utf8_repaired(path_name(path));
    char *dot = stem ? strrchr(stem, '.') : NULL;
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

static bool parse(tensor_file *file, const char *npy_name, failure *why) {
    file->container = container_of_content(&file->input, why);
    if (!file->container || !file->container->parse(file, why))
        return false;
    if (!file->container->is_bare)
        return true;
    file->entries->name = npy_name ? utf8_repaired(npy_name) : stem_of(file->path);
    return file->entries->name || failed_memory(why);
}

static tensor_file *open_input(input_file *input, bool borrowed, const char *path, const char *npy_name,
                               failure *why) {
    tensor_file *file = malloc(sizeof *file);
    if (!file) {
        if (!borrowed)
            input_close(input);
        failed_memory(why);
        return NULL;
    }
    *file = (tensor_file){.path = strdup(path), .input = *input, .borrowed = borrowed};
    *input = (input_file){0};
    if (file->path ? parse(file, npy_name, why) && index_names(file, why) : failed_memory(why)) {
        input_release(&file->input, file->input.bytes, file->input.size);
        return file;
    }
    failed_in(why, "%s", path);
    tensor_file_close(file);
    return NULL;
}

tensor_file *tensor_file_adopt(input_file *input, const char *path, const char *npy_name, failure *why) {
    return open_input(input, false, path, npy_name, why);
}

tensor_file *tensor_file_open(const char *path, const char *npy_name, failure *why) {
    input_file input;
    return input_open(&input, path, why) ? tensor_file_adopt(&input, path, npy_name, why) : NULL;
}

tensor_file *tensor_file_parse(const void *bytes, size_t size, const char *path, const char *npy_name,
                               failure *why) {
    return open_input(&(input_file){.bytes = bytes, .size = size}, true, path, npy_name, why);
}

void tensor_file_close(tensor_file *file) {
    if (!file)
        return;
    if (file->container && file->container->close)
        file->container->close(file);
    if (!file->borrowed)
        input_close(&file->input);
    for (size_t i = 0; i < file->count; i++)
        free(file->entries[i].name);
    json_decref(file->metadata);
    free(file->by_name);
    free(file->entries);
    free(file->path);
    free(file);
}
