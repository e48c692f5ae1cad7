#include "models/mnn/fences.h"

#include <stdlib.h>

#include "models/mnn/operators.h"

typedef struct fencing {
    const mnn_graph *graph;
    mnn_graph_plan *planned;
    const mnn_reach *reach;
} fencing;

/* Whether any tensor of the list has a twin afterwards. */
static bool give_twins(const fencing *work, size_t op_index, size_t list) {
    const flat_object op = flat_item(work->graph->ops, op_index);
    mnn_graph_plan *planned = work->planned;
    bool any = false;
    for (size_t i = 0; i < mnn_op_tensor_count(op, list); i++) {
        const int32_t tensor = mnn_op_tensor(op, list, i);
        if (tensor < 0 || work->reach[tensor].least == 0)
            continue;
        any = true;
        if (planned->tensors[tensor].twin)
            continue;
        planned->tensors[tensor].twin = (int32_t)(work->graph->tensor_count + planned->fence_count);
        planned->fences[planned->fence_count++] =
            (mnn_fence){list == OP_INPUTS ? op_index : op_index + 1, tensor, list == OP_INPUTS};
    }
    return any;
}

static bool all_inputs_have_parameters(const fencing *work, flat_object op) {
    for (size_t i = 0; i < mnn_op_tensor_count(op, OP_INPUTS); i++) {
        const int32_t tensor = mnn_op_tensor(op, OP_INPUTS, i);
        if (tensor < 0 ||
            (work->reach[tensor].least == 0 && work->planned->tensors[tensor].state == MNN_FLOAT))
            return false;
    }
    return true;
}

static void fence_op(const fencing *work, size_t op_index) {
    const flat_object op = flat_item(work->graph->ops, op_index);
    mnn_op_plan *change = &work->planned->ops[op_index];
    switch (mnn_operator_of(op)->role) {
    case MNN_APART:
    case MNN_READS_SHAPE: break;
    case MNN_ADDS:
    case MNN_PAIRED:
        change->writes_twins = all_inputs_have_parameters(work, op) && give_twins(work, op_index, OP_OUTPUTS);
        break;
    case MNN_FENCED:
    case MNN_MOVES:
        change->reads_twins = give_twins(work, op_index, OP_INPUTS);
        change->writes_twins = give_twins(work, op_index, OP_OUTPUTS);
        break;
    }
}

bool mnn_place_fences(const mnn_graph *graph, mnn_graph_plan *planned, const mnn_reach *reach, failure *why) {
    planned->fences = calloc(graph->tensor_count + 1, sizeof *planned->fences);
    if (!planned->fences)
        return failed_memory(why);
    const fencing work = {graph, planned, reach};
    for (size_t i = 0; i < graph->op_count; i++)
        if (!planned->ops[i].in_int8)
            fence_op(&work, i);
    return true;
}
