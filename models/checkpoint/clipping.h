/* Counts the finite values that their codes cannot reach: those more than half a step past the outermost
 * integer code, or past the largest minifloat. */
#ifndef QNT_MODELS_CHECKPOINT_CLIPPING_H
#define QNT_MODELS_CHECKPOINT_CLIPPING_H

#include "models/checkpoint/pieces.h"
#include "models/checkpoint/workers.h"

/* A piece's values in float32, with any alignment, and what they became. */
typedef struct encoded_piece {
    const qnt_encoding *encoding;
    piece part;
    const void *values;
    uint8_t *codes;
    float *scales;
    int32_t *zero_points; /* NULL unless the codes are integers */
} encoded_piece;

/* Of ggml's types, only those whose block is one scale and evenly spaced codes. */
bool can_count_clipped(qnt_type type);

bool count_clipped(const encoded_piece *encoded, workers *member, uint64_t *clipped, failure *why);

#endif
