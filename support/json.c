#include "support/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/input.h"
#include "support/text.h"

typedef struct unicode_form {
    size_t unit; /* in bytes */
    bool big_endian;
} unicode_form;

static uint32_t unit_at(const uint8_t *bytes, unicode_form form) {
    uint32_t value = 0;
    for (size_t i = 0; i < form.unit; i++)
        value = value << 8 | bytes[form.big_endian ? i : form.unit - 1 - i];
    return value;
}

/* JSON opens with a byte-order mark or an ASCII character, and only one form reads it as such. */
static unicode_form detect_form(const uint8_t *bytes, size_t size) {
    static const unicode_form wide_forms[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (size_t i = 0; i < sizeof wide_forms / sizeof *wide_forms; i++) {
        const uint32_t first = size >= wide_forms[i].unit ? unit_at(bytes, wide_forms[i]) : 0;
        if (first == 0xFEFF || (first > 0 && first < 0x80))
            return wide_forms[i];
    }
    return (unicode_form){1, false};
}

static json_t *parse_utf8(const char *text, size_t size, failure *why) {
    const size_t mark = size >= 3 && memcmp(text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (size == mark) {
        failed(why, "not valid JSON: it is empty");
        return NULL;
    }
    json_error_t error;
    json_t *value = json_loadb(text + mark, size - mark, JSON_REJECT_DUPLICATES, &error);
    if (!value)
        failed(why, "not valid JSON: line %d, column %d: %s", error.line, error.column, error.text);
    return value;
}

/* A lone surrogate or a value past Unicode becomes ill-formed UTF-8, which the parser then locates. */
static size_t transcode(const uint8_t *bytes, size_t size, unicode_form form, char *text) {
    size_t length = 0;
    for (size_t at = 0; at + form.unit <= size; at += form.unit) {
        uint32_t character = unit_at(bytes + at, form);
        if (form.unit == 2 && character >> 10 == 0xD800 >> 10 && at + 4 <= size) {
            const uint32_t low = unit_at(bytes + at + 2, form);
            if (low >> 10 == 0xDC00 >> 10) {
                character = 0x10000 + ((character & 0x3FF) << 10 | (low & 0x3FF));
                at += 2;
            }
        }
        length += utf8_encode(character > 0x10FFFF ? 0xD800 : character, text + length);
    }
    return length;
}

json_t *json_parse(const void *bytes, size_t size, failure *why) {
    const unicode_form form = detect_form(bytes, size);
    if (form.unit == 1)
        return parse_utf8(bytes, size, why);
    char *text = malloc(2 * size);
    if (!text) {
        failed_memory(why);
        return NULL;
    }
    json_t *value = parse_utf8(text, transcode(bytes, size, form, text), why);
    free(text);
    return value;
}

json_t *json_read_file(const char *path, failure *why) {
    input_file input;
    if (!input_open(&input, path, why))
        return NULL;
    json_t *value = json_parse(input.bytes, input.size, why);
    input_close(&input);
    if (!value)
        failed_in(why, "%s", path);
    return value;
}

bool json_write(output_file *output, const json_t *value, failure *why) {
    char *text = json_dumps(value, JSON_INDENT(2));
    if (!text)
        return failed_memory(why);
    const bool ok = output_write(output, text, strlen(text), why) && output_write(output, "\n", 1, why);
    free(text);
    return ok;
}

bool json_write_file(const char *path, const json_t *value, failure *why) {
    output_file *output = output_open(path, why);
    if (output && json_write(output, value, why))
        return output_commit(output, why);
    output_discard(output);
    return false;
}

json_t *json_text(const char *text) {
    char *repaired = utf8_repaired(text);
    json_t *value = json_string(repaired);
    free(repaired);
    return value;
}

json_t *json_finite(double value) { return isfinite(value) ? json_real(value) : json_null(); }
