/* A .safetensors file: the header's 64-bit length, the header in JSON, then the tensors' data without gaps.
 */
#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/container.h"

#define SAFETENSORS_METADATA "__metadata__"

enum { SAFETENSORS_ALIGNMENT = 8 };

/* Metadata may hold \u0000, but a name with one would be cut short. */
static bool holds_nul(const json_t *string) {
    return strlen(json_string_value(string)) != json_string_length(string);
}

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
    if (holds_nul(json_object_get(fields, "dtype")))
        return failed(why, "its dtype holds \\u0000");
    entry->element = element_from_safetensors(dtype);
    if (!entry->element)
        return failed(why, "the dtype '%s' is not supported", dtype);
    return shape_from_json(json_object_get(fields, "shape"), &entry->shape, why) &&
           measure_entry(entry, why) &&
           parse_offsets(json_object_get(fields, "data_offsets"), data_size, entry, why);
}

static bool take_metadata(tensor_file *file, json_t *metadata, failure *why) {
    if (json_is_null(metadata))
        return true;
    if (!json_is_object(metadata) || file->metadata)
        return failed(why, SAFETENSORS_METADATA " is not one object");
    const char *key;
    json_t *value;
    json_object_foreach(metadata, key, value) {
        if (!json_is_string(value))
            return failed(why, "the metadata entry '%s' is not a string", key);
    }
    file->metadata = json_incref(metadata);
    return true;
}

static bool add_entry(tensor_file *file, const char *name, const json_t *fields, size_t data_size,
                      failure *why) {
    const size_t count = file->count;
    if ((count & (count - 1)) == 0) { /* the capacity is a power of two */
        tensor_entry *entries = realloc(file->entries, (count ? 2 * count : 1) * sizeof *entries);
        if (!entries)
            return failed_memory(why);
        file->entries = entries;
    }
    tensor_entry *entry = &file->entries[file->count++];
    *entry = (tensor_entry){.name = strdup(name)};
    if (!entry->name)
        return failed_memory(why);
    return parse_entry(fields, data_size, entry, why) || failed_in(why, "tensor '%s'", name);
}

/* The header's members are parsed one by one, since a tree of them all takes ten times the header's size. */
typedef struct header_scan {
    const char *text;
    size_t at, size;
} header_scan;

static bool not_json(size_t position, const char *cause, failure *why) {
    return failed(why, "the safetensors header is not valid JSON: byte %zu: %s", position, cause);
}

static void skip_space(header_scan *scan) {
    while (scan->at < scan->size && scan->text[scan->at] && strchr(" \t\r\n", scan->text[scan->at]))
        scan->at++;
}

static bool take(header_scan *scan, char mark) {
    skip_space(scan);
    const bool found = scan->at < scan->size && scan->text[scan->at] == mark;
    scan->at += found;
    return found;
}

static bool take_value(header_scan *scan, json_t **value, failure *why) {
    json_error_t error;
    *value = json_loadb(scan->text + scan->at, scan->size - scan->at,
                        JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_REJECT_DUPLICATES | JSON_ALLOW_NUL,
                        &error);
    scan->at += (size_t)error.position;
    if (!*value && json_error_code(&error) == json_error_null_byte_in_key)
        return failed(why, "the safetensors header has a key with \\u0000 in it, which is not supported");
    return *value || not_json(scan->at, error.text, why);
}

static bool parse_member(tensor_file *file, header_scan *scan, size_t data_size, failure *why) {
    json_t *key;
    json_t *value = NULL;
    bool ok =
        take_value(scan, &key, why) &&
        ((json_is_string(key) && take(scan, ':')) || not_json(scan->at, "a name and ':' expected", why)) &&
        take_value(scan, &value, why);
    const char *name = json_string_value(key);
    if (ok && holds_nul(key))
        ok = failed(why, "the tensor name that starts '%s' holds \\u0000, which is not supported", name);
    ok = ok && (strcmp(name, SAFETENSORS_METADATA) == 0 ? take_metadata(file, value, why)
                                                        : add_entry(file, name, value, data_size, why));
    json_decref(key);
    json_decref(value);
    return ok;
}

static bool parse_header(tensor_file *file, header_scan *scan, size_t data_size, failure *why) {
    if (!take(scan, '{'))
        return failed(why, "the safetensors header is not a JSON object");
    for (bool first = true; !take(scan, '}'); first = false) {
        if (!first && !take(scan, ','))
            return not_json(scan->at, "',' or '}' expected", why);
        if (!parse_member(file, scan, data_size, why))
            return false;
    }
    skip_space(scan);
    return scan->at == scan->size || not_json(scan->at, "text follows the object", why);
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

static bool parse(tensor_file *file, failure *why) {
    const uint64_t length = read_little_endian(file->input.bytes, sizeof length);
    if (length > TENSOR_HEADER_LIMIT)
        return failed(why, "the safetensors header claims %" PRIu64 " bytes, over the limit of %d MB", length,
                      TENSOR_HEADER_LIMIT / 1000000);
    const size_t data_start = sizeof length + (size_t)length;
    if (data_start > file->input.size)
        return failed(why, "truncated inside the safetensors header");
    header_scan scan = {(const char *)file->input.bytes + sizeof length, 0, (size_t)length};
    return allocate_entries(file, 0, why) && parse_header(file, &scan, file->input.size - data_start, why) &&
           place_entries(file, data_start, why);
}

/* The format has no magic number: a 64-bit length comes first, then a JSON object. */
static bool sniff(const input_file *input) {
    size_t text = 0;
    while (text < input->size && text < 8 && (isprint(input->bytes[text]) || isspace(input->bytes[text])))
        text++;
    if (input->size <= 8 || text == 8)
        return false;
    const uint8_t first = input->bytes[8];
    const bool spaced = first == ' ' || first == '\n' || first == '\r' || first == '\t';
    return first == '{' || (spaced && read_little_endian(input->bytes, 8) <= input->size);
}

static bool holds(const element_type *element) { return element->safetensors != NULL; }

static size_t element_bytes(const tensor_slot *slot) { return (slot->element->bits + 7) / 8; }

/* Widest elements first: that aligns every tensor, in a format that allows no padding. */
static void assign_offsets(tensor_slot *const *slots, size_t count) {
    uint64_t offset = 0;
    for (size_t width = SAFETENSORS_ALIGNMENT; width > 0; width /= 2) {
        for (size_t i = 0; i < count; i++) {
            if (element_bytes(slots[i]) == width) {
                slots[i]->offset = offset;
                offset += slot_size(slots[i]);
            }
        }
    }
}

/* Entries are printed one by one, since a tree of them all would take many times the header's size. */
static bool print_entry(FILE *text, const tensor_slot *slot, failure *why) {
    if (strcmp(slot->name, SAFETENSORS_METADATA) == 0)
        return failed(why, "safetensors does not allow a tensor named " SAFETENSORS_METADATA);
    json_t *name = json_pack("s+", slot->name, slot->suffix);
    const bool printed = json_dumpf(name, text, JSON_ENCODE_ANY) == 0;
    json_decref(name);
    fprintf(text, ":{\"dtype\":\"%s\",\"shape\":%s,\"data_offsets\":[%" PRIu64 ",%" PRIu64 "]}",
            slot->element->safetensors, format_shape(&slot->shape).text, slot->offset,
            slot->offset + slot_size(slot));
    return printed || failed_memory(why);
}

static bool print_header(FILE *text, tensor_slot *const *slots, size_t count, const json_t *metadata,
                         failure *why) {
    fputs(metadata ? "{\"" SAFETENSORS_METADATA "\":" : "{", text);
    if (metadata && json_dumpf(metadata, text, JSON_COMPACT) != 0)
        return failed_memory(why);
    for (size_t i = 0; i < count; i++) {
        if (metadata || i > 0)
            fputc(',', text);
        if (!print_entry(text, slots[i], why))
            return false;
    }
    fputc('}', text);
    while (!ferror(text) && ftell(text) % SAFETENSORS_ALIGNMENT != 0)
        fputc(' ', text);
    return (fflush(text) == 0 && !ferror(text)) || failed_memory(why);
}

static bool write_header(output_file *output, tensor_slot *const *slots, size_t count, json_t *metadata,
                         failure *why) {
    for (size_t i = 0; i < count; i++)
        if (slots[i]->form && !quantized_record_add(metadata, slots[i], why))
            return false;
    assign_offsets(slots, count);
    char *header = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&header, &size);
    if (!text)
        return failed_memory(why);
    bool ok = print_header(text, slots, count, json_object_size(metadata) ? metadata : NULL, why);
    fclose(text);
    const uint64_t length = size;
    if (ok && length > TENSOR_HEADER_LIMIT)
        ok = failed(why,
                    "the output's safetensors header would be over the limit of %d MB; shard the checkpoint",
                    TENSOR_HEADER_LIMIT / 1000000);
    ok = ok && output_write_at(output, 0, &length, sizeof length, why) &&
         output_write_at(output, sizeof length, header, size, why);
    free(header);
    uint64_t file_size = sizeof length + length;
    for (size_t i = 0; i < count; i++) {
        slots[i]->output = output;
        slots[i]->offset += sizeof length + length;
        file_size += slot_size(slots[i]);
    }
    return ok && output_reserve(output, file_size, why);
}

const container safetensors_container = {".safetensors", .sniff = sniff,  parse,
                                         .holds = holds, quantized_parts, write_header};
