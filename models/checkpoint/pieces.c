#include "models/checkpoint/pieces.h"

#include <assert.h>

#include "base/numbers.h"

/* A piece's reals, codes and restored reals fit the L2 cache together. A task is long enough that the cost
 * of its write is that of the bytes, not of the call. */
enum { PIECE_ELEMENTS = 1 << 14, TASK_ELEMENTS = 1 << 18 };

size_t storage_size(qnt_type type, size_t count) {
    size_t size = 0;
    qnt_storage_size(type, count, &size);
    return size;
}

static void fold(const quantized_form *form, size_t extents[FOLDED_RANK]) {
    extents[OUTER] = extents[ALONG] = extents[INNER] = 1;
    const size_t grouped = (size_t)form->encoding.axis;
    for (size_t axis = 0; axis < form->shape.rank; axis++) {
        const bool inner = form->encoding.granularity == QNT_PER_TENSOR || axis > grouped;
        extents[inner ? INNER : axis == grouped ? ALONG : OUTER] *= form->shape.dims[axis];
    }
}

/* How many units of `size` elements make a piece that ends at a whole byte. */
static size_t units_in_piece(size_t size, size_t per_byte) {
    assert(size > 0);
    size_t units = qnt_max_size(PIECE_ELEMENTS / size, 1);
    while (units * size % per_byte != 0)
        units++;
    return units;
}

/* Cuts along the outermost axis that gives small enough pieces, but never inside a block or a byte. */
static void choose_steps(piece_grid *grid) {
    const size_t per_byte = qnt_max_size(8 / (size_t)qnt_type_describe(grid->encoding.type)->bits, 1);
    const bool blocked = grid->encoding.granularity == QNT_PER_BLOCK;
    const size_t *extents = grid->extents;
    size_t *steps = grid->steps;
    const size_t slice = extents[ALONG] * extents[INNER];
    memcpy(steps, extents, sizeof grid->steps);
    if (slice <= PIECE_ELEMENTS || (extents[OUTER] > 1 && slice % per_byte != 0)) {
        steps[OUTER] = units_in_piece(slice, per_byte);
        return;
    }
    steps[OUTER] = 1;
    const bool one_row = extents[OUTER] * extents[ALONG] == 1;
    if (blocked || extents[INNER] <= PIECE_ELEMENTS || (!one_row && extents[INNER] % per_byte != 0)) {
        const size_t block = blocked ? qnt_min_size(grid->encoding.block, extents[ALONG]) : 1;
        steps[ALONG] = block * units_in_piece(block * extents[INNER], per_byte);
        return;
    }
    steps[ALONG] = 1;
    steps[INNER] = PIECE_ELEMENTS;
}

piece_grid cut_into_pieces(const quantized_form *form) {
    piece_grid grid = {.encoding = form->encoding};
    if (shape_count(&form->shape) == 0)
        return grid;
    if (grid.encoding.granularity != QNT_PER_TENSOR)
        grid.encoding.axis = ALONG;
    fold(form, grid.extents);
    choose_steps(&grid);
    size_t piece_size = grid.piece_count = 1;
    for (size_t axis = 0; axis < FOLDED_RANK; axis++) {
        grid.counts[axis] = qnt_divide_up(grid.extents[axis], grid.steps[axis]);
        grid.piece_count *= grid.counts[axis];
        piece_size *= qnt_min_size(grid.extents[axis], grid.steps[axis]);
    }
    grid.task_pieces = qnt_divide_up(TASK_ELEMENTS, piece_size);
    grid.task_count = qnt_divide_up(grid.piece_count, grid.task_pieces);
    grid.whole_groups =
        grid.encoding.granularity == QNT_PER_BLOCK || grid.counts[OUTER] * grid.counts[INNER] == 1;
    return grid;
}

piece piece_at(const piece_grid *grid, size_t index) {
    piece part = {.count = 1};
    size_t start[FOLDED_RANK];
    for (size_t axis = FOLDED_RANK; axis-- > 0; index /= grid->counts[axis]) {
        start[axis] = index % grid->counts[axis] * grid->steps[axis];
        part.extents[axis] = qnt_min_size(grid->steps[axis], grid->extents[axis] - start[axis]);
        part.count *= part.extents[axis];
    }
    const size_t *extents = grid->extents;
    part.first = (start[OUTER] * extents[ALONG] + start[ALONG]) * extents[INNER] + start[INNER];
    if (grid->encoding.granularity != QNT_PER_BLOCK) {
        part.first_group = start[ALONG];
        part.group_count = part.extents[ALONG];
    } else if (qnt_type_describe(grid->encoding.type)->kind != QNT_KIND_SELF_SCALED) {
        const size_t block = grid->encoding.block;
        part.first_group =
            (start[OUTER] * qnt_divide_up(extents[ALONG], block) + start[ALONG] / block) * extents[INNER];
        part.group_count = part.extents[OUTER] * qnt_divide_up(part.extents[ALONG], block) * extents[INNER];
    }
    return part;
}

piece_run pieces_of_task(const piece_grid *grid, size_t task) {
    const size_t begin = task * grid->task_pieces;
    const size_t end = qnt_min_size(begin + grid->task_pieces, grid->piece_count);
    const size_t first = piece_at(grid, begin).first;
    const piece last = piece_at(grid, end - 1);
    return (piece_run){begin, end, first, last.first + last.count - first};
}

qnt_tensor piece_view(const piece *part, qnt_type type, const void *data) {
    /* Types that prescribe a block take it along the last axis. */
    const size_t rank = part->extents[INNER] == 1 ? FOLDED_RANK - 1 : FOLDED_RANK;
    return (qnt_tensor){data, type, rank, {part->extents[OUTER], part->extents[ALONG], part->extents[INNER]}};
}
