#include "formats/tensors/quantized.h"

#include <stdlib.h>
#include <string.h>

#define VERSION_KEY "quantkern.format_version"
#define RECORD_PREFIX "quantkern.tensor."
#define TEXT_OF(number) #number
#define VERSION_TEXT(number) TEXT_OF(number)

const char *const quantized_suffixes[PART_COUNT] = {"", "_scale", "_zero_point"};

const element_type *unpacked_element(qnt_type type) {
    const qnt_type_info *info = qnt_type_describe(type);
    if (info->kind == QNT_KIND_INTEGER && info->bits >= 8)
        return element_from_library(type);
    return element_from_library(info->kind == QNT_KIND_INTEGER && info->min < 0 ? QNT_INT8 : QNT_UINT8);
}

/* Codes of whole bytes keep their own type. A microscaled type's is the minifloat with the same extremes. */
static const element_type *codes_element(const qnt_type_info *info) {
    const qnt_type_kind kind = info->kind == QNT_KIND_INTEGER ? QNT_KIND_INTEGER : QNT_KIND_MINIFLOAT;
    if (info->bits < 8 || info->kind == QNT_KIND_SELF_SCALED)
        return NULL;
    for (qnt_type type = 0; qnt_type_describe(type); type++) {
        const qnt_type_info *other = qnt_type_describe(type);
        if (other->kind == kind && other->bits == info->bits && other->max == info->max)
            return element_from_library(type);
    }
    return NULL;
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

size_t quantized_parts(const quantized_form *form, const char *name, tensor_slot parts[PART_COUNT]) {
    const qnt_type_info *info = qnt_type_describe(form->encoding.type);
    const element_type *codes = codes_element(info);
    const element_type *const elements[PART_COUNT] = {codes ? codes : element_from_library(QNT_UINT8),
                                                      element_from_library(QNT_FLOAT32),
                                                      unpacked_element(form->encoding.type)};
    const size_t count = info->kind == QNT_KIND_INTEGER ? 3 : info->kind == QNT_KIND_SELF_SCALED ? 1 : 2;
    for (size_t part = 0; part < count; part++)
        parts[part] = (tensor_slot){.name = name,
                                    .suffix = quantized_suffixes[part],
                                    .element = elements[part],
                                    .shape = params_shape(form)};
    parts[PART_CODES].shape = codes ? form->shape : packed_shape(form);
    return count;
}

static char *record_key(const char *name) {
    char *key;
    return asprintf(&key, RECORD_PREFIX "%s", name) < 0 ? NULL : key;
}

bool quantized_record_add(json_t *metadata, const char *name, const quantized_form *form, failure *why) {
    const qnt_encoding *encoding = &form->encoding;
    char axis[16] = "null";
    char block[24] = "null";
    if (encoding->granularity != QNT_PER_TENSOR)
        snprintf(axis, sizeof axis, "%d", encoding->axis);
    if (encoding->granularity == QNT_PER_BLOCK)
        snprintf(block, sizeof block, "%zu", encoding->block);
    char *key = record_key(name);
    const bool ok =
        json_object_set_new(metadata, VERSION_KEY, json_string(VERSION_TEXT(QUANTIZED_FORMAT_VERSION))) ==
            0 &&
        json_object_set_new(
            metadata, key,
            json_sprintf("{\"type\":\"%s\",\"original_type\":\"%s\",\"shape\":%s,\"axis\":%s,\"block\":%s}",
                         qnt_type_describe(encoding->type)->name, qnt_type_describe(form->original)->name,
                         format_shape(&form->shape).text, axis, block)) == 0;
    free(key);
    return ok || failed_memory(why);
}

static const char *recorded_name(const char *key) {
    return strncmp(key, RECORD_PREFIX, strlen(RECORD_PREFIX)) == 0 ? key + strlen(RECORD_PREFIX) : NULL;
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
    if (version && strcmp(version, VERSION_TEXT(QUANTIZED_FORMAT_VERSION)) != 0)
        return failed(why,
                      "%s: its quantized tensors have format version '%s', but this release reads only %d",
                      file->path, version, QUANTIZED_FORMAT_VERSION);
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
    if (!json_object_get(file->metadata, VERSION_KEY))
        return NULL;
    char *key = record_key(entry->name);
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
    if (info->block && (encoding->block != info->block || (size_t)encoding->axis + 1 != form->shape.rank ||
                        form->shape.dims[encoding->axis] % info->block != 0))
        return failed(why, "%s needs whole blocks of %zu along the last axis", info->name, info->block);
    return true;
}

static bool read_form(const char *record, quantized_form *form, failure *why) {
    *form = (quantized_form){0};
    json_t *fields = json_loads(record, JSON_REJECT_DUPLICATES, NULL);
    const bool ok = (json_is_object(fields) || failed(why, "not a JSON object")) &&
                    read_type(fields, "type", false, &form->encoding.type, why) &&
                    read_type(fields, "original_type", true, &form->original, why) &&
                    shape_from_json(json_object_get(fields, "shape"), &form->shape, why) &&
                    read_groups(fields, form, why);
    json_decref(fields);
    return ok || failed_in(why, "its record in the metadata");
}

bool quantized_record_parse(const char *record, const tensor_file *file, const tensor_entry *entry,
                            quantized_form *form, const tensor_entry *parts[PART_COUNT], failure *why) {
    if (!read_form(record, form, why))
        return false;
    tensor_slot expected[PART_COUNT];
    const size_t count = quantized_parts(form, entry->name, expected);
    for (size_t part = 0; part < PART_COUNT; part++) {
        parts[part] = NULL;
        if (part >= count)
            continue;
        const tensor_slot *slot = &expected[part];
        const tensor_entry *found =
            tensor_file_find_joined(file, slot->name, strlen(slot->name), slot->suffix);
        if (!found)
            return failed(why, "'%s%s' is missing", slot->name, slot->suffix);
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
