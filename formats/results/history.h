/* A history is a folder of results files: FOLDER/machine/commit-time.json. */
#ifndef QNT_FORMATS_RESULTS_HISTORY_H
#define QNT_FORMATS_RESULTS_HISTORY_H

#include "support/json.h"

/* Opens the file for the run that `context` describes, and makes the folders on the way. */
output_file *history_open(const char *folder, const json_t *context, failure *why);

#endif
