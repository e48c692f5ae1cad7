/* Deciding a plan by a compression-parameter file, as MNN's converter does. */
#ifndef QNT_MODELS_MNN_FROM_PARAMS_H
#define QNT_MODELS_MNN_FROM_PARAMS_H

#include "formats/mnn/params.h"
#include "models/mnn/plan.h"

/* Fails if the parameters for any layer are invalid. The plan borrows from them. */
bool mnn_plan_from_params(mnn_plan *plan, const mnn_params *params, failure *why);

#endif
