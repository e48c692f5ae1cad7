/* A GGUF file: counts, metadata, a description of each tensor, then the tensors' data, each padded to the
 * alignment. Extents are listed from the row's length outward, the reverse of ours. */
#include "formats/tensors/gguf.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "support/text.h"

enum { VERSION = 3, USUAL_ALIGNMENT = 32, MOST_TENSORS = 1 << 20, LONGEST_NAME = 255, MOST_AXES = 4 };

/* ggml's types by their numbers, with those that we lack. */
static const char *const type_names[] = {
    "float32", "float16", "q4_0",   "q4_1",     NULL,    NULL,     "q5_0", "q5_1",    "q8_0",
    "q8_1",    "q2_K",    "q3_K",   "q4_K",     "q5_K",  "q6_K",   "q8_K", "iq2_xxs", "iq2_xs",
    "iq3_xxs", "iq1_s",   "iq4_nl", "iq3_s",    "iq2_s", "iq4_xs", "int8", "int16",   "int32",
    "int64",   "float64", "iq1_m",  "bfloat16", NULL,    NULL,     NULL,   "tq1_0",   "tq2_0",
    NULL,      NULL,      NULL,     "mxfp4",    "nvfp4", "q1_0",
};
enum { TYPE_NUMBERS = sizeof type_names / sizeof *type_names };

static size_t type_number(const element_type *element) {
    size_t number = 0;
    while (number < TYPE_NUMBERS && !(type_names[number] && strcmp(type_names[number], element->name) == 0))
        number++;
    return number;
}

static uint64_t alignment_of(const json_t *metadata) {
    return gguf_get_count(metadata, "general.alignment", USUAL_ALIGNMENT);
}

static uint64_t padded(uint64_t size, uint64_t alignment) {
    return (size + alignment - 1) & ~(alignment - 1);
}

static bool parse_layout(byte_reader *reader, tensor_entry *entry, failure *why) {
    const uint64_t rank = take_integer(reader, 4);
    if (rank > MOST_AXES)
        return failed(why, "its rank %" PRIu64 " is over GGUF's limit of %d", rank, MOST_AXES);
    const uint8_t *extents = take_bytes(reader, rank, 8);
    const uint64_t number = take_integer(reader, 4);
    entry->offset = (size_t)take_integer(reader, 8);
    if (reader->ran_out)
        return true;
    for (size_t axis = rank; axis-- > 0;)
        if (!shape_append(&entry->shape, read_little_endian(extents + 8 * axis, 8), why))
            return false;
    const char *name = number < TYPE_NUMBERS ? type_names[number] : NULL;
    entry->element = name ? element_named(name) : NULL;
    if (!entry->element)
        return name ? failed(why, "the type %s is not supported", name)
                    : failed(why, "the type number %" PRIu64 " is not known", number);
    qnt_type type;
    if (element_is_blocks(entry->element, &type) &&
        (rank == 0 || entry->shape.dims[rank - 1] % qnt_type_describe(type)->block != 0))
        return failed(why, "inconsistent: the rows of %s are not whole blocks of %s",
                      format_shape(&entry->shape).text, name);
    return measure_entry(entry, why);
}

static bool parse_entries(byte_reader *reader, uint64_t count, tensor_file *file, failure *why) {
    if (count > MOST_TENSORS)
        return failed(why, "it claims %" PRIu64 " tensors, over the limit of %d", count, MOST_TENSORS);
    reader->ran_out |= count > reader->left / 24; /* the least that a description takes */
    if (reader->ran_out || !allocate_entries(file, count, why))
        return reader->ran_out;
    for (tensor_entry *entry = file->entries; entry < file->entries + count; entry++) {
        const text_span name = take_text(reader, 8);
        if (reader->ran_out)
            break;
        if (name.size > LONGEST_NAME || memchr(name.text, 0, name.size) ||
            !utf8_is_valid(name.text, name.size))
            return failed(why, "a tensor's name is not UTF-8 text of at most %d bytes", LONGEST_NAME);
        entry->name = strndup(name.text, name.size);
        if (!entry->name)
            return failed_memory(why);
        if (!parse_layout(reader, entry, why))
            return failed_in(why, "tensor '%s'", entry->name);
    }
    return true;
}

/* As ggml does, this wants the data in the order of the descriptions, with no gaps but padding. */
static bool place_entries(tensor_file *file, size_t header_size, failure *why) {
    const uint64_t alignment = alignment_of(file->metadata);
    if (alignment == 0 || (alignment & (alignment - 1)) != 0 || alignment > TENSOR_HEADER_LIMIT)
        return failed(why, "general.alignment is %" PRIu64 ", which is no fitting power of two", alignment);
    const uint64_t start = padded(header_size, alignment);
    uint64_t at = start;
    for (tensor_entry *entry = file->entries; entry < file->entries + file->count; entry++) {
        if (entry->offset != at - start)
            return failed(why, "tensor '%s': inconsistent: its data does not follow the last tensor's",
                          entry->name);
        if (at + entry->size > file->input.size)
            return failed(why,
                          "tensor '%s': truncated: its data ends %" PRIu64 " bytes past the end of the file",
                          entry->name, at + entry->size - file->input.size);
        entry->offset = (size_t)at;
        at += padded(entry->size, alignment);
    }
    return true;
}

static bool sniff(const input_file *input) { return starts_with(input, "GGUF"); }

static bool parse(tensor_file *file, failure *why) {
    byte_reader reader = {file->input.bytes, qnt_min_size(file->input.size, TENSOR_HEADER_LIMIT), false};
    take_bytes(&reader, 4, 1);
    const uint64_t version = take_integer(&reader, 4);
    if (version > 0 && version % 65536 == 0)
        return failed(why, "it is a big-endian GGUF file; only little-endian ones are supported");
    if (!reader.ran_out && version != 2 && version != VERSION)
        return failed(why, "GGUF version %" PRIu64 " is not supported, only 2 and 3", version);
    const uint64_t tensors = take_integer(&reader, 8);
    const uint64_t keys = take_integer(&reader, 8);
    file->metadata = json_object();
    if (!file->metadata)
        return failed_memory(why);
    if (!gguf_read_metadata(&reader, keys, file->metadata, why) ||
        !parse_entries(&reader, tensors, file, why))
        return false;
    if (reader.ran_out)
        return failed(why, "the GGUF header is truncated, damaged or over the limit of %d MB",
                      TENSOR_HEADER_LIMIT / 1000000);
    return place_entries(file, (size_t)(reader.at - file->input.bytes), why);
}

static bool holds(const element_type *element) { return type_number(element) < TYPE_NUMBERS; }

static size_t plan(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]) {
    parts[PART_CODES] =
        (tensor_slot){name, "", element_from_library(form->encoding.type), .shape = form->shape};
    return 1;
}

static void put_integer(FILE *header, uint64_t value, size_t width) { fwrite(&value, width, 1, header); }

static void put_text(FILE *header, const char *text) {
    put_integer(header, strlen(text), 8);
    fputs(text, header);
}

/* ggml leaves out outer extents of 1. */
static void put_description(FILE *header, const tensor_slot *slot) {
    const tensor_shape *shape = &slot->shape;
    size_t rank = shape->rank;
    while (rank > 1 && shape->dims[shape->rank - rank] == 1)
        rank--;
    put_text(header, slot->name);
    put_integer(header, rank, 4);
    for (size_t i = 1; i <= rank; i++)
        put_integer(header, shape->dims[shape->rank - i], 8);
    put_integer(header, type_number(slot->element), 4);
    put_integer(header, slot->offset, 8);
}

static bool write_header(output_file *output, tensor_slot *const *slots, size_t count, json_t *metadata,
                         failure *why) {
    char *bytes = NULL;
    size_t size = 0;
    FILE *header = open_memstream(&bytes, &size);
    if (!header)
        return failed_memory(why);
    fputs("GGUF", header);
    put_integer(header, VERSION, 4);
    put_integer(header, count, 8);
    put_integer(header, json_object_size(metadata), 8);
    const char *key;
    json_t *value;
    json_object_foreach(metadata, key, value) {
        put_text(header, key);
        fwrite(json_string_value(value), 1, json_string_length(value), header);
    }
    const uint64_t alignment = alignment_of(metadata);
    uint64_t data_size = 0;
    for (size_t i = 0; i < count; i++) {
        slots[i]->offset = data_size;
        put_description(header, slots[i]);
        data_size += padded(slot_size(slots[i]), alignment);
    }
    const bool whole = !ferror(header);
    bool ok = (fclose(header) == 0 && whole) || failed_memory(why);
    const uint64_t start = padded(size, alignment);
    for (size_t i = 0; i < count; i++) {
        slots[i]->output = output;
        slots[i]->offset += start;
    }
    /* Padding is never written, so the last byte is, to give the file its length. */
    ok = ok && output_write_at(output, start + data_size - 1, "", 1, why) &&
         output_write_at(output, 0, bytes, size, why) && output_reserve(output, start + data_size, why);
    free(bytes);
    return ok;
}

const container gguf_container = {".gguf", .sniff = sniff, parse, .holds = holds, plan, write_header};
