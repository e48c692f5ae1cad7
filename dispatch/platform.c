#include "dispatch/platform.h"

#include <stdint.h>
#include <stdlib.h>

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
