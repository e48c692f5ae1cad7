/* What an 8-bit loop is specialised on. Every field is a constant by the time that loop is compiled. */
#ifndef QNT_KERNELS_QUANTIZE_PLAN_H
#define QNT_KERNELS_QUANTIZE_PLAN_H

#include "kernels/affine.h"

enum {
    QNT_PREPARED = 1024,     /* columns whose parameters are worked out at a time */
    QNT_SHORT_BLOCK = 16384, /* elements between checks for NaN, at first and after one */
    QNT_LONG_BLOCK = 65536,  /* and otherwise; it is the most that is done twice */
    QNT_STREAM_BLOCK = 128,  /* beyond the caches, elements read before turning to the next stream */
    QNT_STREAM_AHEAD = 1024, /* and bytes asked for ahead of them */
    QNT_FEWEST_FAST_ROWS = 4 /* with fewer, preparing each column costs more than dividing */
};

/* The zero points and limits that a loop can take. */
typedef enum qnt_quantize_codes {
    QNT_ANY_CODES,      /* of either sign */
    QNT_WHOLE_INT8,     /* the limits are the type's */
    QNT_WHOLE_UINT8,    /* likewise */
    QNT_CENTRED_INT8,   /* every zero point is 0 */
    QNT_UNADJUSTED_INT8 /* both */
} qnt_quantize_codes;

typedef struct qnt_quantize_plan {
    qnt_type real;
    qnt_layout layout;
    qnt_quantize_codes codes;
    bool only_reciprocal;
    bool any_ties; /* otherwise they go to even */
    bool pipelined;
} qnt_quantize_plan;

QNT_INLINE bool qnt_plan_adds_zero_point(qnt_quantize_plan plan) {
    return plan.codes != QNT_CENTRED_INT8 && plan.codes != QNT_UNADJUSTED_INT8;
}

/* Which of `count` pieces to take at `turn`. Four streams come from memory faster than one, so beyond the
 * caches the four quarters take turns. */
QNT_INLINE size_t qnt_piece_in_turn(size_t turn, size_t count, bool beyond_cache) {
    return beyond_cache && turn < count - count % 4 ? turn % 4 * (count / 4) + turn / 4 : turn;
}

#endif
