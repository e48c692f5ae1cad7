/* NetBSD's and macOS's. */
#include <stddef.h>

int sysctlbyname(const char *name, void *value, size_t *size, const void *in, size_t in_size);
