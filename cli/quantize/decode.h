/* Dequantizes one tensor, finds its range, and writes it in the type of the job's output. */
#ifndef QNT_CLI_QUANTIZE_DECODE_H
#define QNT_CLI_QUANTIZE_DECODE_H

#include "cli/quantize/conversion.h"

converter decode_tensor; /* needs no context */

#endif
