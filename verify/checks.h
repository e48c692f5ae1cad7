/* Runs the harness on each selected kernel and tier, on all cores. */
#ifndef VERIFY_CHECKS_H
#define VERIFY_CHECKS_H

#include "verify/harness.h"
#include "verify/selection.h"

#define NO_KERNEL_MATCHES "no kernel matches --filter; quantkern list names them"

typedef struct kernel_checks {
    harness_check checks[QNT_TIER_COUNT];
    size_t count;
} kernel_checks;

/* An array to free, with an entry for each kernel of the catalog. NULL if nothing could be checked. */
kernel_checks *check_kernels(const verify_selection *selection, uint64_t seed, failure *why);

/* Quicker: counts the kernels of the tier in use whose digests are not the golden ones. */
bool check_digests(size_t *wrong, failure *why);

#endif
