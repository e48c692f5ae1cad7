/* Sets of inputs that are small enough to try in full, cut into pieces that stay in cache. */
#ifndef VERIFY_EXHAUSTIVE_DOMAINS_H
#define VERIFY_EXHAUSTIVE_DOMAINS_H

#include "kernels/scalar.h"

enum { PIECE_ROWS = 8, PIECE_COLUMNS = 1024, PIECE_ELEMENTS = PIECE_ROWS * PIECE_COLUMNS };

/* PIECE_ROWS rows of inputs, each with a scale. */
typedef struct sweep_piece {
    size_t columns;
    float scales[PIECE_ROWS];
    _Alignas(64) uint8_t inputs[PIECE_ELEMENTS * sizeof(float)];
} sweep_piece;

typedef struct sweep_domain {
    const char *name;
    size_t pieces, columns;
    /* Writes the inputs, and may replace the scales, which arrive as the sweep's own. */
    void (*fill)(sweep_piece *piece, size_t number);
} sweep_domain;

/* All 2^32 bit patterns. */
extern const sweep_domain every_float32;

/* All 2^16 or 2^8 bit patterns, under each of 256 scales from the least to the greatest. */
extern const sweep_domain every_16_bits, every_8_bits;

/* The proof of the division-free shortcut: for each of the 2^23 mantissas of a scale, the only floats at
 * which the shortcut could round to another 8-bit code than division does. */
extern const sweep_domain positive_thresholds, negative_thresholds;

#endif
