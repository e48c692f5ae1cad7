#include "models/mnn/sharing.h"

#include <math.h>
#include <stdlib.h>

#include "models/mnn/operators.h"

typedef struct member {
    int32_t leader;       /* another member, or itself if it stands for the group */
    size_t float_readers; /* its uses by ops that are not in int8 so far */
    bool holds_codes;     /* an op in int8 writes it */
} member;

typedef struct sharing {
    const mnn_graph *graph;
    mnn_op_plan *ops;
    const mnn_tensor *tensors;
    mnn_reach *reach; /* only a leader's is up to date */
    member *members;
    bool *non_negative;
} sharing;

static int32_t leader_of(sharing *work, int32_t tensor) {
    member *members = work->members;
    while (members[tensor].leader != tensor) {
        members[tensor].leader = members[members[tensor].leader].leader;
        tensor = members[tensor].leader;
    }
    return tensor;
}

static bool has_parameters(sharing *work, int32_t tensor) {
    return tensor >= 0 && work->reach[leader_of(work, tensor)].least > 0;
}

/* An op's value inputs, and then its outputs. */
typedef struct op_tensors {
    flat_object op;
    size_t inputs, count;
} op_tensors;

static op_tensors tensors_of(const sharing *work, size_t op_index) {
    const flat_object op = flat_item(work->graph->ops, op_index);
    const size_t inputs = mnn_value_input_count(op);
    return (op_tensors){op, inputs, inputs + mnn_op_tensor_count(op, OP_OUTPUTS)};
}

static int32_t tensor_at(op_tensors list, size_t i) {
    return i < list.inputs ? mnn_op_tensor(list.op, OP_INPUTS, i)
                           : mnn_op_tensor(list.op, OP_OUTPUTS, i - list.inputs);
}

/* Changes nothing unless one scale suits all of the op's tensors. */
static bool join(sharing *work, op_tensors list) {
    mnn_reach joint = {0, INFINITY};
    for (size_t i = 0; i < list.count; i++) {
        if (tensor_at(list, i) < 0 || work->tensors[tensor_at(list, i)].state == MNN_ALREADY_QUANTIZED)
            return false;
        const mnn_reach own = work->reach[leader_of(work, tensor_at(list, i))];
        if (own.least > 0)
            joint = (mnn_reach){fmaxf(joint.least, own.least), fminf(joint.most, own.most)};
    }
    if (joint.least == 0 || joint.least > joint.most)
        return false;
    const int32_t leader = leader_of(work, tensor_at(list, 0));
    for (size_t i = 1; i < list.count; i++)
        work->members[leader_of(work, tensor_at(list, i))].leader = leader;
    work->reach[leader] = joint;
    return true;
}

static void count_readers(sharing *work) {
    for (size_t i = 0; i < work->graph->op_count; i++) {
        const op_tensors list = tensors_of(work, i);
        if (work->ops[i].in_int8 || mnn_operator_of(list.op)->role == MNN_READS_SHAPE)
            continue;
        for (size_t k = 0; k < list.inputs; k++)
            if (tensor_at(list, k) >= 0)
                work->members[tensor_at(list, k)].float_readers++;
    }
}

/* Values that only reach int8 ops may as well be rounded before they are moved. Those that float ops read too
 * must not be, and an input without a range is covered only if the output holds all of it. */
static void extend_backward(sharing *work, size_t op_index) {
    const op_tensors list = tensors_of(work, op_index);
    const mnn_operator *row = mnn_operator_of(list.op);
    const int32_t output = tensor_at(list, list.inputs);
    if (row->role != MNN_MOVES || row->passage != MNN_KEEPS_ALL || !has_parameters(work, output) ||
        work->members[output].float_readers > 0)
        return;
    for (size_t i = 0; i < list.inputs; i++) {
        const int32_t input = tensor_at(list, i);
        if (input < 0 || (!has_parameters(work, input) && work->members[input].float_readers > 1))
            return;
    }
    work->ops[op_index].in_int8 = join(work, list);
    for (size_t i = 0; work->ops[op_index].in_int8 && i < list.inputs; i++)
        work->members[tensor_at(list, i)].float_readers--;
}

static bool can_take_codes(sharing *work, op_tensors list) {
    const mnn_operator *row = mnn_operator_of(list.op);
    bool can = row->role == MNN_MOVES || row->role == MNN_ADDS;
    for (size_t i = 0; can && row->role == MNN_ADDS && i < list.count; i++)
        can = has_parameters(work, tensor_at(list, i));
    for (size_t i = 0; can && row->role == MNN_MOVES && i < list.inputs; i++) {
        const int32_t input = tensor_at(list, i);
        can = input >= 0 && work->members[input].holds_codes &&
              (row->fault != MNN_WRONG_IF_EQUAL_SIGNED || work->non_negative[input]);
    }
    return can && (row->role == MNN_ADDS || join(work, list));
}

/* Values that are codes already lose nothing by being moved as codes. */
static void extend_forward(sharing *work, size_t op_index) {
    const op_tensors list = tensors_of(work, op_index);
    mnn_op_plan *op = &work->ops[op_index];
    op->in_int8 = op->in_int8 || can_take_codes(work, list);
    for (size_t i = list.inputs; op->in_int8 && i < list.count; i++)
        if (tensor_at(list, i) >= 0)
            work->members[tensor_at(list, i)].holds_codes = true;
}

bool mnn_share_scales(const mnn_graph *graph, mnn_graph_plan *planned, mnn_reach *reach, failure *why) {
    sharing work = {graph,
                    planned->ops,
                    planned->tensors,
                    reach,
                    calloc(graph->tensor_count + 1, sizeof(member)),
                    mnn_find_non_negative(graph, why)};
    const bool ok = work.members && work.non_negative;
    if (ok) {
        for (int32_t t = 0; t < (int32_t)graph->tensor_count; t++)
            work.members[t].leader = t;
        count_readers(&work);
        for (size_t i = graph->op_count; i-- > 0;)
            extend_backward(&work, i);
        for (size_t i = 0; i < graph->op_count; i++)
            extend_forward(&work, i);
        for (int32_t t = 0; t < (int32_t)graph->tensor_count; t++)
            reach[t] = reach[leader_of(&work, t)];
    }
    free(work.members);
    free(work.non_negative);
    return ok || failed_memory(why);
}
