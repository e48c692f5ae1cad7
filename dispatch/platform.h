/* All that the library asks of its host besides memcpy, memset and a CPU's features. A bare-metal build
 * replaces platform.c. */
#ifndef QNT_DISPATCH_PLATFORM_H
#define QNT_DISPATCH_PLATFORM_H

#include <stdbool.h>
#include <stddef.h>

#define QNT_ALIGNMENT 64

/* Zeroed memory on a QNT_ALIGNMENT boundary, or NULL. */
void *qnt_allocate(size_t bytes);
void qnt_release(void *memory);

const char *qnt_platform_environment(const char *name);

/* In place of strcmp, which a bare-metal host lacks. */
static inline bool qnt_same_text(const char *a, const char *b) {
    for (; *a && *a == *b; a++, b++) {
    }
    return *a == *b;
}

#endif
