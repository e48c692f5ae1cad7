#include "dispatch/platform.h"

#include <stdint.h>
#include <stdlib.h>

#if defined(__aarch64__) && defined(__linux__)
#include <sys/auxv.h>
#elif defined(__aarch64__) && defined(__APPLE__)
#include <sys/sysctl.h>
#endif

/* Windows has no aligned_alloc, so align by hand and keep the distance in the byte before the block. */
void *qnt_allocate(size_t bytes) {
    unsigned char *start = bytes <= SIZE_MAX - QNT_ALIGNMENT ? calloc(1, bytes + QNT_ALIGNMENT) : NULL;
    if (!start)
        return NULL;
    const size_t distance = QNT_ALIGNMENT - (uintptr_t)start % QNT_ALIGNMENT;
    start[distance - 1] = (unsigned char)distance;
    return start + distance;
}

void qnt_release(void *memory) {
    unsigned char *block = memory;
    if (block)
        free(block - block[-1]);
}

const char *qnt_platform_environment(const char *name) { return getenv(name); }

bool qnt_platform_has_dotprod(void) {
#if defined(__aarch64__) && defined(__linux__)
    const unsigned long hwcap_asimddp = 1UL << 20;
    return (getauxval(AT_HWCAP) & hwcap_asimddp) != 0;
#elif defined(__aarch64__) && defined(__APPLE__)
    int present = 0;
    size_t size = sizeof present;
    return sysctlbyname("hw.optional.arm.FEAT_DotProd", &present, &size, NULL, 0) == 0 && present;
#else
    return false;
#endif
}
