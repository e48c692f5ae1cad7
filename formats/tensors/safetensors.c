/* A .safetensors file: the header's 64-bit length, the header in JSON, then the tensors' data without gaps.
 */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/parsers.h"

static bool parse_offsets(const json_t *offsets, size_t data_size, tensor_entry *entry, failure *why) {
    json_int_t begin;
    json_int_t end;
    if (json_unpack((json_t *)offsets, "[II!]", &begin, &end) != 0 || begin < 0 || end < begin)
        return failed(why, "its data_offsets are not a start and an end");
    if ((uint64_t)(end - begin) != entry->size)
        return failed(why, "inconsistent: %s %s takes %zu bytes, but its data_offsets span %" PRIu64,
                      entry->element->name, format_shape(&entry->shape).text, entry->size,
                      (uint64_t)(end - begin));
    if ((uint64_t)end > data_size)
        return failed(why, "truncated: its data ends %" PRIu64 " bytes past the end of the file",
                      (uint64_t)end - data_size);
    entry->offset = (size_t)begin;
    return true;
}

static bool parse_entry(const json_t *fields, size_t data_size, tensor_entry *entry, failure *why) {
    const char *dtype = json_string_value(json_object_get(fields, "dtype"));
    if (!dtype)
        return failed(why, "it has no dtype");
    entry->element = element_from_safetensors(dtype);
    if (!entry->element)
        return failed(why, "the dtype '%s' is not supported", dtype);
    return shape_from_json(json_object_get(fields, "shape"), &entry->shape, why) &&
           measure_entry(entry, why) &&
           parse_offsets(json_object_get(fields, "data_offsets"), data_size, entry, why);
}

static bool take_metadata(tensor_file *file, json_t *header, failure *why) {
    json_t *metadata = json_object_get(header, SAFETENSORS_METADATA);
    if (metadata && !json_is_null(metadata)) {
        if (!json_is_object(metadata))
            return failed(why, SAFETENSORS_METADATA " is not an object");
        const char *key;
        json_t *value;
        json_object_foreach(metadata, key, value) {
            if (!json_is_string(value))
                return failed(why, "the metadata entry '%s' is not a string", key);
        }
        file->metadata = json_incref(metadata);
    }
    json_object_del(header, SAFETENSORS_METADATA);
    return true;
}

static bool parse_entries(tensor_file *file, json_t *header, size_t data_size, failure *why) {
    if (!json_is_object(header))
        return failed(why, "the safetensors header is not a JSON object");
    if (!take_metadata(file, header, why) || !allocate_entries(file, json_object_size(header), why))
        return false;
    tensor_entry *entry = file->entries;
    const char *name;
    json_t *fields;
    json_object_foreach(header, name, fields) {
        entry->name = strdup(name);
        if (!entry->name)
            return failed_memory(why);
        if (!parse_entry(fields, data_size, entry++, why))
            return failed_in(why, "tensor '%s'", name);
    }
    return true;
}

static int compare_places(const void *left, const void *right) {
    const tensor_entry *a = left;
    const tensor_entry *b = right;
    if (a->offset != b->offset)
        return a->offset < b->offset ? -1 : 1;
    if (a->size != b->size)
        return a->size < b->size ? -1 : 1;
    return strcmp(a->name, b->name);
}

/* Sorts the entries, makes their offsets count from the file's start, and sees that they tile its data. */
static bool place_entries(tensor_file *file, size_t data_start, failure *why) {
    qsort(file->entries, file->count, sizeof *file->entries, compare_places);
    size_t end = data_start;
    for (tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
        entry->offset += data_start;
        if (entry->offset != end)
            return failed(why, "tensor '%s': inconsistent: its data %s", entry->name,
                          entry->offset < end ? "overlaps another tensor's" : "follows a gap");
        end += entry->size;
    }
    return end == file->input.size ||
           failed(why, "inconsistent: %zu bytes at the end belong to no tensor", file->input.size - end);
}

bool safetensors_parse(tensor_file *file, failure *why) {
    const uint64_t length = read_little_endian(file->input.bytes, sizeof length);
    if (length > TENSOR_HEADER_LIMIT)
        return failed(why, "the safetensors header claims %" PRIu64 " bytes, over the limit of %d MB", length,
                      TENSOR_HEADER_LIMIT / 1000000);
    const size_t data_start = sizeof length + (size_t)length;
    if (data_start > file->input.size)
        return failed(why, "truncated inside the safetensors header");
    json_error_t error;
    json_t *header = json_loadb((const char *)file->input.bytes + sizeof length, (size_t)length,
                                JSON_REJECT_DUPLICATES, &error);
    if (!header)
        return failed(why, "the safetensors header is not valid JSON: byte %d: %s", error.position,
                      error.text);
    const bool ok = parse_entries(file, header, file->input.size - data_start, why);
    json_decref(header);
    return ok && place_entries(file, data_start, why);
}
