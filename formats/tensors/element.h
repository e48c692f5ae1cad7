/* The element types that tensor files hold, which are more than the library computes with. */
#ifndef QNT_FORMATS_TENSORS_ELEMENT_H
#define QNT_FORMATS_TENSORS_ELEMENT_H

#include "quantkern/tensor.h"

typedef struct element_type {
    const char *name;        /* as in NumPy and ml_dtypes, and so as in qnt_type_describe */
    const char *safetensors; /* its dtype there; NULL for ggml's blocks, which only GGUF holds as such */
    char npy_kind;           /* 'b', 'i', 'u', 'f' or 'c'; 0 if NumPy lacks the type */
    size_t bits;
} element_type;

/* These give NULL if there is no such type. Equal types are equal pointers. */
const element_type *element_named(const char *name);
const element_type *element_from_safetensors(const char *dtype);
const element_type *element_from_npy(char kind, size_t bytes);
const element_type *element_from_library(qnt_type type);

size_t element_size(const element_type *element, size_t count);

/* Whether this is one of ggml's block types; if so, *type says which. */
bool element_is_blocks(const element_type *element, qnt_type *type);

/* Whether this is float64, float32, float16 or bfloat16; if so, *type says which. */
bool element_is_real(const element_type *element, qnt_type *type);

#endif
