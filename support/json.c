#include "support/json.h"

#include <iconv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "support/input.h"
#include "support/text.h"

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

/* JSON opens with a byte-order mark or an ASCII character, so its first bytes name its encoding. */
static const char *wide_encoding(const uint8_t *bytes, size_t size) {
    if (size < 4)
        return NULL;
    if (bytes[0] == 0 || bytes[0] == 0xFE)
        return bytes[1] ? "UTF-16BE" : "UTF-32BE";
    if (bytes[1] == 0 || bytes[1] == 0xFE)
        return bytes[2] || bytes[3] ? "UTF-16LE" : "UTF-32LE";
    return NULL;
}

static json_t *parse_wide(const char *encoding, const void *bytes, size_t size, failure *why) {
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1) {
        failed_errno(why, "this system cannot convert %s; save the file as UTF-8", encoding);
        return NULL;
    }
    char *from = (char *)bytes;
    size_t unread = size;
    size_t room = 2 * size;
    char *text = malloc(room);
    char *end = text;
    json_t *value = NULL;
    if (!text)
        failed_memory(why);
    else if (iconv(converter, &from, &unread, &end, &room) == (size_t)-1)
        failed(why, "not valid JSON: byte %zu is not %s", size - unread, encoding);
    else
        value = parse_utf8(text, (size_t)(end - text), why);
    free(text);
    iconv_close(converter);
    return value;
}

json_t *json_parse(const void *bytes, size_t size, failure *why) {
    const char *encoding = wide_encoding(bytes, size);
    return encoding ? parse_wide(encoding, bytes, size, why) : parse_utf8(bytes, size, why);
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

json_t *json_text(const char *text) {
    char *repaired = utf8_repaired(text);
    json_t *value = json_string(repaired);
    free(repaired);
    return value;
}

json_t *json_finite(double value) { return isfinite(value) ? json_real(value) : json_null(); }

json_t *json_appended(json_t *list, json_t *item) {
    if (json_array_append_new(list, item) == 0)
        return list;
    json_decref(list);
    return NULL;
}
