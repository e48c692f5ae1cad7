/* Writes the header of a .safetensors or .npy file, and says where each tensor's data belongs. The data can
 * then be written in any order, from any thread, with slot_write. */
#ifndef QNT_FORMATS_TENSORS_WRITER_H
#define QNT_FORMATS_TENSORS_WRITER_H

#include "formats/tensors/element.h"
#include "formats/tensors/shape.h"
#include "support/output.h"

typedef struct tensor_slot {
    const char *name;   /* valid UTF-8 */
    const char *suffix; /* follows the name; needs no JSON escapes */
    const element_type *element;
    tensor_shape shape;

    /* Set with the header. */
    output_file *output;
    uint64_t offset;
} tensor_slot;

size_t slot_size(const tensor_slot *slot);

/* Writes part of the tensor's data, `at` bytes into it. Without a header, as in a dry run, it does nothing.
 */
bool slot_write(const tensor_slot *slot, size_t at, const void *bytes, size_t size, failure *why);

/* The names must differ. Every tensor is aligned to its element size. `metadata` may be NULL. */
bool safetensors_write_header(output_file *output, tensor_slot *const *slots, size_t count,
                              const json_t *metadata, failure *why);

bool npy_write_header(output_file *output, tensor_slot *slot, failure *why);

#endif
