#include "formats/mnn/flow.h"

#include <stdlib.h>

/* False if the op computes new values, and so shares nothing. */
static bool find_edge_kind(int32_t type, mnn_edge_kind *kind) {
    switch (type) {
    case MNN_OP_BROADCAST_TO:
    case MNN_OP_CONCAT:
    case MNN_OP_CONVERT_TENSOR:
    case MNN_OP_DEPTH_TO_SPACE:
    case MNN_OP_EXPAND_DIMS:
    case MNN_OP_FLATTEN:
    case MNN_OP_PACK:
    case MNN_OP_PERMUTE:
    case MNN_OP_RESHAPE:
    case MNN_OP_REVERSE:
    case MNN_OP_SPACE_TO_BATCH:
    case MNN_OP_SPACE_TO_DEPTH:
    case MNN_OP_SQUEEZE:
    case MNN_OP_TILE:
    case MNN_OP_TRANSPOSE:
    case MNN_OP_UNSQUEEZE: *kind = MNN_KEEPS_ALL; return true;
    case MNN_OP_BATCH_TO_SPACE:
    case MNN_OP_CROP:
    case MNN_OP_CROP_AND_RESIZE:
    case MNN_OP_INTERP:
    case MNN_OP_PADDING:
    case MNN_OP_RASTER:
    case MNN_OP_RELU:
    case MNN_OP_RELU6:
    case MNN_OP_RESIZE:
    case MNN_OP_SLICE:
    case MNN_OP_SLICE_TF:
    case MNN_OP_STRIDED_SLICE:
    case MNN_OP_UNPACK: *kind = MNN_KEEPS_SOME; return true;
    case MNN_OP_ROI_POOLING:
    case MNN_OP_POOLING:
    case MNN_OP_POOLING_3D: *kind = MNN_POOLS; return true;
    default: return false;
    }
}

/* Only counts while flow->edges is NULL. */
static void add_edges(mnn_flow *flow, flat_object op) {
    const int32_t type = flat_i32(op, OP_TYPE, 0);
    mnn_edge_kind kind;
    if (!find_edge_kind(type, &kind))
        return;
    /* Other ops' later inputs hold shapes and the like. */
    const bool joins = type == MNN_OP_CONCAT || type == MNN_OP_PACK || type == MNN_OP_RASTER;
    const size_t inputs = joins ? mnn_op_tensor_count(op, OP_INPUTS) : 1;
    const size_t outputs = joins ? 1 : mnn_op_tensor_count(op, OP_OUTPUTS);
    for (size_t i = 0; i < inputs * outputs; i++) {
        const mnn_edge edge = {mnn_op_tensor(op, OP_INPUTS, i / outputs),
                               mnn_op_tensor(op, OP_OUTPUTS, i % outputs), kind};
        if (edge.input < 0 || edge.output < 0)
            continue;
        if (flow->edges)
            flow->edges[flow->count] = edge;
        flow->count++;
    }
}

bool mnn_flow_of(const mnn_graph *graph, mnn_flow *flow, failure *why) {
    mnn_flow counted = {0};
    for (size_t i = 0; i < graph->op_count; i++)
        add_edges(&counted, flat_item(graph->ops, i));
    *flow = (mnn_flow){.edges = calloc(counted.count + 1, sizeof *flow->edges)};
    if (!flow->edges)
        return failed_memory(why);
    for (size_t i = 0; i < graph->op_count; i++)
        add_edges(flow, flat_item(graph->ops, i));
    return true;
}
