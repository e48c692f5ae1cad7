#include "formats/tensors/checkpoint.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "formats/tensors/gguf.h"
#include "formats/tensors/model_folder.h"
#include "support/globs.h"
#include "support/json.h"
#include "support/paths.h"

/* A tensor file's first byte may be '{' too, as part of a length. That length has zeros for its upper half,
 * and no encoding of JSON has four zeros there. */
static bool looks_like_json(const input_file *input) {
    static const char padding[] = " \t\r\n\xEF\xBB\xBF\xFE\xFF"; /* its terminator covers UTF-16 and UTF-32 */
    size_t at = 0;
    while (at < input->size && at < 4096 && memchr(padding, input->bytes[at], sizeof padding))
        at++;
    return at < input->size && input->bytes[at] == '{' &&
           (input->size < 8 || memcmp(input->bytes + 4, "\0\0\0", 4) != 0);
}

static bool stays_in_folder(const char *name) {
    return name[0] != '\0' && name[0] != '/' && strncmp(name, "../", 3) != 0 && !strstr(name, "/../");
}

static bool collect_shard_names(json_t *weight_map, json_t *names, failure *why) {
    if (!json_is_object(weight_map))
        return failed(why, "JSON, but not the index of a sharded checkpoint: it has no \"" INDEX_WEIGHT_MAP
                           "\" object");
    const char *tensor;
    json_t *shard;
    json_object_foreach(weight_map, tensor, shard) {
        if (!json_is_string(shard) || !stays_in_folder(json_string_value(shard)))
            return failed(why, "tensor '%s': its shard must be a file in the index's folder", tensor);
        if (json_object_set_new(names, json_string_value(shard), json_null()) != 0)
            return failed_memory(why);
    }
    return true;
}

json_t *index_shard_names(const json_t *index, failure *why) {
    json_t *names = json_object();
    if (collect_shard_names(json_object_get(index, INDEX_WEIGHT_MAP), names, why))
        return names;
    json_decref(names);
    return NULL;
}

static bool open_shard(checkpoint *model, const char *name, failure *why) {
    char *path = path_beside(model->weights_path, name);
    if (!path)
        return failed_memory(why);
    tensor_file *shard = tensor_file_open(path, NULL, why);
    free(path);
    if (!shard)
        return false;
    const size_t number = model->shard_count++;
    model->shards[number] = shard;
    model->tensor_count += shard->count;
    for (const tensor_entry *entry = shard->entries; entry < shard->entries + shard->count; entry++) {
        const json_t *home = json_object_get(model->homes, entry->name);
        if (home)
            return failed(why, "tensor '%s' is in both %s and %s", entry->name,
                          model->shards[json_integer_value(home)]->path, shard->path);
        if (json_object_set_new(model->homes, entry->name, json_integer((json_int_t)number)) != 0)
            return failed_memory(why);
    }
    return true;
}

static int compare_strings(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool open_in_name_order(checkpoint *model, json_t *names, failure *why) {
    const char **sorted = calloc(json_object_size(names) + 1, sizeof *sorted);
    model->shards = calloc(json_object_size(names) + 1, sizeof(tensor_file *));
    model->homes = json_object();
    if (!sorted || !model->shards) {
        free(sorted);
        return failed_memory(why);
    }
    size_t count = 0;
    for (void *at = json_object_iter(names); at; at = json_object_iter_next(names, at))
        sorted[count++] = json_object_iter_key(at);
    qsort(sorted, count, sizeof *sorted, compare_strings);
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++)
        ok = open_shard(model, sorted[i], why);
    free(sorted);
    return ok;
}

static bool check_listed_tensors(const checkpoint *model, failure *why) {
    const char *name;
    json_t *shard;
    json_object_foreach(json_object_get(model->index, INDEX_WEIGHT_MAP), name, shard) {
        if (!json_object_get(model->homes, name))
            return failed(why, "tensor '%s' is listed, but %s does not hold it", name,
                          json_string_value(shard));
    }
    return true;
}

static bool open_shards(checkpoint *model, const input_file *input, failure *why) {
    if (input->size > TENSOR_HEADER_LIMIT)
        return failed(why, "the index is over the limit of %d MB", TENSOR_HEADER_LIMIT / 1000000);
    model->index = json_parse(input->bytes, input->size, why);
    model->shard_names = model->index ? index_shard_names(model->index, why) : NULL;
    return model->shard_names && open_in_name_order(model, model->shard_names, why) &&
           check_listed_tensors(model, why);
}

static bool open_split_shard(checkpoint *model, size_t number, size_t count, failure *why) {
    const char *given = path_name(model->weights_path);
    char *name;
    if (asprintf(&name, "%.*s-%05zu-of-%05zu.gguf", (int)(strlen(given) - strlen("-00001-of-00002.gguf")),
                 given, number + 1, count) < 0)
        return failed_memory(why);
    const bool opened = open_shard(model, name, why);
    free(name);
    if (!opened)
        return false;
    const tensor_file *shard = model->shards[number];
    return (shard->container == &gguf_container &&
            gguf_get_count(shard->metadata, GGUF_SPLIT_NUMBER, count) == number &&
            gguf_get_count(shard->metadata, GGUF_SPLIT_COUNT, 0) == count) ||
           failed(why, "%s: it is not shard %zu of %zu", shard->path, number + 1, count);
}

/* Any shard of a split GGUF model stands for all of them. Its name gives the others'. */
static bool open_split(checkpoint *model, uint64_t count, uint64_t tensors, failure *why) {
    if (count > UINT16_MAX || !glob_matches("*-????[0-9]-of-?????.gguf", path_name(model->weights_path)))
        return failed(why,
                      "%s: it is one shard of a split model, but is not named like NAME-00001-of-00002.gguf",
                      model->weights_path);
    model->shards = calloc(count, sizeof(tensor_file *));
    model->homes = json_object();
    if (!model->shards)
        return failed_memory(why);
    for (size_t number = 0; number < count; number++)
        if (!open_split_shard(model, number, count, why))
            return false;
    return model->tensor_count == tensors ||
           failed(why, "%s: inconsistent: its shards hold %zu tensors, which is not its " GGUF_SPLIT_TENSORS,
                  model->weights_path, model->tensor_count);
}

static bool open_single(checkpoint *model, input_file *input, failure *why) {
    tensor_file *file = tensor_file_adopt(input, model->weights_path, NULL, why);
    if (!file)
        return false;
    const json_t *metadata = file->container == &gguf_container ? file->metadata : NULL;
    const uint64_t shards = gguf_get_count(metadata, GGUF_SPLIT_COUNT, 1);
    const uint64_t tensors = gguf_get_count(metadata, GGUF_SPLIT_TENSORS, 0);
    model->shards = shards > 1 ? NULL : malloc(sizeof(tensor_file *));
    if (!model->shards) {
        tensor_file_close(file);
        return shards > 1 ? open_split(model, shards, tensors, why) : failed_memory(why);
    }
    model->shards[model->shard_count++] = file;
    model->tensor_count = file->count;
    return true;
}

static bool open_weights(checkpoint *model, failure *why) {
    const char *path = model->weights_path;
    input_file input;
    if (!input_open(&input, path, why))
        return false;
    /* Text under such a name that is not JSON gets the JSON parser's account of why. */
    const bool meant_as_json =
        path_has_suffix(path, ".json") && !memchr(input.bytes, 0, input.size < 16 ? input.size : 16);
    const bool ok = looks_like_json(&input) || meant_as_json
                        ? open_shards(model, &input, why) || failed_in(why, "%s", path)
                        : open_single(model, &input, why);
    input_close(&input);
    return ok;
}

/* Beside a bare file, a config.json that does not parse may be some other program's. */
static bool read_config(checkpoint *model, failure *why) {
    char *path = path_beside(model->weights_path, MODEL_CONFIG_NAME);
    if (!path)
        return failed_memory(why);
    bool ours = false;
    for (size_t i = 0; i < model->shard_count; i++)
        ours |= has_quantized_records(model->shards[i]);
    input_file input = {0};
    const bool ok =
        access(path, F_OK) != 0 || (input_open(&input, path, why) &&
                                    (model_config_parse(&model->config, input.bytes, input.size, ours, why) ||
                                     failed_in(why, "%s", path)));
    input_close(&input);
    free(path);
    return ok || !(model->is_folder || model->index);
}

bool checkpoint_open(checkpoint *model, const char *path, failure *why) {
    *model = (checkpoint){.path = path, .is_folder = path_is_folder(path)};
    model->weights_path = model->is_folder ? folder_find_weights(path, why) : strdup(path);
    if (!model->weights_path)
        return !model->is_folder && failed_memory(why);
    return open_weights(model, why) && (checkpoint_is_lone_tensor(model) || read_config(model, why));
}

bool checkpoint_is_lone_tensor(const checkpoint *model) {
    return model->tensor_count == 1 && !model->index && !model->is_folder;
}

void checkpoint_close(checkpoint *model) {
    for (size_t i = 0; i < model->shard_count; i++)
        tensor_file_close(model->shards[i]);
    free(model->shards);
    free(model->weights_path);
    model_config_free(&model->config);
    json_decref(model->index);
    json_decref(model->shard_names);
    json_decref(model->homes);
    *model = (checkpoint){0};
}

const tensor_entry *checkpoint_find(const checkpoint *model, const char *name, size_t length,
                                    const char *suffix) {
    if (!model->homes)
        return tensor_file_find_joined(model->shards[0], name, length, suffix);
    json_t *joined = json_pack("s%+", name, length, suffix);
    const json_t *home = json_object_get(model->homes, json_string_value(joined));
    json_decref(joined);
    return home ? tensor_file_find_joined(model->shards[json_integer_value(home)], name, length, suffix)
                : NULL;
}
