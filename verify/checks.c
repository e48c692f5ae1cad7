#include "verify/checks.h"

#include <stdlib.h>
#include <string.h>

#include "dispatch/dispatch.h"
#include "support/pool.h"
#include "support/progress.h"

typedef struct checking {
    const verify_selection *selection;
    uint64_t seed;
    kernel_checks *kernels;
    harness *harnesses;
    _Atomic size_t done;
    size_t total;
} checking;

static void plan_checks(checking *work) {
    const verify_selection *selection = work->selection;
    for (size_t k = 0; k < catalog_size; k++) {
        kernel_checks *planned = &work->kernels[k];
        for (size_t i = 0; i < selection->table_count; i++) {
            const qnt_kernels *table = selection->tables[i],
                              *before = planned->count ? planned->checks[planned->count - 1].kernels : NULL;
            const bool same_code = before && before->tier == qnt_code_tier(catalog[k].name, table->tier);
            if (!same_code && verify_wants(selection, &catalog[k], table->tier))
                planned->checks[planned->count++].kernels = table;
        }
        work->total += planned->count;
    }
}

static void check_one_kernel(void *context, size_t k, size_t worker) {
    checking *work = context;
    kernel_checks *planned = &work->kernels[k];
    if (planned->count == 0)
        return;
    progress_show(work->done, work->total, catalog[k].name);
    harness_check_kernel(&work->harnesses[worker], &catalog[k], work->seed, planned->checks, planned->count);
    work->done += planned->count;
}

static bool run_checks(checking *work, failure *why) {
    qnt_threads threads = pool_start(qnt_min_size(pool_cpu_count(), catalog_size));
    work->harnesses = calloc(threads.workers, sizeof *work->harnesses);
    bool ready = work->harnesses || failed_memory(why);
    for (size_t worker = 0; work->harnesses && ready && worker < threads.workers; worker++)
        ready = harness_start(&work->harnesses[worker], why);
    if (ready)
        threads.parallel_for(threads.context, catalog_size, check_one_kernel, work);
    for (size_t worker = 0; work->harnesses && worker < threads.workers; worker++)
        harness_stop(&work->harnesses[worker]);
    free(work->harnesses);
    pool_stop(&threads);
    progress_clear();
    return ready;
}

kernel_checks *check_kernels(const verify_selection *selection, uint64_t seed, failure *why) {
    checking work = {selection, seed, .kernels = calloc(catalog_size, sizeof *work.kernels)};
    if (!work.kernels) {
        failed_memory(why);
        return NULL;
    }
    plan_checks(&work);
    if (work.total ? run_checks(&work, why) : failed(why, NO_KERNEL_MATCHES))
        return work.kernels;
    free(work.kernels);
    return NULL;
}

bool check_digests(size_t *wrong, failure *why) {
    const qnt_kernels *kernels = NULL;
    harness h;
    if (!status_ok(qnt_active_kernels(&kernels), why) || !harness_start(&h, why))
        return false;
    *wrong = 0;
    for (size_t k = 0; k < catalog_size; k++) {
        progress_show(k, catalog_size, "checking the bits");
        const char *golden = catalog_golden_digest(&catalog[k]);
        trial t;
        *wrong +=
            !golden || strcmp(catalog_digest(&catalog[k], kernels, &h.for_candidate, &t).hex, golden) != 0;
    }
    harness_stop(&h);
    progress_clear();
    return true;
}
