/* What became of each convolution. */
#ifndef QNT_CLI_QUANTIZE_MODEL_REPORT_H
#define QNT_CLI_QUANTIZE_MODEL_REPORT_H

#include "models/mnn/job.h"

/* Prints warnings on stderr, and the rest on stdout. Returns the exit status. */
int print_model_report(const mnn_job *job, bool json, bool verbose);

#endif
