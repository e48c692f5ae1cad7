/* What the readers of the three formats offer to reader.c and load.c. Failures leave out the file's name. */
#ifndef QNT_FORMATS_TENSORS_PARSERS_H
#define QNT_FORMATS_TENSORS_PARSERS_H

#include "formats/tensors/reader.h"

#define NPY_MAGIC "\x93NUMPY"
#define SAFETENSORS_METADATA "__metadata__"

/* NumPy itself refuses headers over 10,000 bytes unless told otherwise. */
#define NPY_HEADER_LIMIT ((size_t)1 << 17)
#define NPY_LONGEST_PREFIX 12

static inline uint64_t read_little_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    while (size > 0)
        value = value << 8 | bytes[--size];
    return value;
}

/* Gives the file `count` zeroed entries. */
bool allocate_entries(tensor_file *file, size_t count, failure *why);

/* Sets count and size from the element type and shape. */
bool measure_entry(tensor_entry *entry, failure *why);

/* The size of prefix and header together, from the first NPY_LONGEST_PREFIX of the array's `size` bytes. */
bool npy_header_size(const uint8_t *bytes, size_t size, size_t *header_size, failure *why);

/* Fills all of the entry but its name. Only the header is read; the array's `size` must agree with it. */
bool npy_parse(const uint8_t *bytes, size_t size, tensor_entry *entry, failure *why);

bool npz_parse(tensor_file *file, failure *why);
bool npz_extract(const tensor_file *file, const tensor_entry *entry, void *data, failure *why);
void npz_close(tensor_file *file);

bool safetensors_parse(tensor_file *file, failure *why);

#endif
