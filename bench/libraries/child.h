/* Runs a library's code in a process of its own, so that a crash or a hang can be reported. */
#ifndef QNT_BENCH_LIBRARIES_CHILD_H
#define QNT_BENCH_LIBRARIES_CHILD_H

#include "support/failure.h"

/* Zeroed memory in which a child can leave its results, or NULL. */
void *child_memory(size_t bytes);
void child_memory_free(void *memory, size_t bytes);

/* Gives the next piece of a child's work two minutes. */
void child_restart_clock(void);

/* Waits for `work`. Fails if it cannot start, or is stopped from outside. Otherwise *cause explains an early
 * end, for a caller whose memory shows that there was one. What the child prints goes to stderr. */
bool child_run(void (*work)(void *context), void *context, const char **cause, failure *why);

#endif
