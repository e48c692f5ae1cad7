/* Tells what became of a conversion's tensors. `action` is the command's own: to quantize or to dequantize.
 */
#ifndef QNT_CLI_QUANTIZE_REPORT_H
#define QNT_CLI_QUANTIZE_REPORT_H

#include "models/checkpoint/conversion.h"

/* A summary that fits a screen, after a row for each tensor if they are few or `verbose` asks. Returns the
 * exit status. */
int print_report(const conversion *work, job_action action, bool verbose);

/* NULL without memory. */
json_t *report_as_json(const conversion *work, job_action action);

#endif
