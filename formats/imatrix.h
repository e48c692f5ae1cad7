/* The importance matrix that llama-imatrix writes, as GGUF or in its older format: for some of a model's
 * tensors, the mean square of each input that they met. */
#ifndef QNT_FORMATS_IMATRIX_H
#define QNT_FORMATS_IMATRIX_H

#include "support/failure.h"

typedef struct imatrix_entry {
    char *name;
    float *weights; /* a row for each expert; finite, and not negative */
    size_t count;
} imatrix_entry;

/* All zeros is none. */
typedef struct imatrix {
    imatrix_entry *entries; /* sorted by name; at least one */
    size_t count;
    char *dataset; /* the first text that it was measured on, or NULL */
    uint32_t chunks;
} imatrix;

/* A failure names the path, and leaves the matrix zeroed. */
bool imatrix_read(imatrix *matrix, const char *path, failure *why);
bool imatrix_parse(imatrix *matrix, const void *bytes, size_t size, const char *path, failure *why);

/* NULL if there is none. */
const imatrix_entry *imatrix_find(const imatrix *matrix, const char *name);

void imatrix_free(imatrix *matrix);

#endif
