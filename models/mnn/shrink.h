/* Dropping the converted layers' float weights from the old file, where that is known to be safe. */
#ifndef QNT_MODELS_MNN_SHRINK_H
#define QNT_MODELS_MNN_SHRINK_H

#include "formats/mnn/builder.h"
#include "models/mnn/plan.h"

/* Appends the old file to the front. If the weights have to stay, *obstacle says why; else it is NULL. */
bool mnn_append_shrunk(flat_builder *front, const mnn_plan *plan, const char **obstacle);

#endif
