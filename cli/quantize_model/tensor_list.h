/* The tensors that a calibration table must hold. */
#ifndef QNT_CLI_QUANTIZE_MODEL_TENSOR_LIST_H
#define QNT_CLI_QUANTIZE_MODEL_TENSOR_LIST_H

#include "models/mnn/plan.h"

/* For a plan whose tensors are marked. Returns the exit status. */
int print_tensor_list(const mnn_plan *plan, bool json);

#endif
