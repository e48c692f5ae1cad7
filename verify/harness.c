#include "verify/harness.h"

#include "verify/mismatch.h"

bool harness_start(harness *h, failure *why) {
    *h = (harness){0};
    if (arena_map(&h->for_scalar, why) && arena_map(&h->for_candidate, why))
        return true;
    harness_stop(h);
    return false;
}

void harness_stop(harness *h) {
    arena_unmap(&h->for_scalar);
    arena_unmap(&h->for_candidate);
}

typedef struct attempt {
    const catalog_kernel *kernel;
    const qnt_kernels *kernels;
    const trial_arena *arena;
    uint64_t seed;
    size_t number;
    trial trial;
    digest_text digest;
} attempt;

static void run_trial(void *context) {
    attempt *a = context;
    trial_run(&a->trial, a->kernel->run, a->kernels, a->arena, a->seed, a->number);
}

static void run_digest(void *context) {
    attempt *a = context;
    a->digest = catalog_digest(a->kernel, a->kernels, a->arena, &a->trial);
}

static bool survives(void (*work)(void *context), attempt *a, failure *why) {
    crash how;
    return run_guarded(work, a, &how) ? check_margins(&a->trial, why) : failed_by_crash(&a->trial, how, why);
}

static void check_trial(harness *h, const catalog_kernel *kernel, uint64_t seed, size_t number,
                        harness_check *checks, size_t count) {
    attempt scalar = {.kernel = kernel,
                      .kernels = qnt_native_kernels(QNT_TIER_scalar),
                      .arena = &h->for_scalar,
                      .seed = seed,
                      .number = number};
    failure scalar_fault;
    const bool scalar_ran = survives(run_trial, &scalar, &scalar_fault);
    for (harness_check *check = checks; check < checks + count; check++) {
        if (check->passed && !scalar_ran) {
            check->passed = failed(&check->why, "on scalar: %s", scalar_fault.message);
        } else if (check->passed && check->kernels != scalar.kernels) {
            attempt candidate = {.kernel = kernel,
                                 .kernels = check->kernels,
                                 .arena = &h->for_candidate,
                                 .seed = seed,
                                 .number = number};
            check->passed = survives(run_trial, &candidate, &check->why) &&
                            check_same_buffers(&scalar.trial, &candidate.trial, &check->why);
        }
    }
}

static bool check_digest(harness *h, const catalog_kernel *kernel, harness_check *check) {
    attempt a = {.kernel = kernel, .kernels = check->kernels, .arena = &h->for_candidate};
    if (!survives(run_digest, &a, &check->why))
        return false;
    check->digest = a.digest;
    const char *golden = catalog_golden_digest(kernel);
    if (!golden)
        return failed(&check->why, "verify/digests/%s.inc has no digest for it; verify --digests prints one",
                      kernel->family);
    return strcmp(a.digest.hex, golden) == 0 ||
           failed(&check->why, "its digest is %s, but the golden one is %s", a.digest.hex, golden);
}

void harness_check_kernel(harness *h, const catalog_kernel *kernel, uint64_t seed, harness_check *checks,
                          size_t count) {
    for (harness_check *check = checks; check < checks + count; check++) {
        check->passed = true;
        check->digest = (digest_text){{0}};
    }
    for (size_t number = 0; number < trial_count(); number++)
        check_trial(h, kernel, seed, number, checks, count);
    for (harness_check *check = checks; check < checks + count; check++)
        check->passed = check->passed && check_digest(h, kernel, check);
}
