/* Tells what became of each tensor, as a table or as JSON. */
#ifndef QNT_CLI_QUANTIZE_REPORT_H
#define QNT_CLI_QUANTIZE_REPORT_H

#include "cli/quantize/conversion.h"

/* `action` is the command's own: to quantize or to dequantize. Returns the exit status. */
int print_report(const conversion *work, job_action action, bool as_json);

#endif
