/* Keeps a command from writing over its own inputs. */
#ifndef QNT_SUPPORT_OVERWRITE_H
#define QNT_SUPPORT_OVERWRITE_H

#include "support/failure.h"

/* Fails if an output is the same regular file as an input, under any name or through any link. The message
 * names both and --force, so skip the call when the user gave that. Each path is looked up once. NULL paths
 * and missing files are passed over. */
bool outputs_spare_inputs(const char *const *outputs, size_t output_count, const char *const *inputs,
                          size_t input_count, failure *why);

#endif
