/* The header of an .npy array, which is also each member of an .npz file. */
#ifndef QNT_FORMATS_TENSORS_NPY_H
#define QNT_FORMATS_TENSORS_NPY_H

#include "formats/tensors/container.h"

/* NumPy itself refuses headers over 10,000 bytes unless told otherwise. */
#define NPY_HEADER_LIMIT ((size_t)1 << 17)
#define NPY_LONGEST_PREFIX 12

/* The size of prefix and header together, from the first NPY_LONGEST_PREFIX of the array's `size` bytes. */
bool npy_header_size(const uint8_t *bytes, size_t size, size_t *header_size, failure *why);

/* Fills all of the entry but its name. Only the header is read; the array's `size` must agree with it. */
bool npy_parse(const uint8_t *bytes, size_t size, tensor_entry *entry, failure *why);

/* The entry's element type after npy_parse has refused an array of text or dates. */
extern const element_type npy_text;

#endif
