/* One line of progress on stderr, shown only on a terminal. Safe from any thread. */
#ifndef QNT_SUPPORT_PROGRESS_H
#define QNT_SUPPORT_PROGRESS_H

#include <stdint.h>

/* Shows " 42% LABEL". Cheap enough to call for every item: it redraws ten times a second at most. */
void progress_show(uint64_t done, uint64_t total, const char *label);

/* Erases the line. Call it before printing anything else. */
void progress_clear(void);

#endif
