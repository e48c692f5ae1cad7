/* Mapped files, watched in case another program shortens them. Safe from any thread. */
#ifndef QNT_SUPPORT_MAPPING_H
#define QNT_SUPPORT_MAPPING_H

#include <sys/stat.h>

#include "support/failure.h"

typedef struct mapping mapping;

/* Maps a whole file for reading; the descriptor may then be closed. NULL sets errno. */
mapping *mapping_open(const char *path, int descriptor, const struct stat *status);

const uint8_t *mapping_bytes(const mapping *file);

void mapping_close(mapping *file);

/* Fails if any file shrank while it was mapped. What it lost of its last page reads as zeros, with no fault.
 */
bool mappings_stayed_whole(failure *why);

#endif
