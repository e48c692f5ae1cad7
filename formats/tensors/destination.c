#include "formats/tensors/destination.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "support/json.h"
#include "support/paths.h"
#include "support/text.h"

#define SAFETENSORS_SUFFIX ".safetensors"

static bool allocate_files(destination *target, size_t count, failure *why) {
    target->files = calloc(count + 1, sizeof *target->files);
    target->outputs = calloc(count + 1, sizeof(output_file *));
    if (!target->files || !target->outputs)
        return failed_memory(why);
    target->file_count = count;
    for (size_t i = 0; i < count; i++) {
        target->files[i].metadata = json_object();
        if (!target->files[i].metadata)
            return failed_memory(why);
    }
    for (size_t i = 0; i < target->source->shard_count; i++) {
        json_t *metadata = target->source->shards[i]->metadata;
        if (metadata && json_object_update_missing(destination_of_shard(target, i)->metadata, metadata) != 0)
            return failed_memory(why);
    }
    return true;
}

static char *index_path_for(const checkpoint *source, const char *path) {
    if (path_has_suffix(path, ".json") && !path_is_folder(path))
        return strdup(path);
    const char *name = path_has_suffix(source->path, INDEX_SUFFIX) ? path_name(source->path)
                                                                   : "model" SAFETENSORS_SUFFIX INDEX_SUFFIX;
    char *joined;
    return asprintf(&joined, "%s%s%s", path, path_has_suffix(path, "/") ? "" : "/", name) < 0 ? NULL : joined;
}

static size_t stem_length(const char *index_path) {
    static const char *const suffixes[] = {SAFETENSORS_SUFFIX INDEX_SUFFIX, INDEX_SUFFIX, ".json"};
    for (size_t i = 0; i < sizeof suffixes / sizeof *suffixes; i++)
        if (path_has_suffix(index_path, suffixes[i]))
            return strlen(index_path) - strlen(suffixes[i]);
    return strlen(index_path);
}

static bool replaces_input(const destination *target, const char *path) {
    for (size_t i = 0; i < target->source->shard_count; i++)
        if (paths_are_one_file(path, target->source->shards[i]->path))
            return true;
    return false;
}

/* The user named the index, not the shards: those may replace the input's only along with its index. */
static bool spares_input(const destination *target, const char *shard_path, failure *why) {
    return paths_are_one_file(target->index_path, target->source->path) ||
           !replaces_input(target, shard_path) ||
           failed(why, "%s: its shard %s would replace one of the input's; choose another name",
                  target->index_path, shard_path);
}

static bool plan_shards(destination *target, const char *path, failure *why) {
    target->index_path = index_path_for(target->source, path);
    if (!target->index_path)
        return failed_memory(why);
    const char *name = path_name(target->index_path);
    if (!utf8_is_valid(name, strlen(name)))
        return failed(why, "%s: the name of an index must be UTF-8", target->index_path);
    if (!allocate_files(target, target->source->shard_count, why))
        return false;
    for (size_t i = 0; i < target->file_count; i++) {
        char *shard_path;
        if (asprintf(&shard_path, "%.*s-%05zu-of-%05zu" SAFETENSORS_SUFFIX,
                     (int)stem_length(target->index_path), target->index_path, i + 1, target->file_count) < 0)
            return failed_memory(why);
        target->files[i].path = shard_path;
        if (!spares_input(target, shard_path, why))
            return false;
    }
    return true;
}

bool destination_plan(destination *target, const checkpoint *source, const char *path, failure *why) {
    *target = (destination){.source = source, .is_npy = path && path_has_suffix(path, ".npy")};
    if (!path)
        return allocate_files(target, 1, why);
    if (path_has_suffix(path, ".npz") || path_has_suffix(path, ".gguf"))
        return failed(why, "%s: the output must be a .safetensors or .npy file", path);
    if (source->index && !target->is_npy && !path_has_suffix(path, SAFETENSORS_SUFFIX))
        return plan_shards(target, path, why);
    if (path_has_suffix(path, ".json"))
        return failed(why, "%s: an index is written only for a sharded input; name a .safetensors file",
                      path);
    if (!allocate_files(target, 1, why))
        return false;
    target->files->path = strdup(path);
    return target->files->path || failed_memory(why);
}

destination_file *destination_of_shard(const destination *target, size_t shard) {
    return &target->files[target->index_path ? shard : 0];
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

static bool begin_index(destination *target, failure *why) {
    char *folder = path_beside(target->index_path, "");
    if (folder && mkdir(folder, 0777) == 0)
        target->made_folder = folder;
    else
        free(folder); /* it exists, or opening the index says what is wrong */
    output_file *output = target->outputs[target->file_count] = output_open(target->index_path, why);
    return output && write_index(target, output, why);
}

static bool begin_file(destination *target, size_t number, failure *why) {
    const destination_file *file = &target->files[number];
    output_file *output = target->outputs[number] = output_open(file->path, why);
    if (!output)
        return false;
    if (!replaces_input(target, file->path))
        output_skip_sync(output);
    assert(!target->is_npy || file->slot_count == 1);
    if (target->is_npy)
        return npy_write_header(output, file->slots[0], why);
    return safetensors_write_header(output, file->slots, file->slot_count,
                                    json_object_size(file->metadata) ? file->metadata : NULL, why);
}

bool destination_begin(destination *target, failure *why) {
    bool ok = !target->index_path || begin_index(target, why);
    for (size_t i = 0; ok && i < target->file_count; i++)
        ok = begin_file(target, i, why);
    return ok;
}

bool destination_commit(destination *target, failure *why) {
    const bool ok =
        output_commit_all(target->outputs, target->file_count + (target->index_path != NULL), why);
    free(target->outputs);
    target->outputs = NULL;
    return ok;
}

void destination_close(destination *target) {
    for (size_t i = 0; target->outputs && i <= target->file_count; i++)
        output_discard(target->outputs[i]);
    if (target->made_folder)
        rmdir(target->made_folder); /* fails, as it should, after a commit */
    for (size_t i = 0; i < target->file_count; i++) {
        free(target->files[i].path);
        free(target->files[i].slots);
        json_decref(target->files[i].metadata);
    }
    free(target->files);
    free(target->outputs);
    free(target->index_path);
    free(target->made_folder);
    *target = (destination){0};
}
