/* Moves the axis of a type's prescribed blocks to the end, where the library takes them, and back. */
#ifndef QNT_MODELS_CHECKPOINT_TRANSPOSE_H
#define QNT_MODELS_CHECKPOINT_TRANSPOSE_H

#include "formats/tensors/quantized.h"

/* From the form's order of elements to that of stored_form, or the reverse. `width` is an element's bytes. */
void move_axis(const quantized_form *form, bool to_stored, size_t width, const void *from, void *to);

#endif
