/* Checks the golden digests and the self-test on whatever build of the library it is linked with, such as the
 * single file. It needs only standard C, so that it runs on any platform. */
#include <stdio.h>

#include "quantkern.h"
#include "verify/catalog.h"

#define HAS_KERNEL(family, name, type) kernels->name != NULL,

/* `amalgamate --only` leaves some out. */
static bool has_kernel(const qnt_kernels *kernels, const catalog_kernel *kernel) {
    const bool present[] = {QNT_KERNELS(HAS_KERNEL)};
    return present[kernel - catalog];
}

int main(void) {
    static _Alignas(4096) uint8_t memory[TRIAL_BUFFERS][TRIAL_SLOT_BYTES];
    trial_arena arena;
    for (size_t slot = 0; slot < TRIAL_BUFFERS; slot++)
        arena.slots[slot] = memory[slot];

    const qnt_status status = qnt_self_test();
    printf("self-test: %s\n", qnt_status_string(status));
    unsigned passed = status == QNT_OK, failed = !passed;
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        const qnt_kernels *kernels = qnt_native_kernels(tier);
        for (const catalog_kernel *kernel = catalog; kernels && kernel < catalog + catalog_size; kernel++) {
            trial t;
            if (qnt_code_tier(kernel->name, tier) != tier || !has_kernel(kernels, kernel))
                continue;
            if (strcmp(catalog_digest(kernel, kernels, &arena, &t).hex, catalog_golden_digest(kernel)) == 0) {
                passed++;
            } else {
                printf("FAILED %s on %s\n", kernel->name, qnt_tier_name(tier));
                failed++;
            }
        }
    }
    printf("isa: %s\n%u passed, %u failed\n", qnt_isa(), passed, failed);
    return failed != 0;
}
