#include "formats/tensors/writer.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/parsers.h"

enum { SAFETENSORS_ALIGNMENT = 8, NPY_ALIGNMENT = 64, NPY_PREFIX = 10 };

size_t slot_size(const tensor_slot *slot) {
    const size_t count = shape_count(&slot->shape);
    return count / 8 * slot->element->bits + count % 8 * slot->element->bits / 8;
}

bool slot_write(const tensor_slot *slot, size_t at, const void *bytes, size_t size, failure *why) {
    return !slot->output || output_write_at(slot->output, slot->offset + at, bytes, size, why);
}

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

bool safetensors_write_header(output_file *output, tensor_slot *const *slots, size_t count,
                              const json_t *metadata, failure *why) {
    assign_offsets(slots, count);
    char *header = NULL;
    size_t size = 0;
    FILE *text = open_memstream(&header, &size);
    if (!text)
        return failed_memory(why);
    bool ok = print_header(text, slots, count, metadata, why);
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

bool npy_write_header(output_file *output, tensor_slot *slot, failure *why) {
    if (!slot->element->npy_kind)
        return failed(why, "an .npy file cannot hold %s; write .safetensors instead", slot->element->name);
    const shape_text extents = format_shape(&slot->shape);
    char header[3 * NPY_ALIGNMENT + sizeof extents] = NPY_MAGIC "\1";
    const int length =
        snprintf(header + NPY_PREFIX, sizeof header - NPY_PREFIX,
                 "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%.*s%s), }",
                 element_bytes(slot) == 1 ? '|' : '<', slot->element->npy_kind, element_bytes(slot),
                 (int)strlen(extents.text) - 2, extents.text + 1, slot->shape.rank == 1 ? "," : "");
    const size_t used = NPY_PREFIX + (size_t)length;
    const size_t size = (used / NPY_ALIGNMENT + 1) * NPY_ALIGNMENT;
    memset(header + used, ' ', size - used);
    header[size - 1] = '\n';
    const uint16_t text_size = (uint16_t)(size - NPY_PREFIX);
    memcpy(header + NPY_PREFIX - sizeof text_size, &text_size, sizeof text_size);
    slot->offset = size;
    slot->output = output;
    return output_write_at(output, 0, header, size, why) &&
           output_reserve(output, size + slot_size(slot), why);
}
