/* The problem of the operation "requantize", as peers see it. */
#ifndef QNT_BENCH_PROBLEMS_REQUANTIZE_H
#define QNT_BENCH_PROBLEMS_REQUANTIZE_H

#include "quantkern.h"

typedef struct bench_requantize_problem {
    qnt_tensor acc; /* of rank 2 */
    qnt_requantization how;
    void *codes;
} bench_requantize_problem;

/* The form that every peer has: uint8, one multiplier, no bias and no narrower limits. */
static inline bool bench_requantize_is_plain(const bench_requantize_problem *p, qnt_requantize_mode mode) {
    const qnt_requantization *how = &p->how;
    return how->mode == mode && how->type == QNT_UINT8 && how->count == 1 && !how->bias && !how->qmin &&
           !how->qmax;
}

#endif
