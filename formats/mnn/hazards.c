#include "formats/mnn/hazards.h"

#include <stdlib.h>

#include "formats/mnn/flow.h"

/* The parameters that a tensor will run with. */
typedef struct inherited {
    const mnn_activation *quant; /* NULL if it stays float */
    int32_t owner;               /* the tensor that the model gives them to */
} inherited;

static float lowest(const mnn_activation *q) { return (float)(q->min - q->zero_point) * q->scale; }
static float highest(const mnn_activation *q) { return (float)(q->max - q->zero_point) * q->scale; }

static void warn_of_pool(mnn_plan *plan, const mnn_graph *graph, int32_t input, inherited behind) {
    mnn_plan_warn(plan,
                  "MNN pushes the range of '%s' (%g to %g) back through a pooling op: it must also cover the "
                  "pool's input '%s', or that is clipped",
                  mnn_tensor_name(graph, behind.owner), lowest(behind.quant), highest(behind.quant),
                  mnn_tensor_name(graph, input));
}

static void spread(mnn_plan *plan, const mnn_graph *graph, const mnn_flow *flow, inherited *tensors) {
    for (size_t i = 0; i < flow->count; i++)
        if (!tensors[flow->edges[i].output].quant)
            tensors[flow->edges[i].output] = tensors[flow->edges[i].input];
    for (size_t i = flow->count; i-- > 0;) {
        const mnn_edge edge = flow->edges[i];
        if (tensors[edge.input].quant || !tensors[edge.output].quant)
            continue;
        tensors[edge.input] = tensors[edge.output];
        if (edge.kind == MNN_POOLS)
            warn_of_pool(plan, graph, edge.input, tensors[edge.output]);
    }
}

static void check_fused_relu(mnn_plan *plan, const mnn_graph *graph, flat_object op,
                             const inherited *tensors) {
    const int32_t output = mnn_op_tensor(op, OP_OUTPUTS, 0);
    if (flat_i32(mnn_op_parameter(op, MNN_TAG_BINARY), BINARY_ACTIVATION, 0) == 0 || output < 0)
        return;
    const mnn_activation *quant = tensors[output].quant;
    if (quant && quant->zero_point != 0)
        mnn_plan_warn(
            plan,
            "'%s' comes from an add or other binary op with a fused ReLU, which MNN computes wrongly "
            "with its zero point of %d: use symmetric parameters",
            mnn_tensor_name(graph, output), quant->zero_point);
}

static bool same_activation(const mnn_activation *a, const mnn_activation *b) {
    return a->scale == b->scale && a->zero_point == b->zero_point;
}

static void check_layer(mnn_plan *plan, const mnn_layer *layer) {
    const mnn_tensor *tensors = plan->graphs[layer->graph].tensors;
    const mnn_activation *output = &tensors[layer->output_tensor].quant;
    const bool input_differs = !same_activation(&tensors[layer->input_tensor].quant, &layer->input);
    if (input_differs || !same_activation(output, &layer->output))
        mnn_plan_warn(
            plan, "convolution '%s' gives '%s' other parameters than it already has; the earlier ones stay",
            layer->name,
            mnn_plan_tensor_name(plan, layer, input_differs ? layer->input_tensor : layer->output_tensor));
    if (mnn_layer_has_relu6(layer) && highest(output) > 6 + output->scale)
        mnn_plan_warn(plan,
                      "convolution '%s' ends in ReLU6, but its output range reaches %g: in int8 MNN applies "
                      "no other ceiling",
                      layer->name, highest(output));
}

static bool check_graph(mnn_plan *plan, size_t graph_index, failure *why) {
    const mnn_graph *graph = &plan->model->graphs[graph_index];
    const mnn_graph_plan *planned = &plan->graphs[graph_index];
    mnn_flow flow;
    if (!mnn_flow_of(graph, &flow, why))
        return false;
    inherited *tensors = calloc(graph->tensor_count + 1, sizeof *tensors);
    if (!tensors) {
        free(flow.edges);
        return failed_memory(why);
    }
    for (int32_t t = 0; t < (int32_t)graph->tensor_count; t++)
        if (planned->tensors[t].state != MNN_FLOAT)
            tensors[t] = (inherited){&planned->tensors[t].quant, t};
    spread(plan, graph, &flow, tensors);
    for (size_t i = 0; i < graph->op_count; i++)
        check_fused_relu(plan, graph, flat_item(graph->ops, i), tensors);
    for (size_t i = 0; i < planned->layer_count; i++)
        if (planned->layers[i].scales)
            check_layer(plan, &planned->layers[i]);
    free(tensors);
    free(flow.edges);
    return true;
}

bool mnn_warn_of_hazards(mnn_plan *plan, failure *why) {
    for (size_t g = 0; g < plan->model->graph_count; g++)
        if (!check_graph(plan, g, why))
            return false;
    return true;
}
