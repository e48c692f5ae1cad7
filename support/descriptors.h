/* The standard streams, and other descriptors that the process was started with. */
#ifndef QNT_SUPPORT_DESCRIPTORS_H
#define QNT_SUPPORT_DESCRIPTORS_H

#include <stdbool.h>

/* Fills the place of a closed stdin, stdout or stderr, which the next file opened would otherwise take.
 * Reading that stdin or writing that stdout still fails. */
bool descriptors_reserve_standard(void);

/* The descriptor that a path such as /dev/stdout or /dev/fd/3 stands for, through any links; or -1. */
int descriptor_named(const char *path);

/* A copy of a descriptor, for an output to have to itself: once stdout is taken, whatever is printed goes to
 * stderr. -1 sets errno. */
int descriptor_take(int number);

#endif
