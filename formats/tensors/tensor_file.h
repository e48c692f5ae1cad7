/* The list of tensors in an open file, which its container's parser fills in. */
#ifndef QNT_FORMATS_TENSORS_TENSOR_FILE_H
#define QNT_FORMATS_TENSORS_TENSOR_FILE_H

#include "formats/byte_reader.h"
#include "formats/tensors/element.h"
#include "formats/tensors/shape.h"
#include "support/input.h"

#define TENSOR_HEADER_LIMIT 100000000

typedef struct tensor_entry {
    char *name; /* valid UTF-8, unique in its file */
    const element_type *element;
    tensor_shape shape;
    size_t count; /* of elements */
    size_t size;  /* in bytes */

    /* Private: where and how it is stored. */
    size_t offset, member;
    bool big_endian, column_major;
} tensor_entry;

typedef struct tensor_file {
    char *path;
    const struct container *container;
    tensor_entry *entries; /* in the order of their data */
    size_t count;
    json_t *metadata; /* an object of strings, or NULL; gguf.h says what GGUF's hold */
    json_t *texts;    /* the names of an .npz file's arrays of text or dates, which get no entry; or NULL */

    /* Private. */
    input_file input;
    bool borrowed;
    struct zip *archive;
    const tensor_entry **by_name;
    size_t read_begin, read_end; /* the bytes whose pages are still to be given back */
} tensor_file;

/* NULL if there is none. */
const tensor_entry *tensor_file_find(const tensor_file *file, const char *name);

/* The same for the name made of the first `length` bytes of `name`, then `suffix`. */
const tensor_entry *tensor_file_find_joined(const tensor_file *file, const char *name, size_t length,
                                            const char *suffix);

/* Puts the file's and the tensor's name before a failure's message, and returns false. */
bool failed_in_tensor(failure *why, const tensor_file *file, const tensor_entry *entry);

/* ---- For parsers ---- */

/* Gives the file `count` zeroed entries. */
bool allocate_entries(tensor_file *file, size_t count, failure *why);

/* Sets count and size from the element type and shape. */
bool measure_entry(tensor_entry *entry, failure *why);

/* Makes the names ready to be found. They must differ. */
bool index_names(tensor_file *file, failure *why);

#endif
