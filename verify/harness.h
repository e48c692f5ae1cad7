/* Checks one kernel of one table: against scalar in every trial, and against its golden digest. */
#ifndef VERIFY_HARNESS_H
#define VERIFY_HARNESS_H

#include "support/failure.h"
#include "verify/catalog.h"

/* Each thread needs its own. */
typedef struct harness {
    trial_arena for_scalar, for_candidate;
} harness;

bool harness_start(harness *h, failure *why);

/* Also takes a zeroed harness. */
void harness_stop(harness *h);

typedef struct harness_check {
    const qnt_kernels *kernels;
    bool passed;
    digest_text digest; /* empty after a crash */
    failure why;
} harness_check;

/* Fills in each check from its `kernels`. They share the scalar runs. A crash is a failure like any other. */
void harness_check_kernel(harness *h, const catalog_kernel *kernel, uint64_t seed, harness_check *checks,
                          size_t count);

#endif
