#include "formats/mnn/protobuf_json.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Whether key is the lowerCamelCase form of a snake_case name. */
static bool is_camel_case_of(const char *key, const char *name) {
    for (; *name; key++, name++) {
        const int expected = *name == '_' ? toupper((unsigned char)*++name) : *name;
        if (*key != expected)
            return false;
    }
    return *key == '\0';
}

static bool find_value(json_t *object, const char *name, json_t **found, failure *why) {
    const char *key;
    json_t *value;
    *found = NULL;
    json_object_foreach(object, key, value) {
        if (json_is_null(value) || (strcmp(key, name) != 0 && !is_camel_case_of(key, name)))
            continue;
        if (*found)
            return failed(why, "'%s' is given in both of its spellings", name);
        *found = value;
    }
    return true;
}

static bool read_number(const json_t *value, double *number) {
    if (json_is_number(value)) {
        *number = json_number_value(value);
        return true;
    }
    const char *text = json_string_value(value);
    char *end = NULL;
    if (text)
        *number = strtod(text, &end);
    return end != text && *end == '\0';
}

static bool read_int32(const json_t *value, int32_t *target) {
    double number;
    if (!read_number(value, &number) || !(number >= INT32_MIN && number <= INT32_MAX))
        return false;
    *target = (int32_t)number;
    return *target == number;
}

static bool read_float(const json_t *value, float *target) {
    double number;
    if (!read_number(value, &number))
        return false;
    *target = (float)number;
    return isfinite(*target) || !isfinite(number);
}

static bool read_bool(const json_t *value, protobuf_c_boolean *target) {
    const char *text = json_is_string(value) ? json_string_value(value) : "";
    *target = json_is_true(value) || strcmp(text, "true") == 0;
    return *target || json_is_false(value) || strcmp(text, "false") == 0;
}

static bool read_enum(const ProtobufCEnumDescriptor *type, const json_t *value, int32_t *target,
                      failure *why) {
    const char *name = json_is_string(value) ? json_string_value(value) : "";
    const ProtobufCEnumValue *known = protobuf_c_enum_descriptor_get_value_by_name(type, name);
    if (known)
        *target = known->value;
    if (known || read_int32(value, target))
        return true;
    failed(why, "expected one of");
    for (unsigned i = 0; i < type->n_values; i++)
        failed(why, "%s %s", why->message, type->values[i].name);
    return false;
}

static bool read_string(const json_t *value, char **target, failure *why) {
    if (!json_is_string(value))
        return failed(why, "expected a string");
    *target = strdup(json_string_value(value));
    return *target || failed_memory(why);
}

/* The recursion is no deeper than the message types, which must have no cycles. */
/* NOLINTBEGIN(misc-no-recursion) */
static bool read_value(const ProtobufCFieldDescriptor *field, json_t *value, void *target, failure *why) {
    switch (field->type) {
    case PROTOBUF_C_TYPE_MESSAGE:
        *(ProtobufCMessage **)target = protobuf_from_json(field->descriptor, value, why);
        return *(ProtobufCMessage **)target != NULL;
    case PROTOBUF_C_TYPE_STRING: return read_string(value, target, why);
    case PROTOBUF_C_TYPE_ENUM: return read_enum(field->descriptor, value, target, why);
    case PROTOBUF_C_TYPE_BOOL: return read_bool(value, target) || failed(why, "expected true or false");
    case PROTOBUF_C_TYPE_FLOAT: return read_float(value, target) || failed(why, "expected a float32 number");
    default: return read_int32(value, target) || failed(why, "expected a 32-bit integer");
    }
}

static bool holds_pointers(const ProtobufCFieldDescriptor *field) {
    return field->type == PROTOBUF_C_TYPE_MESSAGE || field->type == PROTOBUF_C_TYPE_STRING;
}

static bool read_repeated(const ProtobufCFieldDescriptor *field, json_t *list, void **items, size_t *count,
                          failure *why) {
    /* Like protobuf's own parser, take a lone value for a list of one. */
    const size_t length = json_is_array(list) ? json_array_size(list) : 1;
    const size_t size = holds_pointers(field) ? sizeof(void *) : sizeof(int32_t);
    *items = calloc(length + 1, size);
    if (!*items)
        return failed_memory(why);
    for (; *count < length; ++*count) {
        json_t *value = json_is_array(list) ? json_array_get(list, *count) : list;
        if (!read_value(field, value, (char *)*items + *count * size, why))
            return failed_in(why, "%s[%zu]", field->name, *count);
    }
    return true;
}

static bool read_field(const ProtobufCFieldDescriptor *field, json_t *object, void *message, failure *why) {
    void *target = (char *)message + field->offset;
    void *quantifier = (char *)message + field->quantifier_offset;
    json_t *value;
    if (!find_value(object, field->name, &value, why))
        return false;
    if (!value)
        return true;
    if (field->label == PROTOBUF_C_LABEL_REPEATED)
        return read_repeated(field, value, target, quantifier, why);
    if (!holds_pointers(field))
        *(protobuf_c_boolean *)quantifier = true;
    return read_value(field, value, target, why) || failed_in(why, "%s", field->name);
}

ProtobufCMessage *protobuf_from_json(const ProtobufCMessageDescriptor *type, json_t *object, failure *why) {
    if (!json_is_object(object)) {
        failed(why, "expected an object");
        return NULL;
    }
    ProtobufCMessage *message = malloc(type->sizeof_message);
    if (!message) {
        failed_memory(why);
        return NULL;
    }
    protobuf_c_message_init(type, message);
    for (unsigned i = 0; i < type->n_fields; i++) {
        if (!read_field(&type->fields[i], object, message, why)) {
            protobuf_c_message_free_unpacked(message, NULL);
            return NULL;
        }
    }
    return message;
}
/* NOLINTEND(misc-no-recursion) */
