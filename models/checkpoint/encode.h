/* Quantizes one tensor, measures the error, and writes its codes and parameters. */
#ifndef QNT_MODELS_CHECKPOINT_ENCODE_H
#define QNT_MODELS_CHECKPOINT_ENCODE_H

#include "models/checkpoint/conversion.h"

converter encode_tensor; /* quantize_settings */

#endif
