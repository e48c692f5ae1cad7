#include "formats/imatrix.h"

#include <stdlib.h>

#include "base/numbers.h"
#include "formats/tensors/gguf.h"
#include "formats/tensors/reader.h"
#include "support/paths.h"

#define SUMS_SUFFIX ".in_sum2"

enum { MOST_ENTRIES = 1 << 20, LONGEST_NAME = 255 };

static bool allocate(imatrix *matrix, size_t count, failure *why) {
    matrix->entries = calloc(count + 1, sizeof *matrix->entries);
    return matrix->entries || failed_memory(why);
}

static imatrix_entry *add_entry(imatrix *matrix, text_span name, const void *floats, size_t count,
                                failure *why) {
    imatrix_entry *entry = &matrix->entries[matrix->count++];
    *entry = (imatrix_entry){strndup(name.text, name.size), malloc(count * sizeof(float) + 1), count};
    if (!entry->name || !entry->weights) {
        failed_memory(why);
        return NULL;
    }
    memcpy(entry->weights, floats, count * sizeof(float));
    return entry;
}

static bool take_dataset(imatrix *matrix, text_span name, failure *why) {
    matrix->dataset = name.size ? strndup(name.text, name.size) : NULL;
    return matrix->dataset || !name.size || failed_memory(why);
}

/* An expert that no token reached counts every input alike. */
static bool add_sums(imatrix *matrix, const tensor_file *file, const tensor_entry *sums, failure *why) {
    const text_span name = {sums->name, strlen(sums->name) - strlen(SUMS_SUFFIX)};
    const tensor_entry *counts = tensor_file_find_joined(file, name.text, name.size, ".counts");
    const element_type *float32 = element_from_library(QNT_FLOAT32);
    const size_t row = sums->shape.rank ? sums->shape.dims[sums->shape.rank - 1] : 1;
    if (!counts || sums->element != float32 || counts->element != float32 || row == 0 ||
        counts->count != sums->count / row)
        return failed(why, "'%s' needs a count for each of its rows, and both in float32", sums->name);
    imatrix_entry *entry = add_entry(matrix, name, file->input.bytes + sums->offset, sums->count, why);
    for (size_t i = 0; entry && i < entry->count; i++) {
        const float tokens = qnt_load_f32(file->input.bytes + counts->offset, i / row);
        entry->weights[i] = tokens > 0 ? entry->weights[i] / tokens : 1;
    }
    return entry != NULL;
}

static bool parse_gguf(imatrix *matrix, const tensor_file *file, failure *why) {
    if (!json_object_get(file->metadata, "imatrix.chunk_count"))
        return failed(why, "a GGUF file, but not an importance matrix: it has no imatrix.chunk_count");
    matrix->chunks = (uint32_t)gguf_get_count(file->metadata, "imatrix.chunk_count", 0);
    bool ok = allocate(matrix, file->count, why) &&
              take_dataset(matrix, gguf_get_text(file->metadata, "imatrix.datasets"), why);
    for (size_t i = 0; ok && i < file->count; i++)
        ok = !path_has_suffix(file->entries[i].name, SUMS_SUFFIX) ||
             add_sums(matrix, file, &file->entries[i], why);
    return ok;
}

static bool not_legacy(failure *why) { return failed(why, "it is truncated, or not an importance matrix"); }

/* A count; each entry's name, calls and sums; and perhaps the chunks and the dataset. Integers are int32. */
static bool parse_legacy(imatrix *matrix, byte_reader reader, failure *why) {
    const uint64_t count = take_integer(&reader, 4);
    if (count > MOST_ENTRIES || count > reader.left / 12)
        return not_legacy(why);
    if (!allocate(matrix, count, why))
        return false;
    while (matrix->count < count) {
        const text_span name = take_text(&reader, 4);
        const int32_t calls = (int32_t)take_integer(&reader, 4);
        const uint64_t length = take_integer(&reader, 4);
        const uint8_t *sums = take_bytes(&reader, length, sizeof(float));
        if (reader.ran_out || name.size > LONGEST_NAME)
            return not_legacy(why);
        imatrix_entry *entry = add_entry(matrix, name, sums, length, why);
        if (!entry)
            return false;
        for (size_t i = 0; calls > 0 && i < length; i++)
            entry->weights[i] /= (float)calls;
    }
    if (reader.left == 0)
        return true;
    const int32_t chunks = (int32_t)take_integer(&reader, 4);
    matrix->chunks = chunks > 0 ? (uint32_t)chunks : 0;
    const text_span dataset = take_text(&reader, 4);
    return reader.ran_out ? not_legacy(why) : take_dataset(matrix, dataset, why);
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const imatrix_entry *)a)->name, ((const imatrix_entry *)b)->name);
}

static bool sort_and_check(imatrix *matrix, failure *why) {
    if (matrix->count == 0)
        return failed(why, "the importance matrix has no entries");
    qsort(matrix->entries, matrix->count, sizeof *matrix->entries, compare_names);
    for (const imatrix_entry *entry = matrix->entries; entry < matrix->entries + matrix->count; entry++) {
        if (entry > matrix->entries && compare_names(entry - 1, entry) == 0)
            return failed(why, "two entries are named '%s'", entry->name);
        for (size_t i = 0; i < entry->count; i++)
            if (!isfinite(entry->weights[i]) || entry->weights[i] < 0)
                return failed(why, "entry '%s' holds %g, which is no mean square", entry->name,
                              entry->weights[i]);
    }
    return true;
}

bool imatrix_parse(imatrix *matrix, const void *bytes, size_t size, const char *path, failure *why) {
    *matrix = (imatrix){0};
    const bool is_gguf = gguf_container.sniff(&(input_file){.bytes = bytes, .size = size});
    tensor_file *file = is_gguf ? tensor_file_parse(bytes, size, path, NULL, why) : NULL;
    if (is_gguf && !file)
        return false;
    const bool ok = (file ? parse_gguf(matrix, file, why)
                          : parse_legacy(matrix, (byte_reader){bytes, size, false}, why)) &&
                    sort_and_check(matrix, why);
    tensor_file_close(file);
    if (!ok)
        imatrix_free(matrix);
    return ok || failed_in(why, "%s", path);
}

bool imatrix_read(imatrix *matrix, const char *path, failure *why) {
    *matrix = (imatrix){0};
    input_file input;
    const bool ok =
        input_open(&input, path, why) && imatrix_parse(matrix, input.bytes, input.size, path, why);
    input_close(&input);
    return ok;
}

const imatrix_entry *imatrix_find(const imatrix *matrix, const char *name) {
    const imatrix_entry key = {.name = (char *)name};
    return matrix->count ? bsearch(&key, matrix->entries, matrix->count, sizeof key, compare_names) : NULL;
}

void imatrix_free(imatrix *matrix) {
    for (size_t i = 0; i < matrix->count; i++) {
        free(matrix->entries[i].name);
        free(matrix->entries[i].weights);
    }
    free(matrix->entries);
    free(matrix->dataset);
    *matrix = (imatrix){0};
}
