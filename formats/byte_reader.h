/* Reads little-endian fields from the front of some bytes. */
#ifndef QNT_FORMATS_BYTE_READER_H
#define QNT_FORMATS_BYTE_READER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Past the end every read gives 0 or NULL, so `ran_out` need only be checked now and then. */
typedef struct byte_reader {
    const uint8_t *at;
    size_t left;
    bool ran_out;
} byte_reader;

/* Not terminated. */
typedef struct text_span {
    const char *text;
    size_t size;
} text_span;

static inline uint64_t read_little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size > 0)
        value = value << 8 | bytes[--size];
    return value;
}

static inline const uint8_t *take_bytes(byte_reader *reader, uint64_t count, size_t width) {
    reader->ran_out |= count > reader->left / width;
    if (reader->ran_out)
        return NULL;
    const uint8_t *bytes = reader->at;
    reader->at += count * width;
    reader->left -= count * width;
    return bytes;
}

static inline uint64_t take_integer(byte_reader *reader, size_t width) {
    const uint8_t *bytes = take_bytes(reader, 1, width);
    return bytes ? read_little_endian(bytes, width) : 0;
}

/* A length of `width` bytes, then that much text. */
static inline text_span take_text(byte_reader *reader, size_t width) {
    const uint64_t size = take_integer(reader, width);
    const uint8_t *text = take_bytes(reader, size, 1);
    return (text_span){(const char *)text, text ? (size_t)size : 0};
}

#endif
