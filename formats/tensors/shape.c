#include "formats/tensors/shape.h"

#include <string.h>

bool shape_append(tensor_shape *shape, uint64_t extent, failure *why) {
    if (shape->rank == QNT_MAX_RANK)
        return failed(why, "its rank is over the limit of %d", QNT_MAX_RANK);
    shape->dims[shape->rank++] = (size_t)extent;
    const qnt_tensor view = shape_view(shape, QNT_FLOAT32, NULL);
    size_t count;
    if (extent > PTRDIFF_MAX || qnt_element_count(&view, &count) != QNT_OK)
        return failed(why, "its shape is too large");
    return true;
}

size_t shape_count(const tensor_shape *shape) {
    size_t count = 1;
    for (size_t axis = 0; axis < shape->rank; axis++)
        count *= shape->dims[axis];
    return count;
}

bool shapes_equal(const tensor_shape *a, const tensor_shape *b) {
    return a->rank == b->rank && memcmp(a->dims, b->dims, a->rank * sizeof *a->dims) == 0;
}

qnt_tensor shape_view(const tensor_shape *shape, qnt_type type, const void *data) {
    qnt_tensor view = {.data = data, .type = type, .rank = shape->rank};
    memcpy(view.dims, shape->dims, sizeof view.dims);
    return view;
}

bool shape_from_json(const json_t *extents, tensor_shape *shape, failure *why) {
    *shape = (tensor_shape){0};
    if (!json_is_array(extents))
        return failed(why, "it has no shape");
    for (size_t axis = 0; axis < json_array_size(extents); axis++) {
        const json_t *extent = json_array_get(extents, axis);
        if (!json_is_integer(extent) || json_integer_value(extent) < 0)
            return failed(why, "its shape is not a list of whole numbers, 0 or more");
        if (!shape_append(shape, (uint64_t)json_integer_value(extent), why))
            return false;
    }
    return true;
}

json_t *shape_to_json(const tensor_shape *shape) {
    json_t *extents = json_array();
    for (size_t axis = 0; axis < shape->rank; axis++) {
        if (json_array_append_new(extents, json_integer((json_int_t)shape->dims[axis])) != 0) {
            json_decref(extents);
            return NULL;
        }
    }
    return extents;
}

shape_text format_shape(const tensor_shape *shape) {
    shape_text shown = {"["};
    size_t length = 1;
    for (size_t axis = 0; axis < shape->rank; axis++)
        length += (size_t)snprintf(shown.text + length, sizeof shown.text - length, axis ? ",%zu" : "%zu",
                                   shape->dims[axis]);
    shown.text[length] = ']';
    return shown;
}
