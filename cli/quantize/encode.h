/* Quantizes one tensor, measures the error, and writes its codes and parameters. */
#ifndef QNT_CLI_QUANTIZE_ENCODE_H
#define QNT_CLI_QUANTIZE_ENCODE_H

#include "cli/quantize/conversion.h"
#include "cli/quantize/settings.h"

typedef struct encode_context {
    const quantize_settings *settings;
    bool only_tensor;
    bool to_npy;      /* codes are unpacked, and parameters are not written */
    bool list_params; /* fill in the job's unstored_params */
} encode_context;

converter encode_tensor; /* encode_context */

#endif
