#include "formats/tensors/reader.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/parsers.h"
#include "support/paths.h"
#include "support/text.h"

bool allocate_entries(tensor_file *file, size_t count, failure *why) {
    file->entries = calloc(count + 1, sizeof *file->entries);
    file->count = file->entries ? count : 0;
    return file->entries || failed_memory(why);
}

bool measure_entry(tensor_entry *entry, failure *why) {
    const size_t bits = entry->element->bits;
    entry->count = shape_count(&entry->shape);
    entry->size = entry->count / 8 * bits + entry->count % 8 * bits / 8;
    return entry->count % 8 * bits % 8 == 0 || failed(why, "its elements do not fill whole bytes");
}

static char *stem_of(const char *path) {
    char *stem = utf8_repaired(path_name(path));
    char *dot = stem ? strrchr(stem, '.') : NULL;
    if (dot && dot != stem)
        *dot = '\0';
    return stem;
}

static bool parse_lone_array(tensor_file *file, const char *name, failure *why) {
    if (!allocate_entries(file, 1, why))
        return false;
    file->entries->name = name ? utf8_repaired(name) : stem_of(file->path);
    if (!file->entries->name)
        return failed_memory(why);
    return npy_parse(file->input.bytes, file->input.size, file->entries, why);
}

static bool starts_with(const input_file *input, const char *magic) {
    return input->size >= strlen(magic) && memcmp(input->bytes, magic, strlen(magic)) == 0;
}

/* The format has no magic number: a 64-bit length comes first, then a JSON object. */
static bool looks_like_safetensors(const input_file *input) {
    size_t text = 0;
    while (text < input->size && text < 8 && (isprint(input->bytes[text]) || isspace(input->bytes[text])))
        text++;
    if (input->size <= 8 || text == 8)
        return false;
    const uint8_t first = input->bytes[8];
    const bool spaced = first == ' ' || first == '\n' || first == '\r' || first == '\t';
    return first == '{' || (spaced && read_little_endian(input->bytes, 8) <= input->size);
}

static bool parse(tensor_file *file, const char *npy_name, failure *why) {
    const input_file *input = &file->input;
    if (starts_with(input, NPY_MAGIC))
        return parse_lone_array(file, npy_name, why);
    const bool zipped = starts_with(input, "PK\3\4") || starts_with(input, "PK\5\6");
    if (zipped && !(looks_like_safetensors(input) && read_little_endian(input->bytes, 8) <= input->size))
        return npz_parse(file, why);
    if (looks_like_safetensors(input))
        return safetensors_parse(file, why);
    if (input->size == 0)
        return failed(why, "the file is empty");
    if (starts_with(input, "version https://git-lfs"))
        return failed(why, "this is a Git LFS pointer, not the data; fetch that with 'git lfs pull'");
    return failed(why, "%s an .npy, .npz or .safetensors file", input->size <= 8 ? "too short for" : "not");
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const tensor_entry *const *)a)->name, (*(const tensor_entry *const *)b)->name);
}

static bool index_names(tensor_file *file, failure *why) {
    file->by_name = calloc(file->count + 1, sizeof(const tensor_entry *));
    if (!file->by_name)
        return failed_memory(why);
    for (size_t i = 0; i < file->count; i++)
        file->by_name[i] = &file->entries[i];
    qsort(file->by_name, file->count, sizeof(const tensor_entry *), compare_names);
    for (size_t i = 1; i < file->count; i++)
        if (compare_names(&file->by_name[i - 1], &file->by_name[i]) == 0)
            return failed(why, "two tensors are named '%s'", file->by_name[i]->name);
    return true;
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
    npz_close(file);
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

typedef struct joined_name {
    const char *name, *suffix;
    size_t length;
} joined_name;

static int compare_joined(const void *key, const void *item) {
    const joined_name *wanted = key;
    const char *name = (*(const tensor_entry *const *)item)->name;
    const int order = strncmp(wanted->name, name, wanted->length);
    return order ? order : strcmp(wanted->suffix, name + wanted->length);
}

const tensor_entry *tensor_file_find_joined(const tensor_file *file, const char *name, size_t length,
                                            const char *suffix) {
    const joined_name wanted = {name, suffix, length};
    const tensor_entry **found =
        bsearch(&wanted, file->by_name, file->count, sizeof(const tensor_entry *), compare_joined);
    return found ? *found : NULL;
}

const tensor_entry *tensor_file_find(const tensor_file *file, const char *name) {
    return tensor_file_find_joined(file, name, strlen(name), "");
}

bool failed_in_tensor(failure *why, const tensor_file *file, const tensor_entry *entry) {
    failed_in(why, "tensor '%s'", entry->name);
    return failed_in(why, "%s", file->path);
}
