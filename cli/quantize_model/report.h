/* What became of each convolution. */
#ifndef QNT_CLI_QUANTIZE_MODEL_REPORT_H
#define QNT_CLI_QUANTIZE_MODEL_REPORT_H

#include "formats/mnn/write.h"

/* Prints warnings on stderr, and the rest on stdout. Returns the exit status. */
int print_model_report(const mnn_plan *plan, const mnn_result *result, bool json);

/* The reason that a layer is skipped, as a whole sentence. */
failure layer_skip_reason(const mnn_layer *layer);

#endif
