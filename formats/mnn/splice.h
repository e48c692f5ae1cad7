/* Joining a new front to the old buffer, with dead bytes cut out of that. */
#ifndef QNT_FORMATS_MNN_SPLICE_H
#define QNT_FORMATS_MNN_SPLICE_H

#include "formats/mnn/builder.h"

/* Cuts and the front are multiples of this, so that every old object keeps its alignment. */
#define FLAT_ALIGNMENT ((size_t)16)

typedef struct flat_cut {
    size_t begin, end;
    size_t removed; /* by this cut and those before it; flat_splice fills it in */
} flat_cut;

/* Appends `old` without the cuts, which get sorted, and aims the builder's links. If a cut would harm an
 * object that the links reach, none is made and *obstacle says why; otherwise that is left alone. */
bool flat_splice(flat_builder *builder, const uint8_t *old, size_t old_size, flat_cut *cuts, size_t cut_count,
                 const char **obstacle);

#endif
