/* Reading a case's fields. */
#include <ctype.h>
#include <stdlib.h>

#include "kernels/scalar.h"
#include "verify/known_answers/op.h"

bool op_has(const op_case *c, const char *key) { return json_object_get(c->fields, key) != NULL; }

const json_t *op_field(op_case *c, const char *key) {
    if (!op_has(c, key))
        op_fail(c, "\"%s\" is missing", key);
    return json_object_get(c->fields, key);
}

bool op_flag(op_case *c, const char *key) {
    const json_t *value = op_field(c, key);
    if (!json_is_boolean(value))
        op_fail(c, "\"%s\" must be true or false", key);
    return json_is_true(value);
}

const char *op_text(op_case *c, const char *key) {
    const char *text = json_string_value(op_field(c, key));
    if (!text)
        op_fail(c, "\"%s\" must be a string", key);
    return text;
}

size_t op_choice(op_case *c, const char *key, const char *const *names) {
    const char *text = op_text(c, key);
    for (size_t i = 0; names[i]; i++) {
        if (strcmp(text, names[i]) == 0)
            return i;
    }
    op_fail(c, "\"%s\" cannot be \"%s\"", key, text);
}

qnt_ties op_ties(op_case *c) {
    static const char *const names[] = {[QNT_TIES_EVEN] = "even", [QNT_TIES_AWAY] = "away", NULL};
    return op_has(c, "ties") ? (qnt_ties)op_choice(c, "ties", names) : QNT_TIES_EVEN;
}

static double number_in(op_case *c, const json_t *value, const char *what) {
    const char *text = json_string_value(value);
    if (json_is_number(value))
        return json_number_value(value);
    if (text && (strcmp(text, "nan") == 0 || strcmp(text, "inf") == 0 || strcmp(text, "-inf") == 0))
        return strtod(text, NULL);
    op_fail(c, "\"%s\" holds something that is not a number", what);
}

static int64_t integer_in(op_case *c, const json_t *value, const char *what, int64_t min, int64_t max) {
    const json_int_t integer = json_integer_value(value);
    if (!json_is_integer(value) || integer < min || integer > max)
        op_fail(c, "\"%s\" holds something that is not an integer from %lld to %lld", what, (long long)min,
                (long long)max);
    return integer;
}

double op_double(op_case *c, const char *key) { return number_in(c, op_field(c, key), key); }
float op_float(op_case *c, const char *key) { return (float)op_double(c, key); }

int64_t op_integer(op_case *c, const char *key, int64_t min, int64_t max) {
    return integer_in(c, op_field(c, key), key, min, max);
}

int32_t op_int32(op_case *c, const char *key) { return (int32_t)op_integer(c, key, INT32_MIN, INT32_MAX); }
size_t op_size(op_case *c, const char *key) { return (size_t)op_integer(c, key, 0, INT32_MAX); }

static size_t list_length(op_case *c, const json_t *list, const char *what) {
    if (!json_is_array(list))
        op_fail(c, "\"%s\" must be a list", what);
    return json_array_size(list);
}

double *op_doubles_in(op_case *c, const json_t *list, const char *what, size_t *n) {
    *n = list_length(c, list, what);
    double *values = op_allocate(c, *n, sizeof *values);
    for (size_t i = 0; i < *n; i++)
        values[i] = number_in(c, json_array_get(list, i), what);
    return values;
}

double *op_doubles(op_case *c, const char *key, size_t *n) {
    return op_doubles_in(c, op_field(c, key), key, n);
}

float *op_floats(op_case *c, const char *key, size_t *n) {
    const double *wide = op_doubles(c, key, n);
    float *values = op_allocate(c, *n, sizeof *values);
    for (size_t i = 0; i < *n; i++)
        values[i] = (float)wide[i];
    return values;
}

void *op_codes(op_case *c, const char *key, qnt_type type, size_t *n) {
    const json_t *list = op_field(c, key);
    const qnt_type_info *info = qnt_type_describe(type);
    *n = list_length(c, list, key);
    void *codes = op_allocate(c, *n, qnt_element_size(type));
    for (size_t i = 0; i < *n; i++)
        qnt_store_code(codes, i, type,
                       (int32_t)integer_in(c, json_array_get(list, i), key, info->min, info->max));
    return codes;
}

uint8_t *op_hex(op_case *c, const char *key, size_t *n) {
    const char *text = op_text(c, key);
    *n = qnt_divide_up(strlen(text), 2);
    uint8_t *bytes = op_allocate(c, *n, 1);
    for (size_t i = 0; i < *n; i++) {
        const char pair[] = {text[2 * i], text[2 * i + 1], '\0'};
        if (!isxdigit((unsigned char)pair[0]) || !isxdigit((unsigned char)pair[1]))
            op_fail(c, "\"%s\" must be pairs of hexadecimal digits", key);
        bytes[i] = (uint8_t)strtoul(pair, NULL, 16);
    }
    return bytes;
}
