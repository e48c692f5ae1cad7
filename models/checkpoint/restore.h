/* Decides what `dequantize` makes of each tensor. */
#ifndef QNT_MODELS_CHECKPOINT_RESTORE_H
#define QNT_MODELS_CHECKPOINT_RESTORE_H

#include "models/checkpoint/conversion.h"

/* `wanted` is NULL for each tensor's original type. */
bool plan_restoring(conversion *work, const element_type *wanted, failure *why);

#endif
