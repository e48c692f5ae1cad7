/* Clears nearly every tensor of harm without a round trip. quantkern/_verdict.py judges the rest. */
#ifndef QNT_PYTHON_SCREEN_H
#define QNT_PYTHON_SCREEN_H

#include "quantkern.h"

/* True if x, which is finite, surely comes back finite in its own type and not as all zeros. */
bool surely_survives(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales, size_t count,
                     const void *codes);

#endif
