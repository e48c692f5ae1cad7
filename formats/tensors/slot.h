/* A tensor's place in an output file. Once the container has written its header, the data can be written in
 * any order, from any thread. */
#ifndef QNT_FORMATS_TENSORS_SLOT_H
#define QNT_FORMATS_TENSORS_SLOT_H

#include "formats/tensors/element.h"
#include "formats/tensors/shape.h"
#include "quantkern/quantize.h"
#include "support/output.h"

/* The tensors that a quantized one may be stored as. Those that it has come first. */
enum { PART_CODES, PART_SCALES, PART_ZERO_POINTS, PART_SHAPE, PART_COUNT };

typedef struct quantized_form {
    /* Per tensor, axis or block. The axis is not negative, and a prescribed block is stated. */
    qnt_encoding encoding;
    qnt_type original; /* the real type to restore */
    tensor_shape shape;
    bool is_compressed; /* in the layout of compressed-tensors, not our own */
} quantized_form;

typedef struct tensor_slot {
    const char *name;   /* valid UTF-8 */
    const char *suffix; /* follows the name; needs no JSON escapes */
    const element_type *element;
    tensor_shape shape;
    const quantized_form *form; /* what the codes stand for; NULL unless it holds new codes */

    /* Set with the header. */
    output_file *output;
    uint64_t offset;
} tensor_slot;

static inline size_t slot_size(const tensor_slot *slot) {
    return element_size(slot->element, shape_count(&slot->shape));
}

/* Writes part of the data, `at` bytes into it. Without a header, as in a dry run, it does nothing. */
static inline bool slot_write(const tensor_slot *slot, size_t at, const void *bytes, size_t size,
                              failure *why) {
    return !slot->output || output_write_at(slot->output, slot->offset + at, bytes, size, why);
}

#endif
