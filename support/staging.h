/* Where outputs wait until they are whole: one hidden folder beside them. It goes with the last of them, or
 * on a fatal signal. After `kill -9`, the next run that writes to the same place removes it. For one thread
 * only. */
#ifndef QNT_SUPPORT_STAGING_H
#define QNT_SUPPORT_STAGING_H

#include <signal.h>

typedef struct staging staging;

/* The staging for `folder`, which is empty or ends in a slash. Makes nothing yet. NULL without memory. */
staging *staging_join(const char *folder);

/* An unused path in it, to free; or NULL, with errno set. */
char *staging_new_path(staging *place);

/* Takes NULL. */
void staging_leave(staging *place);

/* Removes every waiting file, before the process dies. Safe in a signal handler. */
void staging_abandon(void);

/* Puts off the signals that end a run. Returns the mask for allow_signals. */
sigset_t hold_signals(void);
void allow_signals(const sigset_t *before);

#endif
