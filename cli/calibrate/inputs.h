/* The files that the operands of `calibrate` stand for. */
#ifndef QNT_CLI_CALIBRATE_INPUTS_H
#define QNT_CLI_CALIBRATE_INPUTS_H

#include "support/failure.h"
#include "support/globs.h"

/* Replaces each folder by its files in name order, except hidden ones, notes, and `outputs`, which an earlier
 * run may have left there. `paths` owns its strings; free it also on failure. */
bool list_inputs(char *const *operands, size_t count, const string_list *outputs, string_list *paths,
                 failure *why);
void free_inputs(string_list *paths);

#endif
