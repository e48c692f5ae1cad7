/* One line of progress on stderr, shown only on a terminal. Safe from any thread, and cheap enough to call
 * for every item. While the line shows, a thread of its own keeps it and its clock up to date. */
#ifndef QNT_SUPPORT_PROGRESS_H
#define QNT_SUPPORT_PROGRESS_H

#include <stdint.h>

/* Shows " 42% LABEL", and after a second the time so far. The label is copied. */
void progress_show(uint64_t done, uint64_t total, const char *label);

/* Adds to the `done` of the last progress_show, and brings the line back if it was erased. */
void progress_advance(uint64_t amount);

/* Erases the line. Call it before printing anything else. */
void progress_clear(void);

#endif
