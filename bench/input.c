#include "bench/input.h"

#include <inttypes.h>
#include <stdlib.h>
#include <xxhash.h>

#include "formats/tensors/reader.h"
#include "support/json.h"

static const tensor_entry *largest_real(const tensor_file *file) {
    const tensor_entry *largest = NULL;
    for (const tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
        qnt_type type = QNT_FLOAT32;
        if (element_is_real(entry->element, &type) && entry->count > (largest ? largest->count : 0))
            largest = entry;
    }
    return largest;
}

static float *load_largest(tensor_file *file, bench_values *values, json_t *context, failure *why) {
    const tensor_entry *entry = largest_real(file);
    if (!entry) {
        failed(why, "%s: holds no floating-point values", file->path);
        return NULL;
    }
    float *floats = tensor_read_floats(file, entry, why);
    if (!floats)
        return NULL;
    if (!bench_values_use(values, floats, entry->count)) {
        failed(why, "no value is finite");
        failed_in_tensor(why, file, entry);
        free(floats);
        return NULL;
    }
    const uint64_t digest = XXH3_64bits(floats, entry->count * sizeof *floats);
    json_object_set_new(context, "input", json_sprintf("%016" PRIx64, digest));
    json_object_set_new(context, "input_tensor", json_text(entry->name));
    return floats;
}

float *load_input_values(const char *path, bench_values *values, json_t *context, failure *why) {
    tensor_file *file = tensor_file_open(path, NULL, why);
    float *floats = file ? load_largest(file, values, context, why) : NULL;
    tensor_file_close(file);
    return floats;
}
