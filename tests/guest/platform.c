/* Takes the place of dispatch/platform.c and of the C library. A kernel or a case that calls anything else
 * fails to link. */
#include "dispatch/platform.h"

/* NAME=VALUE strings one after another, then an empty one. The host writes them into the disk image. */
extern const char guest_environment[];

void *memcpy(void *target, const void *source, size_t bytes) {
    void *cursor = target;
    __asm__ volatile("rep movsb" : "+D"(cursor), "+S"(source), "+c"(bytes) : : "memory");
    return target;
}

void *memset(void *target, int value, size_t bytes) {
    void *cursor = target;
    __asm__ volatile("rep stosb" : "+D"(cursor), "+c"(bytes) : "a"(value) : "memory");
    return target;
}

const char *qnt_platform_environment(const char *name) {
    for (const char *at = guest_environment; *at; at++) {
        const char *wanted = name;
        for (; *wanted && *at == *wanted; at++)
            wanted++;
        if (!*wanted && *at == '=')
            return at + 1;
        while (*at)
            at++;
    }
    return NULL;
}

/* There is no heap: the cases build their layers in memory of their own. */
void *qnt_allocate(size_t bytes) {
    (void)bytes;
    return NULL;
}

void qnt_release(void *memory) { (void)memory; }
