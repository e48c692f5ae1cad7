/* Runs a conversion's jobs in order, with few tensors in memory at a time. The threads share the pieces of a
 * large tensor, and take small tensors one each. */
#ifndef QNT_CLI_QUANTIZE_WALK_H
#define QNT_CLI_QUANTIZE_WALK_H

#include "cli/quantize/conversion.h"

bool walk_jobs(conversion *work, converter *convert, const void *context, crew *team, failure *why);

#endif
