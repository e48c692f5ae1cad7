/* Writes the header of a .safetensors or .npy file, and says where each tensor's data belongs. The data can
 * then be written in any order, from any thread, with output_write_at. */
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
    uint64_t offset; /* in the file; set with the header */
} tensor_slot;

size_t slot_size(const tensor_slot *slot);

/* The names must differ. Every tensor is aligned to its element size. `metadata` may be NULL. */
bool safetensors_write_header(output_file *output, tensor_slot *const *slots, size_t count,
                              const json_t *metadata, failure *why);

bool npy_write_header(output_file *output, tensor_slot *slot, failure *why);

#endif
