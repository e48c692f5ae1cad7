/* The metadata of a GGUF file, and the files of a split one.
 *
 * Metadata is a JSON object in the file's order. Each value is a string of bytes: the value's type and
 * contents as the file has them. So what this program does not understand is still copied exactly. */
#ifndef QNT_FORMATS_TENSORS_GGUF_H
#define QNT_FORMATS_TENSORS_GGUF_H

#include "formats/tensors/container.h"

extern const container gguf_container;

typedef enum gguf_type {
    GGUF_UINT8,
    GGUF_INT8,
    GGUF_UINT16,
    GGUF_INT16,
    GGUF_UINT32,
    GGUF_INT32,
    GGUF_FLOAT32,
    GGUF_BOOL,
    GGUF_STRING,
    GGUF_ARRAY,
    GGUF_UINT64,
    GGUF_INT64,
    GGUF_FLOAT64,
    GGUF_TYPE_COUNT
} gguf_type;

#define GGUF_SPLIT_NUMBER "split.no"
#define GGUF_SPLIT_COUNT "split.count"
#define GGUF_SPLIT_TENSORS "split.tensors.count"

/* Reads `count` keys and their values from the front of the bytes. */
bool gguf_read_metadata(byte_reader *reader, uint64_t count, json_t *metadata, failure *why);

/* Both take the first entry of an array. Without such a value, they give `otherwise`, and NULL text. */
uint64_t gguf_get_count(const json_t *metadata, const char *key, uint64_t otherwise);
text_span gguf_get_text(const json_t *metadata, const char *key);

/* A key that exists moves to the end, as in llama.cpp. False without memory. */
bool gguf_set_integer(json_t *metadata, const char *key, gguf_type type, uint64_t value);
bool gguf_set_text(json_t *metadata, const char *key, text_span text);

#endif
