/* All the cases, and the choice of those to run. */
#ifndef QNT_BENCH_CATALOG_H
#define QNT_BENCH_CATALOG_H

#include "bench/case.h"
#include "dispatch/tiers.h"

enum { BENCH_NAME_SIZE = 128 };

/* Ended by NULL. */
extern const bench_family *const bench_families[];

/* Whether the case claims to time this kernel. */
bool bench_case_covers(const bench_case *source, const char *kernel);

typedef enum bench_purpose { BENCH_FOR_TIMING, BENCH_FOR_AWKWARD, BENCH_FOR_PAIRING } bench_purpose;

typedef struct bench_selection {
    const char *const *filters; /* globs for a family, a kernel, kernel/tier or a row's whole name */
    size_t filter_count;
    const char *tier; /* NULL for all that this CPU runs */
    bench_purpose purpose;
    bool quick;
} bench_selection;

/* A case at one size, with the tiers to run it on. */
typedef struct bench_workload {
    const char *family;
    const bench_case *source;
    bench_size size; /* without a name if a filter gave it */
    char label[64];  /* size:variant */
    qnt_tier_set tiers;
} bench_workload;

size_t bench_count(const bench_selection *selection);

/* What a case expected in place of a size that a filter gives it, or NULL. */
const char *bench_expected_size(const bench_selection *selection);

/* Gives an array to free, or false if out of memory. */
bool bench_select(const bench_selection *selection, bench_workload **workloads, size_t *count);

/* `runner` is a tier or a peer. */
void bench_row_name(const bench_workload *workload, const char *runner, char name[BENCH_NAME_SIZE]);

/* Whether any glob matches the family, or the name up to a '/' or its end. */
bool bench_name_matches(const char *const *globs, size_t count, const char *family, const char *name);

#endif
