/* A tensor's extents. */
#ifndef QNT_FORMATS_TENSORS_SHAPE_H
#define QNT_FORMATS_TENSORS_SHAPE_H

#include <jansson.h>

#include "quantkern/tensor.h"
#include "support/failure.h"

typedef struct tensor_shape {
    size_t rank;
    size_t dims[QNT_MAX_RANK];
} tensor_shape;

/* Adds a last axis. Refuses a rank over the limit and an element count that overflows. */
bool shape_append(tensor_shape *shape, uint64_t extent, failure *why);

size_t shape_count(const tensor_shape *shape);
bool shapes_equal(const tensor_shape *a, const tensor_shape *b);
qnt_tensor shape_view(const tensor_shape *shape, qnt_type type, const void *data);

bool shape_from_json(const json_t *extents, tensor_shape *shape, failure *why);
json_t *shape_to_json(const tensor_shape *shape);

/* "[3,5]". Use it as format_shape(shape).text. */
typedef struct shape_text {
    char text[QNT_MAX_RANK * 21 + 3];
} shape_text;
shape_text format_shape(const tensor_shape *shape);

#endif
