/* Gives one tensor of a GGUF model its new type, a few rows at a time, and measures the error. Unlike a
 * checkpoint's, such a tensor cannot be copied instead, since the preset has fixed its type. */
#ifndef QNT_MODELS_GGUF_ROWS_H
#define QNT_MODELS_GGUF_ROWS_H

#include "models/checkpoint/conversion.h"

converter convert_rows; /* imatrix */

#endif
