/* Finds the name that a mistyped word was meant to be. */
#ifndef QNT_CLI_COMMON_NEAR_MISS_H
#define QNT_CLI_COMMON_NEAR_MISS_H

#include <stddef.h>

enum { NEAR_MISS_LONGEST = 40 };

/* Start it with the word and its length alone. `advice` stays empty until a name is near enough. */
typedef struct near_miss {
    const char *word;
    size_t length;
    size_t best_edits;
    char advice[NEAR_MISS_LONGEST + 32]; /* "; did you mean 'NAME'?" */
} near_miss;

/* Of names that are equally near, the first stays. */
void near_miss_consider(near_miss *miss, const char *name, size_t length);

#endif
