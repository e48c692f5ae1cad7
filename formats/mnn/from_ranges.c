#include "formats/mnn/from_ranges.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "formats/mnn/flow.h"
#include "formats/mnn/weights.h"

#define RELU6_CEILING 6.0F

/* A tensor, as one of the group that shares its parameters. */
typedef struct member {
    int32_t leader;    /* another member, or itself if it stands for the group */
    bool beside_layer; /* a convertible layer reads or writes it */
    bool after_relu6;  /* such a layer writes it through ReLU6 */
    bool derived;      /* its values come from other members */
    bool covered;      /* all its values are in a tensor beside a layer */
    bool has_range;

    /* Only in a leader. */
    bool group_has_layer, group_has_relu6;
    bool group_has_other_source; /* than ReLU6 */
    float magnitude;
    const char *missing_source;
} member;

static member *group_of(member *members, int32_t tensor) {
    while (members[tensor].leader != tensor) {
        members[tensor].leader = members[members[tensor].leader].leader;
        tensor = members[tensor].leader;
    }
    return &members[tensor];
}

static void join_along(member *members, const mnn_flow *flow) {
    for (size_t i = flow->count; i-- > 0;) {
        const mnn_edge edge = flow->edges[i];
        group_of(members, edge.output)->leader = group_of(members, edge.input)->leader;
        members[edge.output].derived = true;
        members[edge.input].covered |= edge.kind == MNN_KEEPS_ALL && members[edge.output].covered;
    }
}

static void note_layer(member *members, const mnn_layer *layer) {
    members[layer->input_tensor].beside_layer = members[layer->input_tensor].covered = true;
    members[layer->output_tensor].beside_layer = members[layer->output_tensor].covered = true;
    members[layer->output_tensor].after_relu6 = mnn_layer_has_relu6(layer);
}

/* One for each of the graph's tensors; free it. */
static member *find_groups(const mnn_plan *plan, size_t graph_index, failure *why) {
    const mnn_graph *graph = &plan->model->graphs[graph_index];
    const mnn_graph_plan *planned = &plan->graphs[graph_index];
    mnn_flow flow;
    if (!mnn_flow_of(graph, &flow, why))
        return NULL;
    member *members = calloc(graph->tensor_count + 1, sizeof *members);
    if (!members) {
        free(flow.edges);
        failed_memory(why);
        return NULL;
    }
    const int32_t count = (int32_t)graph->tensor_count;
    for (int32_t t = 0; t < count; t++)
        members[t].leader = t;
    for (size_t i = 0; i < planned->layer_count; i++)
        if (!planned->layers[i].skipped)
            note_layer(members, &planned->layers[i]);
    join_along(members, &flow);
    free(flow.edges);
    for (int32_t t = 0; t < count; t++) {
        group_of(members, t)->group_has_layer |= members[t].beside_layer;
        group_of(members, t)->group_has_relu6 |= members[t].after_relu6;
        group_of(members, t)->group_has_other_source |= !members[t].derived && !members[t].after_relu6;
    }
    return members;
}

/* A group's values all come from its sources, so their ranges cover every member, a pool's input included. */
static bool needs_range(member *members, int32_t tensor) {
    const member *self = &members[tensor];
    return self->beside_layer ||
           (!self->derived && !self->covered && group_of(members, tensor)->group_has_layer);
}

static bool name_tensors(const mnn_graph *graph, member *members, mnn_tensor *tensors, failure *why) {
    for (int32_t t = 0; t < (int32_t)graph->tensor_count; t++) {
        if (!needs_range(members, t) || tensors[t].table_name)
            continue;
        char *name;
        if (asprintf(&name, "%s%s%s", graph->name ? graph->name : "", graph->name ? "/" : "",
                     mnn_tensor_name(graph, t)) < 0)
            return failed_memory(why);
        tensors[t].table_name = name;
    }
    return true;
}

bool mnn_mark_tensors_to_calibrate(mnn_plan *plan, failure *why) {
    bool ok = true;
    for (size_t g = 0; ok && g < plan->model->graph_count; g++) {
        member *members = find_groups(plan, g, why);
        ok = members && name_tensors(&plan->model->graphs[g], members, plan->graphs[g].tensors, why);
        free(members);
    }
    return ok;
}

static void add_range(member *members, int32_t tensor, const char *name, const calibration_table *table) {
    const calibration_entry *entry = calibration_table_find(table, name);
    member *self = &members[tensor];
    member *group = group_of(members, tensor);
    self->has_range = entry != NULL;
    if (!entry) {
        if (!self->derived)
            group->missing_source = name;
        return;
    }
    /* MNN has one scale for a tensor, so a table per axis counts with its widest channel. */
    float magnitude = 0;
    for (size_t i = 0; i < entry->channels; i++)
        magnitude = fmaxf(magnitude, fmaxf(fabsf(entry->mins[i]), fabsf(entry->maxs[i])));
    group->magnitude =
        fmaxf(group->magnitude, self->after_relu6 ? fminf(magnitude, RELU6_CEILING) : magnitude);
}

static bool passes_six(const member *group) {
    return group->group_has_other_source && group->magnitude > RELU6_CEILING;
}

static bool choose_activation(const mnn_tensor *tensor, const member *group, mnn_activation *chosen,
                              failure *why) {
    if (tensor->state != MNN_FLOAT) {
        *chosen = tensor->quant;
        return true;
    }
    /* In int8, the end of the range is ReLU6's only ceiling. */
    const bool capped = group->group_has_relu6 && !passes_six(group);
    const bool under_six = group->magnitude > 0 && group->magnitude < RELU6_CEILING;
    const float magnitude = capped && !under_six ? RELU6_CEILING : group->magnitude;
    const qnt_encoding symmetric = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};
    *chosen = (mnn_activation){.min = -INT8_MAX, .max = INT8_MAX};
    return status_ok(qnt_params_from_range(0, magnitude, &symmetric, &chosen->scale, &chosen->zero_point),
                     why);
}

static const char *find_missing_range(member *members, const mnn_tensor *tensors, int32_t tensor) {
    return members[tensor].has_range ? group_of(members, tensor)->missing_source : tensors[tensor].table_name;
}

static bool decide(mnn_plan *plan, mnn_layer *layer, member *members, failure *why) {
    const mnn_tensor *tensors = plan->graphs[layer->graph].tensors;
    const int32_t in = layer->input_tensor;
    const int32_t out = layer->output_tensor;
    const char *missing_in = find_missing_range(members, tensors, in);
    layer->skipped_for = missing_in ? missing_in : find_missing_range(members, tensors, out);
    if (layer->skipped_for) {
        layer->skipped = "the calibration table has no range for";
        return true;
    }
    if (members[out].after_relu6 && passes_six(group_of(members, out))) {
        layer->skipped = "its ReLU6 would lose its ceiling: values above 6 share the scale of";
        layer->skipped_for = tensors[out].table_name;
        return true;
    }
    mnn_activation input;
    mnn_activation output;
    return (choose_activation(&tensors[in], group_of(members, in), &input, why) &&
            choose_activation(&tensors[out], group_of(members, out), &output, why) &&
            mnn_plan_convert(plan, layer, input, output, why) &&
            mnn_choose_weight_scales(plan->model, layer, why)) ||
           failed_in(why, "convolution '%s'", layer->name);
}

static bool decide_graph(mnn_plan *plan, size_t graph_index, const calibration_table *table, failure *why) {
    const mnn_graph *graph = &plan->model->graphs[graph_index];
    mnn_graph_plan *planned = &plan->graphs[graph_index];
    member *members = find_groups(plan, graph_index, why);
    bool ok = members && name_tensors(graph, members, planned->tensors, why);
    for (int32_t t = 0; ok && t < (int32_t)graph->tensor_count; t++)
        if (planned->tensors[t].table_name)
            add_range(members, t, planned->tensors[t].table_name, table);
    for (size_t i = 0; ok && i < planned->layer_count; i++)
        ok = planned->layers[i].skipped || decide(plan, &planned->layers[i], members, why);
    free(members);
    return ok;
}

bool mnn_plan_from_ranges(mnn_plan *plan, const calibration_table *table, failure *why) {
    for (size_t g = 0; g < plan->model->graph_count; g++)
        if (!decide_graph(plan, g, table, why))
            return false;
    return true;
}
