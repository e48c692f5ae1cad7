/* Deciding a plan by a calibration table. Activations get symmetric parameters, because MNN's fused add and
 * ReLU is wrong with any other. */
#ifndef QNT_MODELS_MNN_FROM_RANGES_H
#define QNT_MODELS_MNN_FROM_RANGES_H

#include "formats/calibration/table.h"
#include "models/mnn/plan.h"

/* Marks, in each graph's plan, the tensors whose ranges the layers need, and gives them their table names. */
bool mnn_mark_tensors_to_calibrate(mnn_plan *plan, failure *why);

/* Skips a layer if a range that it needs is missing, or 8 bits cannot hold its input or output. */
bool mnn_plan_from_ranges(mnn_plan *plan, const calibration_table *table, failure *why);

#endif
