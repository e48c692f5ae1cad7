#include "formats/tensors/tensor_file.h"

#include <stdlib.h>
#include <string.h>

bool allocate_entries(tensor_file *file, size_t count, failure *why) {
    file->entries = calloc(count + 1, sizeof *file->entries);
    file->count = file->entries ? count : 0;
    return file->entries || failed_memory(why);
}

bool measure_entry(tensor_entry *entry, failure *why) {
    entry->count = shape_count(&entry->shape);
    entry->size = element_size(entry->element, entry->count);
    return entry->count % 8 * entry->element->bits % 8 == 0 ||
           failed(why, "its elements do not fill whole bytes");
}

static int compare_names(const void *a, const void *b) {
    return strcmp((*(const tensor_entry *const *)a)->name, (*(const tensor_entry *const *)b)->name);
}

bool index_names(tensor_file *file, failure *why) {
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
