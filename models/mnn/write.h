/* Carrying out a plan. Only the tables that change are rebuilt, in front of the old file, so ops that this
 * code knows nothing about come through intact. */
#ifndef QNT_MODELS_MNN_WRITE_H
#define QNT_MODELS_MNN_WRITE_H

#include "models/mnn/plan.h"

typedef struct mnn_result {
    uint8_t *bytes; /* free it */
    size_t size;
    bool keeps_float_weights; /* as dead bytes; a warning says why */
} mnn_result;

/* Also measures each layer's error, and may add warnings. */
bool mnn_write(mnn_plan *plan, mnn_result *result, failure *why);

#endif
