/* Runs a conversion's jobs in order, with few tensors in memory at a time. The threads share the pieces of a
 * large tensor, and take small tensors one each. */
#ifndef QNT_MODELS_CHECKPOINT_WALK_H
#define QNT_MODELS_CHECKPOINT_WALK_H

#include "models/checkpoint/conversion.h"

bool walk_jobs(conversion *work, converter *convert, const void *context, workers *team, failure *why);

#endif
