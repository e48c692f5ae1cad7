/* Deciding a plan by a calibration table. Activations get symmetric parameters, because MNN's fused add and
 * ReLU is wrong with any other. Tensors that MNN makes share parameters (flow.h) get one range that covers
 * them all, so it does not matter whose parameters win. */
#ifndef QNT_FORMATS_MNN_FROM_RANGES_H
#define QNT_FORMATS_MNN_FROM_RANGES_H

#include "formats/calibration/table.h"
#include "formats/mnn/plan.h"

/* Marks, in each graph's plan, the tensors whose ranges the layers need, and gives them their table names. */
bool mnn_mark_tensors_to_calibrate(mnn_plan *plan, failure *why);

/* Skips a layer if a range that it needs is missing. */
bool mnn_plan_from_ranges(mnn_plan *plan, const calibration_table *table, failure *why);

#endif
