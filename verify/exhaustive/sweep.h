/* A sweep runs one kernel, with one set of options, on a whole domain, and compares tiers with scalar.
 * To add one, add a row to table.c. */
#ifndef VERIFY_EXHAUSTIVE_SWEEP_H
#define VERIFY_EXHAUSTIVE_SWEEP_H

#include "dispatch/dispatch.h"
#include "kernels/affine.h"
#include "verify/exhaustive/domains.h"

typedef struct sweep sweep;

/* Calls the kernel on the piece. It writes one element of the output type for each input. */
typedef void sweep_call(const sweep *s, const qnt_kernels *kernels, const sweep_piece *piece, void *outputs);

struct sweep {
    const char *kernel;
    size_t table_offset; /* of the kernel in qnt_kernels */
    sweep_call *call;
    qnt_type input, output; /* of whole bytes */
    const sweep_domain *domain;
    float scale; /* 0 if there is none, or the domain supplies it */
    int32_t zero_point;
    qnt_code_rule rule;
};

extern const sweep sweeps[];
extern const size_t sweep_count;

typedef struct sweep_plan {
    const qnt_kernels *tiers[QNT_TIER_COUNT];
    size_t tier_count;
    size_t sample; /* of a large domain take one piece in this many, and the last; 1 for all */
    const qnt_threads *threads;
} sweep_plan;

/* Of the first input that differed. Values are bit patterns. */
typedef struct sweep_mismatch {
    bool found;
    uint64_t position, input, expected, got;
    float scale;
} sweep_mismatch;

typedef struct sweep_outcome {
    uint64_t inputs;
    sweep_mismatch mismatches[QNT_TIER_COUNT]; /* in the plan's order */
} sweep_outcome;

/* Shows its progress under `label`. */
sweep_outcome sweep_run(const sweep *s, const sweep_plan *plan, const char *label);

typedef struct sweep_text {
    char text[192];
} sweep_text;

/* The domain and the options in words. */
sweep_text sweep_describe(const sweep *s);

#endif
