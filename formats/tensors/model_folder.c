#include "formats/tensors/model_folder.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "support/globs.h"
#include "support/paths.h"

/* Also ends a loop of links. */
enum { DEEPEST_FOLDER = 8 };

static bool add_name(json_t *list, const char *name, failure *why) {
    return json_array_append_new(list, json_string_nocheck(name)) == 0 || failed_memory(why);
}

json_t *folder_names(const char *folder, failure *why) {
    struct dirent **entries = NULL;
    const int count = scandir(folder, &entries, NULL, alphasort);
    bool ok = count >= 0 || errno == ENOENT || failed_errno(why, "%s: cannot list", folder);
    json_t *names = json_array();
    ok = ok && (names || failed_memory(why));
    for (int i = 0; i < count; i++) {
        ok = ok && (entries[i]->d_name[0] == '.' || add_name(names, entries[i]->d_name, why));
        free(entries[i]);
    }
    free(entries);
    if (ok)
        return names;
    json_decref(names);
    return NULL;
}

bool is_index_name(const char *name) { return glob_matches("*.index.*json", name); }

/* The first pattern that matches anything must match one file. */
static const char *choose_weights(const json_t *names, failure *why) {
    static const char *const patterns[] = {
        "model.safetensors",        "model.safetensors.index.json", "diffusion_pytorch_model.safetensors",
        "*.safetensors.index.json", "*.safetensors.index.*.json",   "*.safetensors",
    };
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++) {
        const char *found = NULL;
        for (size_t at = 0; at < json_array_size(names); at++) {
            const char *name = json_string_value(json_array_get(names, at));
            if (found && glob_matches(patterns[i], name)) {
                failed(why, "it holds both %s and %s; name one of them", found, name);
                return NULL;
            }
            found = glob_matches(patterns[i], name) ? name : found;
        }
        if (found && glob_matches("*-[0-9]*-of-[0-9]*", found)) {
            failed(why, "it holds the shard %s, but no index of the shards", found);
            return NULL;
        }
        if (found)
            return found;
    }
    failed(why, "the folder holds no .safetensors file. Name a GGUF file itself, and convert other formats "
                "first; of a pipeline, name the "
                "folder of one part");
    return NULL;
}

char *folder_find_weights(const char *folder, failure *why) {
    json_t *names = folder_names(folder, why);
    if (!names)
        return NULL;
    const char *name = choose_weights(names, why);
    char *path = name ? path_in_folder(folder, name) : NULL;
    if (!name)
        failed_in(why, "%s", folder);
    else if (!path)
        failed_memory(why);
    json_decref(names);
    return path;
}

/* Anything else may be a part of the model, such as a value head or a speech tokenizer. */
static bool is_copy_of_weights(const char *path) {
    static const char *patterns[] = {
        "model.*safetensors",
        "model.ckpt*",
        "model.pt*",
        "model.bin",
        "*.index.*json",
        "*-of-*.safetensors",
        "pytorch_model*",
        "diffusion_pytorch_model*",
        "tf_model*",
        "flax_model*",
        "rust_model*",
        "consolidated*",
        "*.gguf",
        "*.onnx",
        "*.onnx_data",
        "*.tflite",
        "optimizer.pt",
        "optimizer.bin",
        "checkpoint-[0-9]*",
        "coreml",
        "onnx",
        "openvino",
        "original",
    };
    return !strchr(path, '/') &&
           globs_match(&(string_list){patterns, sizeof patterns / sizeof *patterns}, path);
}

typedef struct folder_walk {
    const char *root, *skipped;
    folder_contents *contents;
} folder_walk;

static bool sort_folder(const folder_walk *walk, const char *prefix, int depth_left, failure *why);

static bool sort_file(const folder_walk *walk, const char *prefix, const char *name, int depth_left,
                      failure *why) {
    char *relative;
    if (asprintf(&relative, "%s%s/", prefix, name) < 0)
        return failed_memory(why);
    char *slash = strrchr(relative, '/');
    *slash = '\0';
    if (is_copy_of_weights(relative)) {
        const bool listed = add_name(walk->contents->weights, relative, why);
        free(relative);
        return listed;
    }
    char *path = path_in_folder(walk->root, relative);
    struct stat status = {0};
    bool ok =
        path ? stat(path, &status) == 0 || failed_errno(why, "%s: cannot open", path) : failed_memory(why);
    if (ok && S_ISREG(status.st_mode)) {
        ok = add_name(walk->contents->companions, relative, why);
    } else if (ok && S_ISDIR(status.st_mode) && depth_left >= 0 && !paths_are_one_file(path, walk->skipped)) {
        *slash = '/';
        ok = (depth_left > 0 || failed(why, "%s: folders are nested over %d deep", path, DEEPEST_FOLDER)) &&
             add_name(walk->contents->companions, relative, why) &&
             sort_folder(walk, relative, depth_left - 1, why);
    }
    free(path);
    free(relative);
    return ok;
}

static bool sort_folder(const folder_walk *walk, const char *prefix, int depth_left, failure *why) {
    char *path = path_in_folder(walk->root, prefix);
    if (!path)
        return failed_memory(why);
    json_t *names = folder_names(path, why);
    bool ok = names != NULL;
    for (size_t i = 0; ok && i < json_array_size(names); i++)
        ok = sort_file(walk, prefix, json_string_value(json_array_get(names, i)), depth_left, why);
    json_decref(names);
    free(path);
    return ok;
}

bool folder_sort_files(const char *folder, bool deep, const char *skipped, folder_contents *contents,
                       failure *why) {
    *contents = (folder_contents){json_array(), json_array()};
    return sort_folder(&(folder_walk){folder, skipped, contents}, "", deep ? DEEPEST_FOLDER : -1, why);
}
