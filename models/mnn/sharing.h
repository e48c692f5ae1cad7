/* Which ops between the layers run in int8. An op that moves codes needs one scale for all its tensors, so it
 * joins them into a group. */
#ifndef QNT_MODELS_MNN_SHARING_H
#define QNT_MODELS_MNN_SHARING_H

#include "models/mnn/plan.h"

/* The largest magnitude that a tensor's codes must reach, and the largest that they may. Both are 0 for a
 * tensor that gets no parameters from us. */
typedef struct mnn_reach {
    float least, most;
} mnn_reach;

/* Takes the reach of the tensors beside the layers whose ops are marked `in_int8`. Marks the other ops that
 * run in int8, and gives each of their tensors the reach of its group. */
bool mnn_share_scales(const mnn_graph *graph, mnn_graph_plan *planned, mnn_reach *reach, failure *why);

#endif
