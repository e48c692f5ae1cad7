/* The .npy header: a Python dictionary such as {'descr': '<f4', 'fortran_order': False, 'shape': (3, 5), }.
 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "formats/tensors/npy.h"

#define NPY_MAGIC "\x93NUMPY"

enum {
    VERSION_AT = sizeof NPY_MAGIC - 1,
    LENGTH_AT = VERSION_AT + 2,
    WORD_SIZE = 32,
    NPY_ALIGNMENT = 64,
    NPY_PREFIX = 10
};
enum { HAS_TYPE = 1, HAS_ORDER = 2, HAS_SHAPE = 4, HAS_ALL = 7 };

typedef struct header_scan {
    const uint8_t *at, *end;
} header_scan;

const element_type npy_text = {.name = "text"};

static bool malformed(failure *why) { return failed(why, "the .npy header is malformed"); }

static void skip_space(header_scan *scan) {
    while (scan->at < scan->end && isspace(*scan->at))
        scan->at++;
}

static bool take(header_scan *scan, const char *token) {
    skip_space(scan);
    const size_t length = strlen(token);
    const bool found = (size_t)(scan->end - scan->at) >= length && memcmp(scan->at, token, length) == 0;
    scan->at += found ? length : 0;
    return found;
}

static bool take_string(header_scan *scan, char text[WORD_SIZE]) {
    if (!take(scan, "'") && !take(scan, "\""))
        return false;
    const uint8_t *close = memchr(scan->at, scan->at[-1], (size_t)(scan->end - scan->at));
    if (!close || close - scan->at >= WORD_SIZE)
        return false;
    memset(text, 0, WORD_SIZE);
    memcpy(text, scan->at, (size_t)(close - scan->at));
    scan->at = close + 1;
    return true;
}

static bool take_extent(header_scan *scan, uint64_t *extent) {
    skip_space(scan);
    const uint8_t *first = scan->at;
    for (*extent = 0; scan->at < scan->end && isdigit(*scan->at); scan->at++)
        *extent = *extent < UINT64_MAX / 10 ? *extent * 10 + (uint64_t)(*scan->at - '0') : UINT64_MAX;
    const bool found = scan->at != first;
    take(scan, "L"); /* Python 2 wrote its long integers so */
    return found;
}

static bool parse_shape(header_scan *scan, tensor_shape *shape, failure *why) {
    *shape = (tensor_shape){0};
    if (!take(scan, "("))
        return malformed(why);
    for (bool separated = true; !take(scan, ")"); separated = take(scan, ",")) {
        uint64_t extent;
        if (!separated || !take_extent(scan, &extent))
            return malformed(why);
        if (!shape_append(shape, extent, why))
            return false;
    }
    return true;
}

static bool parse_element(header_scan *scan, tensor_entry *entry, failure *why) {
    char descr[WORD_SIZE];
    if (take(scan, "["))
        return failed(why, "arrays with named fields are not supported");
    if (!take_string(scan, descr))
        return malformed(why);
    const char *code = descr + (strspn(descr, "<>|=") > 0);
    if (code[0] == 'V')
        return failed(why,
                      "NumPy saved it as raw bytes ('%s'), as it does bfloat16 and float8, so its type is "
                      "lost; save it as .safetensors or float32",
                      descr);
    if (code[0] == 'O')
        return failed(why, "it holds pickled Python objects, not numbers");
    if (code[0] && strchr("USaMm", code[0])) {
        entry->element = &npy_text;
        return failed(why, "the type '%s' is not supported: it holds text or dates", descr);
    }
    char *end;
    entry->element = element_from_npy(code[0], strtoul(code + 1, &end, 10));
    if (!entry->element || *end != '\0')
        return failed(why, "the type '%s' is not supported", descr);
    entry->big_endian = descr[0] == '>' && entry->element->bits > 8;
    return true;
}

static bool parse_field(header_scan *scan, tensor_entry *entry, int *fields, failure *why) {
    char key[WORD_SIZE];
    if (!take_string(scan, key) || !take(scan, ":"))
        return malformed(why);
    if (strcmp(key, "descr") == 0) {
        *fields |= HAS_TYPE;
        return parse_element(scan, entry, why);
    }
    if (strcmp(key, "shape") == 0) {
        *fields |= HAS_SHAPE;
        return parse_shape(scan, &entry->shape, why);
    }
    if (strcmp(key, "fortran_order") != 0)
        return malformed(why);
    *fields |= HAS_ORDER;
    entry->column_major = take(scan, "True");
    return entry->column_major || take(scan, "False") || malformed(why);
}

static bool parse_dictionary(header_scan *scan, tensor_entry *entry, failure *why) {
    int fields = 0;
    if (!take(scan, "{"))
        return malformed(why);
    for (bool separated = true; !take(scan, "}"); separated = take(scan, ",")) {
        if (!separated)
            return malformed(why);
        if (!parse_field(scan, entry, &fields, why))
            return false;
    }
    skip_space(scan);
    return (fields == HAS_ALL && scan->at == scan->end) || malformed(why);
}

static size_t prefix_size(const uint8_t *bytes) { return LENGTH_AT + (bytes[VERSION_AT] == 1 ? 2 : 4); }

bool npy_header_size(const uint8_t *bytes, size_t size, size_t *header_size, failure *why) {
    if (size < VERSION_AT || memcmp(bytes, NPY_MAGIC, VERSION_AT) != 0)
        return failed(why, "not an .npy array");
    if (size < NPY_LONGEST_PREFIX)
        return failed(why, "truncated inside the .npy header");
    if (bytes[VERSION_AT] < 1 || bytes[VERSION_AT] > 3)
        return failed(why, ".npy version %d is not supported, only 1 to 3", bytes[VERSION_AT]);
    const uint64_t length = read_little_endian(bytes + LENGTH_AT, prefix_size(bytes) - LENGTH_AT);
    if (length > NPY_HEADER_LIMIT)
        return failed(why, "the .npy header is over the limit of %zu bytes", NPY_HEADER_LIMIT);
    *header_size = prefix_size(bytes) + (size_t)length;
    return *header_size <= size || failed(why, "truncated inside the .npy header");
}

bool npy_parse(const uint8_t *bytes, size_t size, tensor_entry *entry, failure *why) {
    if (!npy_header_size(bytes, size, &entry->offset, why))
        return false;
    header_scan scan = {bytes + prefix_size(bytes), bytes + entry->offset};
    if (!parse_dictionary(&scan, entry, why) || !measure_entry(entry, why))
        return false;
    const size_t present = size - entry->offset;
    return present == entry->size ||
           failed(why, "%s: %s %s takes %zu bytes, but %zu follow the header",
                  present < entry->size ? "truncated" : "inconsistent", entry->element->name,
                  format_shape(&entry->shape).text, entry->size, present);
}

static bool sniff(const input_file *input) { return starts_with(input, NPY_MAGIC); }

static bool parse(tensor_file *file, failure *why) {
    return allocate_entries(file, 1, why) &&
           npy_parse(file->input.bytes, file->input.size, file->entries, why);
}

static bool holds(const element_type *element) { return element->npy_kind != 0; }

static size_t plan(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]) {
    quantized_parts(form, name, parts);
    if (qnt_type_describe(form->encoding.type)->kind != QNT_KIND_SELF_SCALED) {
        parts[PART_CODES].element = unpacked_element(form->encoding.type);
        parts[PART_CODES].shape = stored_form(form).shape;
    }
    return 1;
}

static bool write_header(output_file *output, tensor_slot *const *slots, size_t count, json_t *metadata,
                         failure *why) {
    (void)count, (void)metadata;
    tensor_slot *slot = slots[0];
    const size_t width = slot->element->bits / 8;
    const shape_text extents = format_shape(&slot->shape);
    char header[3 * NPY_ALIGNMENT + sizeof extents] = NPY_MAGIC "\1";
    const int length =
        snprintf(header + NPY_PREFIX, sizeof header - NPY_PREFIX,
                 "{'descr': '%c%c%zu', 'fortran_order': False, 'shape': (%.*s%s), }", width == 1 ? '|' : '<',
                 slot->element->npy_kind, width, (int)strlen(extents.text) - 2, extents.text + 1,
                 slot->shape.rank == 1 ? "," : "");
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

const container npy_container = {".npy", .is_bare = true, sniff, parse, .holds = holds, plan, write_header};
