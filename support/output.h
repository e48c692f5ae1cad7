/* Output files that appear whole or not at all. Each is written beside its target and renamed at the end, so
 * an error or a fatal signal leaves no partial file and harms no old one, even one that is being read.
 * A file that is replaced keeps its owner and mode, and a symbolic link is replaced itself. A device, a pipe
 * or a descriptor such as /dev/stdout is written directly. Failures name the path. */
#ifndef QNT_SUPPORT_OUTPUT_H
#define QNT_SUPPORT_OUTPUT_H

#include <stdio.h>

#include "support/failure.h"

typedef struct output_file output_file;

/* Open before long work, so that a bad path fails early. Open, commit and discard on one thread only. */
output_file *output_open(const char *path, failure *why);

/* For fprintf and the like. output_commit notices any error on it. */
FILE *output_stream(output_file *output);

bool output_write(output_file *output, const void *bytes, size_t size, failure *why);

/* Unbuffered, and safe from several threads at once. A pipe gets these bytes when the output is finished. */
bool output_write_at(output_file *output, uint64_t offset, const void *bytes, size_t size, failure *why);

/* Claims the disk space for a file of `size` bytes, where the system can, so that a full disk shows early.
 * From here on only output_write_at may write. Any number of such outputs can be in use at once, whatever the
 * limit on open files. */
bool output_reserve(output_file *output, uint64_t size, failure *why);

/* Ends the writing and gives up the descriptor, for an output that is committed later. If it will replace a
 * file, this waits for the disk, so that a power cut leaves the old one or the new. Committing implies it. */
bool output_finish(output_file *output, failure *why);

/* Puts the file in place. The handle is gone afterwards, whatever the result. */
bool output_commit(output_file *output, failure *why);

/* The same for several: none is put in place until all are written in full. */
bool output_commit_all(output_file *const *outputs, size_t count, failure *why);

/* Removes what was written, and frees the handle. Takes NULL. */
void output_discard(output_file *output);

/* Open, write and commit. */
bool output_save(const char *path, const void *bytes, size_t size, failure *why);

#endif
