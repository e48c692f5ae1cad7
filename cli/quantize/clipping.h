/* Counts the finite values that their codes cannot reach: those more than half a step past the outermost
 * integer code, or past the largest minifloat. */
#ifndef QNT_CLI_QUANTIZE_CLIPPING_H
#define QNT_CLI_QUANTIZE_CLIPPING_H

#include "cli/quantize/crew.h"
#include "cli/quantize/pieces.h"

/* A piece's values in float32, with any alignment, and what they became. */
typedef struct encoded_piece {
    const qnt_encoding *encoding;
    piece part;
    const void *values;
    uint8_t *codes;
    float *scales;
    int32_t *zero_points; /* NULL unless the codes are integers */
} encoded_piece;

bool count_clipped(const encoded_piece *encoded, crew *member, uint64_t *clipped, failure *why);

#endif
