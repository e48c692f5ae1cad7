#include "formats/tensors/quantized.h"

#include <stdlib.h>
#include <string.h>

#include "formats/tensors/compressed_tensors.h"

#define VERSION_KEY "quantkern.format_version"
#define RECORD_PREFIX "quantkern.tensor."
#define COMPRESSED_LAYOUT "compressed-tensors"

/* A file states the lowest version that can describe it. */
#define FIRST_VERSION "1"
#define LATEST_VERSION "2"

const char *const quantized_suffixes[PART_SHAPE] = {"", "_scale", "_zero_point"};

const element_type *unpacked_element(qnt_type type) {
    const qnt_type_info *info = qnt_type_describe(type);
    if (info->kind == QNT_KIND_INTEGER && info->bits >= 8)
        return element_from_library(type);
    return element_from_library(info->kind == QNT_KIND_INTEGER && info->min < 0 ? QNT_INT8 : QNT_UINT8);
}

/* Rows stay rows if each fills whole bytes. */
static tensor_shape packed_shape(const quantized_form *form) {
    tensor_shape shape = form->shape;
    const size_t bits = (size_t)qnt_type_describe(form->encoding.type)->bits;
    if (shape.rank == 0 || shape.dims[shape.rank - 1] % 8 * bits % 8 != 0)
        shape = (tensor_shape){1, {shape_count(&form->shape)}};
    qnt_storage_size(form->encoding.type, shape.dims[shape.rank - 1], &shape.dims[shape.rank - 1]);
    return shape;
}

static tensor_shape params_shape(const quantized_form *form) {
    const qnt_encoding *encoding = &form->encoding;
    if (encoding->granularity == QNT_PER_TENSOR)
        return (tensor_shape){0};
    tensor_shape shape = form->shape;
    size_t *extent = &shape.dims[encoding->axis];
    if (encoding->granularity == QNT_PER_BLOCK) {
        *extent = *extent / encoding->block + (*extent % encoding->block != 0);
        return shape;
    }
    for (size_t axis = 0; axis < shape.rank; axis++)
        if (&shape.dims[axis] != extent)
            shape.dims[axis] = 1;
    return shape;
}

quantized_form stored_form(const quantized_form *form) {
    quantized_form stored = *form;
    if (!qnt_type_describe(form->encoding.type)->block)
        return stored;
    const size_t axis = (size_t)form->encoding.axis;
    const size_t last = form->shape.rank - 1;
    memmove(&stored.shape.dims[axis], &stored.shape.dims[axis + 1], (last - axis) * sizeof(size_t));
    stored.shape.dims[last] = form->shape.dims[axis];
    stored.encoding.axis = (int32_t)last;
    return stored;
}

bool has_moved_axis(const quantized_form *form) {
    return stored_form(form).encoding.axis != form->encoding.axis;
}

size_t quantized_parts(const quantized_form *original, const char *name, tensor_slot parts[PART_COUNT]) {
    if (original->is_compressed)
        return compressed_parts(original, name, parts);
    const quantized_form stored = stored_form(original);
    const quantized_form *form = &stored;
    const qnt_type_info *info = qnt_type_describe(form->encoding.type);
    /* Codes of whole bytes keep their own type. */
    const element_type *codes =
        info->bits < 8 || info->kind == QNT_KIND_SELF_SCALED ? NULL : element_from_library(info->element);
    const element_type *const elements[PART_SHAPE] = {codes ? codes : element_from_library(QNT_UINT8),
                                                      element_from_library(QNT_FLOAT32),
                                                      unpacked_element(form->encoding.type)};
    const size_t count = info->kind == QNT_KIND_INTEGER ? 3 : info->kind == QNT_KIND_SELF_SCALED ? 1 : 2;
    for (size_t part = 0; part < count; part++)
        parts[part] = (tensor_slot){.name = name,
                                    .suffix = quantized_suffixes[part],
                                    .element = elements[part],
                                    .shape = params_shape(form)};
    parts[PART_CODES].shape = codes ? form->shape : packed_shape(form);
    parts[PART_CODES].form = original;
    return count;
}

static char *record_key(const char *name, const char *suffix) {
    char *key;
    return asprintf(&key, RECORD_PREFIX "%s%s", name, suffix) < 0 ? NULL : key;
}

bool quantized_record_add(json_t *metadata, const tensor_slot *codes, failure *why) {
    const quantized_form *form = codes->form;
    const qnt_encoding *encoding = &form->encoding;
    char axis[16] = "null";
    char block[24] = "null";
    if (encoding->granularity != QNT_PER_TENSOR)
        snprintf(axis, sizeof axis, "%d", encoding->axis);
    if (encoding->granularity == QNT_PER_BLOCK)
        snprintf(block, sizeof block, "%zu", encoding->block);
    char *key = record_key(codes->name, codes->suffix);
    const bool is_new = form->is_compressed || has_moved_axis(form);
    const bool ok =
        ((!is_new && json_object_get(metadata, VERSION_KEY)) ||
         json_object_set_new(metadata, VERSION_KEY, json_string(is_new ? LATEST_VERSION : FIRST_VERSION)) ==
             0) &&
        json_object_set_new(
            metadata, key,
            json_sprintf("{\"type\":\"%s\",\"original_type\":\"%s\",\"shape\":%s,\"axis\":%s,\"block\":%s%s}",
                         qnt_type_describe(encoding->type)->name, qnt_type_describe(form->original)->name,
                         format_shape(&form->shape).text, axis, block,
                         form->is_compressed ? ",\"layout\":\"" COMPRESSED_LAYOUT "\"" : "")) == 0;
    free(key);
    return ok || failed_memory(why);
}

static const char *recorded_name(const char *key) {
    return strncmp(key, RECORD_PREFIX, strlen(RECORD_PREFIX)) == 0 ? key + strlen(RECORD_PREFIX) : NULL;
}

bool has_quantized_records(const tensor_file *file) {
    return json_object_get(file->metadata, VERSION_KEY) != NULL;
}

void quantized_records_remove(json_t *metadata) {
    const char *key;
    json_t *value;
    void *next;
    json_object_foreach_safe(metadata, next, key, value) {
        if (recorded_name(key))
            json_object_del(metadata, key);
    }
    json_object_del(metadata, VERSION_KEY);
}

bool quantized_records_check(const tensor_file *file, failure *why) {
    const char *version = json_string_value(json_object_get(file->metadata, VERSION_KEY));
    if (version && strcmp(version, FIRST_VERSION) != 0 && strcmp(version, LATEST_VERSION) != 0)
        return failed(why,
                      "%s: its quantized tensors have format version '%s', but this release reads only up "
                      "to " LATEST_VERSION,
                      file->path, version);
    const char *key;
    json_t *value;
    json_object_foreach(file->metadata, key, value) {
        const char *name = recorded_name(key);
        if (name && !version)
            return failed(why, "%s: the metadata lacks " VERSION_KEY, file->path);
        if (name && !tensor_file_find(file, name))
            return failed(why, "%s: tensor '%s' is in the metadata, but not in the file", file->path, name);
    }
    return true;
}

const char *quantized_record_of(const tensor_file *file, const tensor_entry *entry) {
    if (!has_quantized_records(file))
        return NULL;
    char *key = record_key(entry->name, "");
    /* Without memory, a record that fails to parse is safer than codes taken for plain data. */
    const char *record = key ? json_string_value(json_object_get(file->metadata, key)) : "";
    free(key);
    return record;
}

static bool read_type(const json_t *fields, const char *key, bool real, qnt_type *type, failure *why) {
    const char *name = json_string_value(json_object_get(fields, key));
    if (qnt_type_from_name(name, type) == QNT_OK && (qnt_type_describe(*type)->kind == QNT_KIND_REAL) == real)
        return true;
    return failed(why, "the %s '%s' is not supported", key, name ? name : "");
}

static bool read_groups(const json_t *fields, quantized_form *form, failure *why) {
    const json_t *axis = json_object_get(fields, "axis");
    const json_t *block = json_object_get(fields, "block");
    qnt_encoding *encoding = &form->encoding;
    if (axis && !json_is_null(axis)) {
        if (!json_is_integer(axis) || (uint64_t)json_integer_value(axis) >= form->shape.rank)
            return failed(why, "the axis is not one of the shape's");
        encoding->granularity = QNT_PER_AXIS;
        encoding->axis = (int32_t)json_integer_value(axis);
    }
    if (block && !json_is_null(block)) {
        if (json_integer_value(block) < 1 || encoding->granularity != QNT_PER_AXIS)
            return failed(why, "a block needs a length of 1 or more, and an axis");
        encoding->granularity = QNT_PER_BLOCK;
        encoding->block = (size_t)json_integer_value(block);
    }
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    if (info->block &&
        (encoding->block != info->block || form->shape.dims[encoding->axis] % info->block != 0))
        return failed(why, "%s needs whole blocks of %zu along its axis", info->name, info->block);
    return true;
}

static bool read_layout(const json_t *fields, quantized_form *form, failure *why) {
    const char *layout = json_string_value(json_object_get(fields, "layout"));
    form->is_compressed = layout != NULL;
    return !layout || (strcmp(layout, COMPRESSED_LAYOUT) == 0 && compressed_holds(form)) ||
           failed(why, "the layout '%s' is not supported for such a tensor", layout);
}

static bool read_form(const char *record, quantized_form *form, failure *why) {
    *form = (quantized_form){0};
    json_t *fields = json_loads(record, JSON_REJECT_DUPLICATES, NULL);
    const bool ok = (json_is_object(fields) || failed(why, "not a JSON object")) &&
                    read_type(fields, "type", false, &form->encoding.type, why) &&
                    read_type(fields, "original_type", true, &form->original, why) &&
                    shape_from_json(json_object_get(fields, "shape"), &form->shape, why) &&
                    read_groups(fields, form, why) && read_layout(fields, form, why);
    json_decref(fields);
    return ok || failed_in(why, "its record in the metadata");
}

bool quantized_record_parse(const char *record, const tensor_file *file, const tensor_entry *entry,
                            quantized_form *form, const tensor_entry *parts[PART_COUNT], size_t *name_length,
                            failure *why) {
    if (!read_form(record, form, why))
        return false;
    tensor_slot expected[PART_COUNT];
    const size_t count = quantized_parts(form, entry->name, expected);
    const char *suffix = expected[PART_CODES].suffix;
    *name_length = strlen(entry->name) - strlen(suffix);
    if (*name_length > strlen(entry->name) || strcmp(entry->name + *name_length, suffix) != 0 ||
        (*suffix && tensor_file_find_joined(file, entry->name, *name_length, "")))
        return failed(why, "inconsistent: its name must end in '%s', and be the only one for that weight",
                      suffix);
    for (size_t part = 0; part < PART_COUNT; part++) {
        parts[part] = NULL;
        if (part >= count)
            continue;
        const tensor_slot *slot = &expected[part];
        const tensor_entry *found = tensor_file_find_joined(file, slot->name, *name_length, slot->suffix);
        if (!found)
            return failed(why, "'%.*s%s' is missing", (int)*name_length, slot->name, slot->suffix);
        if (found->element != slot->element || !shapes_equal(&found->shape, &slot->shape))
            return failed(why, "inconsistent: '%s' is %s %s, but the metadata calls for %s %s", found->name,
                          found->element->name, format_shape(&found->shape).text, slot->element->name,
                          format_shape(&slot->shape).text);
        if (part != PART_CODES && quantized_record_of(file, found))
            return failed(why, "inconsistent: '%s' is marked as quantized itself", found->name);
        parts[part] = found;
    }
    return true;
}
