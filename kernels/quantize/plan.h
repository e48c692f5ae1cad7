/* What the 8-bit loop is specialised on. Every field is a constant by the time that loop is compiled. */
#ifndef QNT_KERNELS_QUANTIZE_PLAN_H
#define QNT_KERNELS_QUANTIZE_PLAN_H

#include "kernels/affine.h"

enum {
    QNT_PREPARED = 1024,      /* rows or columns whose parameters are worked out at a time */
    QNT_CHECKED_BLOCK = 2048, /* elements between checks for NaN, and so the most that is done twice */
    QNT_STREAM_BLOCK = 128,   /* beyond the caches, elements read before turning to the next stream */
    QNT_STREAM_AHEAD = 1024,  /* and bytes asked for ahead of them */
    QNT_AFTER_NAN = 8, /* data with one NaN tends to have more, so this many blocks are not tried twice */
    QNT_FEWEST_FAST_ROWS = 4 /* with fewer, preparing each column costs more than dividing */
};

typedef struct qnt_quantize_plan {
    qnt_type real, code;
    qnt_layout layout;
    bool reciprocal;
    bool offset;  /* some zero point may not be 0 */
    bool limited; /* the limits may be narrower than the code type's */
    qnt_tile_fn *general;
} qnt_quantize_plan;

/* Which of `count` pieces to take at `turn`. Four streams come from memory faster than one, so beyond the
 * caches the four quarters take turns. */
QNT_INLINE size_t qnt_piece_in_turn(size_t turn, size_t count, bool beyond_cache) {
    return beyond_cache && turn < count - count % 4 ? turn % 4 * (count / 4) + turn / 4 : turn;
}

#endif
