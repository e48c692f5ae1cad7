/* A whole input file as bytes. Regular files are mapped, so only the parts in use take memory; pipes are
 * read. Neither holds a descriptor. Reading what a mapped file has lost by shrinking ends the process, with a
 * message, status 2 and no output left behind. */
#ifndef QNT_SUPPORT_INPUT_H
#define QNT_SUPPORT_INPUT_H

#include "support/failure.h"

typedef struct input_file {
    const uint8_t *bytes; /* not NULL while open, and not terminated */
    size_t size;
    struct mapping *mapped; /* NULL if the bytes were read */
} input_file;

/* A failure names the path. */
bool input_open(input_file *input, const char *path, failure *why);

/* Maps the pages of memory that is about to be read in one call, not one fault at a time. */
void input_prepare(const void *part, size_t size);

/* Gives back the memory behind part of `bytes`. The part stays readable. */
void input_release(const input_file *input, const void *part, size_t size);

/* Also takes a zeroed struct, or one that failed to open. */
void input_close(input_file *input);

#endif
