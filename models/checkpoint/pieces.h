/* Cuts a tensor into pieces that stay in the cache while they are converted and measured. Each is a run of
 * elements that the library can take as a tensor of its own: its groups are consecutive, and its codes
 * start at a whole byte. The cut does not depend on the number of threads. */
#ifndef QNT_MODELS_CHECKPOINT_PIECES_H
#define QNT_MODELS_CHECKPOINT_PIECES_H

#include "formats/tensors/quantized.h"

/* A tensor is seen as [outer, along, inner] around the axis of its groups. */
enum { OUTER, ALONG, INNER, FOLDED_RANK };

typedef struct piece_grid {
    qnt_encoding encoding; /* for any piece */
    size_t extents[FOLDED_RANK], steps[FOLDED_RANK], counts[FOLDED_RANK];
    size_t piece_count;
    size_t task_count; /* a task is a run of pieces, and makes one write */
    size_t task_pieces;
    bool whole_groups; /* no group reaches into two pieces */
} piece_grid;

typedef struct piece {
    size_t extents[FOLDED_RANK];
    size_t first, count;             /* elements */
    size_t first_group, group_count; /* of a type that holds its own scales, both are 0 */
} piece;

typedef struct piece_run {
    size_t begin, end;   /* pieces */
    size_t first, count; /* elements */
} piece_run;

piece_grid cut_into_pieces(const quantized_form *form);
piece piece_at(const piece_grid *grid, size_t index);
piece_run pieces_of_task(const piece_grid *grid, size_t task);
qnt_tensor piece_view(const piece *part, qnt_type type, const void *data);

/* qnt_storage_size, for a count that is known to be valid. */
size_t storage_size(qnt_type type, size_t count);

#endif
