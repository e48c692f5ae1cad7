/* Decides which tensors `quantize` converts, and to what. It reads no tensor's data, so whatever it refuses
 * is refused at once. */
#ifndef QNT_CLI_QUANTIZE_PLAN_H
#define QNT_CLI_QUANTIZE_PLAN_H

#include "cli/quantize/conversion.h"
#include "cli/quantize/settings.h"

bool plan_quantization(conversion *work, const quantize_settings *settings, failure *why);

#endif
