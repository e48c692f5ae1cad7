/* Parameters that are valid, but that MNN's runtime turns into wrong results. */
#ifndef QNT_FORMATS_MNN_HAZARDS_H
#define QNT_FORMATS_MNN_HAZARDS_H

#include "formats/mnn/plan.h"

/* Adds to the plan's warnings. Fails only without memory. */
bool mnn_warn_of_hazards(mnn_plan *plan, failure *why);

#endif
