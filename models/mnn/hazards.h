/* Given parameters that are valid, but that MNN's runtime turns into wrong results. */
#ifndef QNT_MODELS_MNN_HAZARDS_H
#define QNT_MODELS_MNN_HAZARDS_H

#include "models/mnn/plan.h"

/* Fails at the first one, naming the op and the cause. With `force`, each becomes a warning instead. */
bool mnn_check_hazards(mnn_plan *plan, bool force, failure *why);

#endif
