/* Exact order statistics of the finite values, without changing or sorting them. */
#ifndef QNT_QUANT_CALIBRATE_SELECT_H
#define QNT_QUANT_CALIBRATE_SELECT_H

#include "quant/calibrate/reals.h"

/* Which value is wanted. It is a rule, because how many values are finite is known only after a pass. */
typedef struct qnt_rank {
    enum {
        QNT_RANK_FROM_BOTTOM, /* `amount` values come before it */
        QNT_RANK_FROM_TOP,    /* or after it */
        QNT_RANK_NEAREST,     /* the rest take a percentage; this one is qnt_percentile_range's */
        QNT_RANK_FLOOR,       /* floor(n * (amount / 100)) */
        QNT_RANK_CEILING
    } rule;
    double amount;
} qnt_rank;

/* Finds two values in float32. Errors: QNT_ERROR_EMPTY, QNT_ERROR_MEMORY. */
qnt_status qnt_select_pair(const qnt_kernels *kernels, qnt_reals x, const qnt_rank ranks[2], float found[2]);

/* Given what that found among float64 values, gives the value itself. */
qnt_status qnt_select_unrounded(qnt_reals x, qnt_rank rank, float rounded, double *found);

#endif
