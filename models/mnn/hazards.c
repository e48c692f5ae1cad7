#include "models/mnn/hazards.h"

#include <math.h>
#include <stdlib.h>

#include "models/mnn/operators.h"

/* The file does not say how large a tensor without parameters gets. We take it to reach at least this share
 * of the nearest range before it, or after a sigmoid or tanh, this value. */
#define LIKELY_SHARE 0.5F
#define LIKELY_SATURATED 0.9F

typedef struct running_tensor {
    const mnn_activation *quant; /* its own or another's; NULL if it stays float */
    float likely_top;            /* 0 if nothing is known */
    size_t readers;
    bool picked; /* its parameters came back from only some of its values */
} running_tensor;

typedef struct checking {
    mnn_plan *plan;
    const mnn_graph *graph;
    running_tensor *tensors;
    bool *non_negative;
    bool force;
    failure *why;
} checking;

static float highest(const mnn_activation *q) { return (float)(q->max - q->zero_point) * q->scale; }

static bool same_activation(const mnn_activation *a, const mnn_activation *b) {
    return a->scale == b->scale && a->zero_point == b->zero_point;
}

/* For a hazard whose cause is in `why`. */
static bool tolerate(const checking *work, flat_object op) {
    failed_in(work->why, "MNN will compute '%s' wrongly", mnn_op_name(work->graph, op));
    if (work->force)
        mnn_plan_warn(work->plan, "%s", work->why->message);
    return work->force;
}

/* A tensor that is left out stands for one without parameters. */
static running_tensor *tensor_of(const checking *work, flat_object op, size_t list, size_t i) {
    const int32_t tensor = mnn_op_tensor(op, list, i);
    running_tensor *none = &work->tensors[work->graph->tensor_count];
    *none = (running_tensor){0};
    return tensor < 0 ? none : &work->tensors[tensor];
}

static void spread_forward(const checking *work, flat_object op) {
    const mnn_operator *row = mnn_operator_of(op);
    const bool passes = row->passage != MNN_STOPS;
    running_tensor before = {0};
    for (size_t i = 0, count = mnn_value_input_count(op); i < count; i++) {
        const running_tensor *input = tensor_of(work, op, OP_INPUTS, i);
        if (passes && !before.quant)
            before.quant = input->quant;
        if (passes || row->role != MNN_FENCED)
            before.likely_top = fmaxf(before.likely_top, input->quant ? LIKELY_SHARE * highest(input->quant)
                                                                      : input->likely_top);
    }
    if (mnn_saturates(op))
        before.likely_top = fminf(before.likely_top, LIKELY_SATURATED);
    for (size_t i = 0; i < mnn_op_tensor_count(op, OP_OUTPUTS); i++) {
        running_tensor *output = tensor_of(work, op, OP_OUTPUTS, i);
        output->quant = output->quant ? output->quant : before.quant;
        output->likely_top = before.likely_top;
    }
}

static void count_readers(const checking *work, flat_object op) {
    const size_t count = mnn_operator_of(op)->role == MNN_READS_SHAPE ? 0 : mnn_value_input_count(op);
    for (size_t i = 0; i < count; i++)
        tensor_of(work, op, OP_INPUTS, i)->readers++;
}

static bool spread_back(const checking *work, flat_object op) {
    const mnn_passage passage = mnn_operator_of(op)->passage;
    const running_tensor output = *tensor_of(work, op, OP_OUTPUTS, 0);
    const mnn_activation *quant = output.quant;
    const size_t count = quant && passage != MNN_STOPS ? mnn_value_input_count(op) : 0;
    for (size_t i = 0; i < count; i++) {
        running_tensor *input = tensor_of(work, op, OP_INPUTS, i);
        if (input->quant)
            continue;
        input->quant = quant;
        input->picked = output.picked || passage == MNN_KEEPS_SOME;
        const bool needs_more = passage == MNN_AVERAGES || (input->picked && input->readers > 1);
        if (!needs_more || highest(quant) >= input->likely_top)
            continue;
        failed(work->why,
               "it pushes a range that ends at %g back through %s, and so clips an input that is likely to "
               "pass %g",
               highest(quant), passage == MNN_AVERAGES ? "a pooling op" : "a slice or other selection",
               input->likely_top);
        if (!tolerate(work, op))
            return false;
    }
    return true;
}

static bool is_faulty(const checking *work, flat_object op) {
    const mnn_activation *out = tensor_of(work, op, OP_OUTPUTS, 0)->quant;
    const mnn_activation *in = tensor_of(work, op, OP_INPUTS, 0)->quant;
    bool in_int8 = in && out;
    for (size_t i = 1, count = mnn_value_input_count(op); in_int8 && i < count; i++)
        in_int8 = tensor_of(work, op, OP_INPUTS, i)->quant != NULL;
    if (!in_int8)
        return false;
    const int32_t lowest_code =
        work->non_negative[mnn_op_tensor(op, OP_INPUTS, 0)] ? in->zero_point : in->min;
    const bool both_signs = lowest_code < 0 && in->min < 0 && in->max >= 0;
    switch (mnn_operator_of(op)->fault) {
    case MNN_NO_KNOWN_FAULT: break;
    case MNN_WRONG_ALWAYS: return true;
    case MNN_WRONG_IF_EQUAL: return same_activation(in, out);
    case MNN_WRONG_IF_EQUAL_SIGNED: return same_activation(in, out) && both_signs;
    case MNN_WRONG_IF_SIGNED: return both_signs;
    case MNN_WRONG_IF_UNEQUAL: return !same_activation(in, out);
    case MNN_WRONG_IF_ZERO_POINT: return out->zero_point != 0;
    }
    return false;
}

static bool check_op(const checking *work, flat_object op) {
    return !is_faulty(work, op) || failed(work->why, "%s", mnn_operator_of(op)->reason) || tolerate(work, op);
}

static bool check_layer(const checking *work, const mnn_layer *layer) {
    const mnn_tensor *tensors = work->plan->graphs[layer->graph].tensors;
    const mnn_activation *output = &tensors[layer->output_tensor].quant;
    const bool input_differs = !same_activation(&tensors[layer->input_tensor].quant, &layer->input);
    if (input_differs || !same_activation(output, &layer->output))
        mnn_plan_warn(
            work->plan,
            "convolution '%s' gives '%s' other parameters than it already has; the earlier ones stay",
            layer->name,
            mnn_tensor_name(work->graph, input_differs ? layer->input_tensor : layer->output_tensor));
    if (!mnn_layer_has_relu6(layer) || highest(output) <= MNN_RELU6_CEILING + output->scale)
        return true;
    failed(work->why,
           "it ends in ReLU6, but its output range reaches %g, and in int8 there is no other ceiling",
           highest(output));
    return tolerate(work, layer->op);
}

static bool check_graph(const checking *work, const mnn_graph_plan *planned) {
    const mnn_graph *graph = work->graph;
    for (size_t t = 0; t < graph->tensor_count; t++)
        if (planned->tensors[t].state != MNN_FLOAT)
            work->tensors[t].quant = &planned->tensors[t].quant;
    for (size_t i = 0; i < graph->op_count; i++) {
        count_readers(work, flat_item(graph->ops, i));
        spread_forward(work, flat_item(graph->ops, i));
    }
    bool ok = true;
    for (size_t i = graph->op_count; ok && i-- > 0;)
        ok = spread_back(work, flat_item(graph->ops, i));
    /* What came back goes on to a tensor's other readers. */
    for (size_t i = 0; i < graph->op_count; i++)
        spread_forward(work, flat_item(graph->ops, i));
    for (size_t i = 0; ok && i < graph->op_count; i++)
        ok = check_op(work, flat_item(graph->ops, i));
    for (size_t i = 0; ok && i < planned->layer_count; i++)
        ok = !planned->layers[i].scales || check_layer(work, &planned->layers[i]);
    return ok;
}

bool mnn_check_hazards(mnn_plan *plan, bool force, failure *why) {
    bool ok = true;
    for (size_t g = 0; ok && g < plan->model->graph_count; g++) {
        const mnn_graph *graph = &plan->model->graphs[g];
        const checking work = {plan,
                               graph,
                               calloc(graph->tensor_count + 1, sizeof(running_tensor)),
                               mnn_find_non_negative(graph, why),
                               force,
                               why};
        ok = work.tensors && work.non_negative ? check_graph(&work, &plan->graphs[g]) : failed_memory(why);
        free(work.tensors);
        free(work.non_negative);
    }
    return ok;
}
