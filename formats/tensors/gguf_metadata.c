#include "formats/tensors/gguf.h"

#include <inttypes.h>
#include <stdlib.h>

enum { MOST_KEYS = 1 << 16, LONGEST_KEY = 65535, DEEPEST_ARRAY = 8 };

/* 0 for strings and arrays. */
static const size_t widths[GGUF_TYPE_COUNT] = {1, 1, 2, 2, 4, 4, 4, 1, 0, 0, 8, 8, 8};

static bool skip_values(byte_reader *reader, uint64_t type, uint64_t count, int depth, failure *why) {
    if (type >= GGUF_TYPE_COUNT)
        return failed(why, "its type %" PRIu64 " is not one of GGUF's", type);
    if (depth > DEEPEST_ARRAY)
        return failed(why, "its arrays are nested over the limit of %d deep", DEEPEST_ARRAY);
    if (widths[type])
        take_bytes(reader, count, widths[type]);
    for (; !widths[type] && count > 0 && !reader->ran_out; count--) {
        if (type == GGUF_STRING) {
            take_text(reader, 8);
            continue;
        }
        const uint64_t inner = take_integer(reader, 4);
        if (!skip_values(reader, inner, take_integer(reader, 8), depth + 1, why))
            return false;
    }
    return true;
}

static bool read_value(byte_reader *reader, const char *key, json_t *metadata, failure *why) {
    const uint8_t *start = reader->at;
    if (json_object_get(metadata, key))
        return failed(why, "it stands twice");
    if (!skip_values(reader, take_integer(reader, 4), 1, 0, why))
        return false;
    json_t *value = json_stringn_nocheck((const char *)start, (size_t)(reader->at - start));
    return json_object_set_new_nocheck(metadata, key, value) == 0 || failed_memory(why);
}

bool gguf_read_metadata(byte_reader *reader, uint64_t count, json_t *metadata, failure *why) {
    if (count > MOST_KEYS)
        return failed(why, "it claims %" PRIu64 " metadata keys, over the limit of %d", count, MOST_KEYS);
    bool ok = true;
    for (; ok && count > 0; count--) {
        const text_span span = take_text(reader, 8);
        if (reader->ran_out)
            break;
        if (span.size == 0 || span.size > LONGEST_KEY || memchr(span.text, 0, span.size))
            return failed(why, "a metadata key is empty, holds a zero byte or is over %d bytes", LONGEST_KEY);
        char *key = strndup(span.text, span.size);
        ok = key ? read_value(reader, key, metadata, why) || failed_in(why, "metadata key '%s'", key)
                 : failed_memory(why);
        free(key);
    }
    return ok;
}

/* GGUF_TYPE_COUNT if there is no such key, or an empty array. */
static gguf_type find_value(const json_t *metadata, const char *key, byte_reader *reader) {
    const json_t *value = json_object_get(metadata, key);
    *reader = (byte_reader){(const uint8_t *)json_string_value(value), json_string_length(value), false};
    uint64_t type = take_integer(reader, 4);
    if (type == GGUF_ARRAY) {
        type = take_integer(reader, 4);
        take_integer(reader, 8);
    }
    return reader->left > 0 ? (gguf_type)type : GGUF_TYPE_COUNT;
}

uint64_t gguf_get_count(const json_t *metadata, const char *key, uint64_t otherwise) {
    byte_reader reader;
    const gguf_type type = find_value(metadata, key, &reader);
    return type <= GGUF_INT32 || type == GGUF_UINT64 || type == GGUF_INT64
               ? take_integer(&reader, widths[type])
               : otherwise;
}

text_span gguf_get_text(const json_t *metadata, const char *key) {
    byte_reader reader;
    return find_value(metadata, key, &reader) == GGUF_STRING ? take_text(&reader, 8) : (text_span){0};
}

/* A string's number is its length. */
static bool set_value(json_t *metadata, const char *key, uint32_t type, uint64_t number, text_span text) {
    const size_t head = sizeof type + (widths[type] ? widths[type] : sizeof number);
    char *bytes = malloc(head + text.size);
    if (!bytes)
        return false;
    memcpy(bytes, &type, sizeof type);
    memcpy(bytes + sizeof type, &number, head - sizeof type);
    memcpy(bytes + head, text.text, text.size);
    json_object_del(metadata, key);
    const bool ok = json_object_set_new(metadata, key, json_stringn_nocheck(bytes, head + text.size)) == 0;
    free(bytes);
    return ok;
}

bool gguf_set_integer(json_t *metadata, const char *key, gguf_type type, uint64_t value) {
    return set_value(metadata, key, type, value, (text_span){"", 0});
}

bool gguf_set_text(json_t *metadata, const char *key, text_span text) {
    return set_value(metadata, key, GGUF_STRING, text.size, text);
}
