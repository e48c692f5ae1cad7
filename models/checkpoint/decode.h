/* Dequantizes one tensor, finds its range, and writes it in the type of the job's output. */
#ifndef QNT_MODELS_CHECKPOINT_DECODE_H
#define QNT_MODELS_CHECKPOINT_DECODE_H

#include "models/checkpoint/conversion.h"

converter decode_tensor; /* the element_type that the user asked for, or NULL */

#endif
