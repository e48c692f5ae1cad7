#include "models/checkpoint/transpose.h"

#include "base/numbers.h"

/* The lines that a tile reads and writes stay in the first cache. */
enum { TILE = 32 };

static inline void transpose(const char *from, char *to, size_t rows, size_t columns, size_t width) {
    for (size_t top = 0; top < rows; top += TILE)
        for (size_t column = 0; column < columns; column++)
            for (size_t row = top; row < qnt_min_size(rows, top + TILE); row++)
                memcpy(to + (column * rows + row) * width, from + (row * columns + column) * width, width);
}

void move_axis(const quantized_form *form, bool to_stored, size_t width, const void *from, void *to) {
    const size_t along = form->shape.dims[form->encoding.axis];
    size_t inner = 1;
    for (size_t axis = (size_t)form->encoding.axis + 1; axis < form->shape.rank; axis++)
        inner *= form->shape.dims[axis];
    const size_t rows = to_stored ? along : inner;
    const size_t columns = to_stored ? inner : along;
    for (size_t at = 0; at < shape_count(&form->shape) * width; at += along * inner * width) {
        /* A constant width makes each copy one move. */
        if (width == 2)
            transpose((const char *)from + at, (char *)to + at, rows, columns, 2);
        else if (width == 4)
            transpose((const char *)from + at, (char *)to + at, rows, columns, 4);
        else
            transpose((const char *)from + at, (char *)to + at, rows, columns, 8);
    }
}
