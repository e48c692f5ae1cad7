#include "formats/tensors/destination.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "formats/tensors/containers.h"
#include "formats/tensors/gguf.h"
#include "formats/tensors/model_folder.h"
#include "support/globs.h"
#include "support/json.h"
#include "support/paths.h"
#include "support/text.h"

static bool allocate_files(destination *target, size_t count, failure *why) {
    target->files = calloc(count + 1, sizeof *target->files);
    if (!target->files)
        return failed_memory(why);
    target->file_count = count;
    for (size_t i = 0; i < count; i++) {
        target->files[i].metadata = json_object();
        if (!target->files[i].metadata)
            return failed_memory(why);
    }
    return true;
}

/* What the names of an index's shards start with: "a.fp16" for a.safetensors.index.fp16.json. */
static char *shard_stem(const char *name) {
    const char *end = strrchr(name, '.') ? strrchr(name, '.') : name + strlen(name);
    const char *cut = strstr(name, SAFETENSORS_SUFFIX ".index.");
    const char *index = strstr(cut ? cut : name, ".index.");
    const char *variant = index ? index + strlen(".index") : end;
    cut = cut ? cut : index ? index : end;
    char *stem;
    return asprintf(&stem, "%.*s%.*s", (int)(cut - name), name, (int)(end - variant), variant) < 0 ? NULL
                                                                                                   : stem;
}

static bool plan_shards(destination *target, const char *stem, failure *why) {
    if (target->index_path && !utf8_is_valid(stem, strlen(stem)))
        return failed(why, "%s: the name of an index must be UTF-8", target->index_path);
    if (!allocate_files(target, target->source->shard_count, why))
        return false;
    for (size_t i = 0; i < target->file_count; i++) {
        char *path;
        if (asprintf(&path, "%s%s-%05zu-of-%05zu%s", target->folder, stem, i + 1, target->file_count,
                     target->container->suffix) < 0)
            return failed_memory(why);
        target->files[i].path = path;
    }
    return true;
}

static bool plan_one_file(destination *target, const char *path, failure *why) {
    if (!allocate_files(target, 1, why))
        return false;
    target->files->path = strdup(path);
    return target->files->path || failed_memory(why);
}

/* Whether a file has a name that the same model's weights could have, but that this output does not use. */
static bool is_stale(const destination *target, const char *stem, const char *name) {
    const char *rest = strncmp(name, stem, strlen(stem)) == 0 ? name + strlen(stem) : "";
    if (strcmp(rest, SAFETENSORS_SUFFIX) == 0)
        return target->index_path != NULL;
    if (strcmp(rest, SAFETENSORS_SUFFIX ".index.json") == 0)
        return !target->index_path;
    return glob_matches("-[0-9]*-of-[0-9]*[0-9]" SAFETENSORS_SUFFIX, rest) &&
           (!target->index_path || strtoull(strstr(rest, "-of-") + 4, NULL, 10) != target->file_count);
}

/* A loader could take old weights for the new. The shards of an index that is replaced go with it. */
static bool find_stale_weights(destination *target, const char *stem, failure *why) {
    failure ignored;
    json_t *old_index = target->index_path ? json_read_file(target->index_path, &ignored) : NULL;
    json_t *old_shards = index_shard_names(old_index, &ignored);
    json_t *names = folder_names(*target->folder ? target->folder : ".", why);
    target->stale = json_array();
    bool ok = names != NULL;
    for (size_t i = 0; ok && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!is_stale(target, stem, name))
            continue;
        if (!json_object_get(old_shards, name))
            ok =
                failed(why, "%s%s would be mistaken for the new weights; remove it, or choose another output",
                       target->folder, name);
        char *path = ok ? path_beside(target->index_path, name) : NULL;
        ok = ok &&
             (json_array_append_new(target->stale, json_string_nocheck(path)) == 0 || failed_memory(why));
        free(path);
    }
    json_decref(names);
    json_decref(old_shards);
    json_decref(old_index);
    return ok;
}

/* The path is that of the index or the only file. Under the source's own name, it starts a model folder.
 */
static bool plan_model(destination *target, const char *path, bool whole_folder, failure *why) {
    if (!target->source->index && !plan_one_file(target, path, why))
        return false;
    target->index_path = target->source->index ? strdup(path) : NULL;
    if (target->source->index && !target->index_path)
        return failed_memory(why);
    target->folder = path_beside(path, "");
    char *stem = target->folder ? shard_stem(path_name(path)) : NULL;
    if (!stem)
        return failed_memory(why);
    whole_folder |= strcmp(path_name(path), path_name(target->source->weights_path)) == 0;
    const bool ok =
        (!target->index_path || plan_shards(target, stem, why)) && find_stale_weights(target, stem, why) &&
        (!whole_folder ||
         companions_list(&target->companions, target->source, *target->folder ? target->folder : ".", why));
    free(stem);
    return ok;
}

static bool promises_another_format(const char *path) {
    static const char *const suffixes[] = {
        ".bin",   ".ckpt",    ".csv", ".engine",  ".ggml",   ".gz",  ".h5",  ".hdf5",
        ".keras", ".mlmodel", ".mnn", ".msgpack", ".onnx",   ".ort", ".pb",  ".pkl",
        ".pt",    ".pte",     ".pth", ".tar",     ".tflite", ".txt", ".zip",
    };
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (path_has_suffix(path, suffixes[i]))
            return true;
    return strcmp(path, "-") == 0;
}

static bool plan_split(destination *target, const char *path, failure *why) {
    const char *name = path_name(path);
    char *stem = strndup(name, strlen(name) - (container_of_path(name) ? strlen(gguf_container.suffix) : 0));
    target->folder = path_beside(path, "");
    const bool ok = stem && target->folder ? plan_shards(target, stem, why) : failed_memory(why);
    free(stem);
    return ok;
}

bool destination_plan(destination *target, const checkpoint *source, const char *path, bool keep_split,
                      failure *why) {
    const container *named = path ? container_of_path(path) : NULL;
    const bool from_gguf = source->shards[0]->container == &gguf_container;
    const container *usual = from_gguf ? &gguf_container : container_of_path(SAFETENSORS_SUFFIX);
    *target = (destination){.source = source, .container = named ? named : usual};
    if (!path)
        return allocate_files(target, 1, why);
    if (!target->container->write_header || promises_another_format(path))
        return failed(why,
                      "%s: the output must be a .safetensors or .npy file, a .gguf file or a model's folder",
                      path);
    if (target->container == &gguf_container && !from_gguf)
        return failed(
            why, "%s: a GGUF file needs a GGUF input, which llama.cpp's convert_hf_to_gguf.py makes", path);
    if (keep_split && target->container == &gguf_container)
        return plan_split(target, path, why);
    if (path_has_suffix(path, ".json") && !path_is_folder(path))
        return source->index ? plan_model(target, path, false, why)
                             : failed(why,
                                      "%s: an index is written only for a sharded input; name a "
                                      ".safetensors file",
                                      path);
    struct stat status;
    const bool is_file = named || (stat(path, &status) == 0 && !S_ISDIR(status.st_mode));
    if (!is_file && !source->index && !source->is_folder &&
        (path_has_suffix(path, "/") || path_is_folder(path)))
        return failed(
            why, "%s: cannot write a folder from a single file; name the model's folder as the input", path);
    if (is_file || !(source->index || source->is_folder))
        return plan_one_file(target, path, why);
    const char *name = path_name(source->weights_path);
    if (source->index && !is_index_name(name))
        name = "model" SAFETENSORS_SUFFIX ".index.json";
    char *weights = path_in_folder(path, name);
    const bool ok = weights ? plan_model(target, weights, true, why) : failed_memory(why);
    free(weights);
    return ok;
}

destination_file *destination_of_shard(const destination *target, size_t shard) {
    return &target->files[target->file_count > 1 ? shard : 0];
}

bool destination_add(destination_file *file, tensor_slot *slot, failure *why) {
    const size_t count = file->slot_count;
    if ((count & (count - 1)) == 0) { /* the capacity is a power of two */
        tensor_slot **slots = realloc(file->slots, (count ? 2 * count : 1) * sizeof(tensor_slot *));
        if (!slots)
            return failed_memory(why);
        file->slots = slots;
    }
    file->slots[file->slot_count++] = slot;
    return true;
}

static bool list_tensors(const destination_file *file, json_t *weight_map, json_int_t *total_size) {
    bool ok = true;
    for (size_t i = 0; ok && i < file->slot_count; i++) {
        json_t *name = json_pack("s+", file->slots[i]->name, file->slots[i]->suffix);
        ok =
            json_object_set_new(weight_map, json_string_value(name), json_string(path_name(file->path))) == 0;
        json_decref(name);
        *total_size += (json_int_t)slot_size(file->slots[i]);
    }
    return ok;
}

/* The input's index, with a new size and map. */
static bool write_index(const destination *target, output_file *output, failure *why) {
    json_t *index = json_copy(target->source->index);
    json_t *old_metadata = json_object_get(index, "metadata");
    json_t *metadata = json_is_object(old_metadata) ? json_copy(old_metadata) : json_object();
    json_t *weight_map = json_object();
    json_int_t total_size = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < target->file_count; i++)
        ok = list_tensors(&target->files[i], weight_map, &total_size);
    ok = ok && json_object_set_new(metadata, "total_size", json_integer(total_size)) == 0 &&
         json_object_set(index, "metadata", metadata) == 0 &&
         json_object_set(index, INDEX_WEIGHT_MAP, weight_map) == 0;
    ok = json_write(output, ok ? index : NULL, why);
    json_decref(weight_map);
    json_decref(metadata);
    json_decref(index);
    return ok;
}

static output_file *open_next(destination *target, const char *path, failure *why) {
    output_file *output = target->outputs[target->output_count] = output_open(path, why);
    target->output_count += output != NULL;
    return output;
}

static bool begin_file(destination *target, const destination_file *file, failure *why) {
    for (size_t i = 0; i < file->slot_count; i++)
        if (!target->container->holds(file->slots[i]->element))
            return failed(why, "%s: such a file cannot hold %s; write .safetensors instead", file->path,
                          file->slots[i]->element->name);
    output_file *output = open_next(target, file->path, why);
    return output &&
           target->container->write_header(output, file->slots, file->slot_count, file->metadata, why);
}

/* Each container has its own kind of metadata. */
static bool take_metadata(destination *target, failure *why) {
    for (size_t i = 0; i < target->source->shard_count; i++) {
        json_t *metadata = target->source->shards[i]->metadata;
        if (metadata && target->source->shards[i]->container == target->container &&
            json_object_update_missing(destination_of_shard(target, i)->metadata, metadata) != 0)
            return failed_memory(why);
    }
    return true;
}

bool destination_begin(destination *target, const json_t *quantization, failure *why) {
    target->outputs = calloc(target->companions.count + target->file_count + 1, sizeof(output_file *));
    if (!target->outputs)
        return failed_memory(why);
    /* If this fails, the folder exists, or opening a file in it says what is wrong. */
    target->made_folder = target->folder && mkdir(target->folder, 0777) == 0;
    bool ok = take_metadata(target, why);
    for (size_t i = 0; ok && i < target->companions.count; i++) {
        output_file **output = &target->outputs[target->output_count];
        ok = companion_begin(&target->companions.items[i], target->source, quantization, output, why);
        target->output_count += *output != NULL;
    }
    for (size_t i = 0; ok && i < target->file_count; i++)
        ok = begin_file(target, &target->files[i], why);
    if (!ok || !target->index_path)
        return ok;
    output_file *index = open_next(target, target->index_path, why);
    return index && write_index(target, index, why);
}

bool destination_commit(destination *target, failure *why) {
    bool ok = output_commit_all(target->outputs, target->output_count, why);
    target->output_count = 0;
    for (size_t i = 0; ok && i < json_array_size(target->stale); i++) {
        const char *path = json_string_value(json_array_get(target->stale, i));
        ok = unlink(path) == 0 || failed_errno(why, "%s: cannot remove this older shard", path);
    }
    return ok;
}

void destination_close(destination *target) {
    for (size_t i = 0; i < target->output_count; i++)
        output_discard(target->outputs[i]);
    companions_free(&target->companions);
    if (target->made_folder)
        rmdir(target->folder); /* fails, as it should, after a commit */
    for (size_t i = 0; i < target->file_count; i++) {
        free(target->files[i].path);
        free(target->files[i].slots);
        json_decref(target->files[i].metadata);
    }
    json_decref(target->stale);
    free(target->files);
    free(target->outputs);
    free(target->index_path);
    free(target->folder);
    *target = (destination){0};
}
