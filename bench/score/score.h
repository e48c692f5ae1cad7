/* One run of `quantkern score`: from the machine to its card. */
#ifndef QNT_BENCH_SCORE_SCORE_H
#define QNT_BENCH_SCORE_SCORE_H

#include "support/json.h"

#define SCORE_SECONDS 20

typedef struct score_request {
    size_t seconds;
    size_t kernels, wrong_kernels; /* those of the tier in use that were held against their digests */
} score_request;

/* A new card for the tier in use, as formats/results/card.h describes it. */
json_t *score_machine(const score_request *request, failure *why);

#endif
