/* Decides which tensors `quantize` converts, and to what. It reads no tensor's data, so whatever it refuses
 * is refused at once. */
#ifndef QNT_MODELS_CHECKPOINT_PLAN_H
#define QNT_MODELS_CHECKPOINT_PLAN_H

#include "models/checkpoint/conversion.h"

/* It may settle the block of the settings. */
bool plan_quantization(conversion *work, quantize_settings *settings, failure *why);

#endif
