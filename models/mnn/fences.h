/* Keeping ops in float. Where one would touch a tensor with parameters, it gets a twin of that tensor
 * instead. A copying op, the fence, joins the two, and MNN passes no parameters through that. So the result
 * does not rest on how MNN takes an op apart, or on which of its pieces have int8 forms. */
#ifndef QNT_MODELS_MNN_FENCES_H
#define QNT_MODELS_MNN_FENCES_H

#include "models/mnn/sharing.h"

/* Fences the ops that are not marked `in_int8` off from the tensors that have a reach. */
bool mnn_place_fences(const mnn_graph *graph, mnn_graph_plan *planned, const mnn_reach *reach, failure *why);

#endif
