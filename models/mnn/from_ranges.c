#include "models/mnn/from_ranges.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "models/mnn/fences.h"
#include "models/mnn/weights.h"

/* Sharing a scale may cost a tensor one bit. */
#define MOST_WIDENING 2.0F

/* Beyond this ratio of largest to typical magnitude, a typical value is under two steps of the scale. */
#define MOST_CREST 64.0F

/* Rounding one tensor must leave every output 26 dB. */
#define MOST_NOISE 0.05F

static bool name_tensor(const mnn_graph *graph, mnn_tensor *tensors, int32_t tensor, failure *why) {
    char *name;
    if (tensors[tensor].table_name)
        return true;
    if (asprintf(&name, "%s%s%s", graph->name ? graph->name : "", graph->name ? "/" : "",
                 mnn_tensor_name(graph, tensor)) < 0)
        return failed_memory(why);
    tensors[tensor].table_name = name;
    return true;
}

bool mnn_mark_tensors_to_calibrate(mnn_plan *plan, failure *why) {
    for (size_t i = 0; i < plan->layer_count; i++) {
        const mnn_layer *layer = &plan->layers[i];
        const mnn_graph *graph = &plan->model->graphs[layer->graph];
        mnn_tensor *tensors = plan->graphs[layer->graph].tensors;
        if (!layer->skipped && !(name_tensor(graph, tensors, layer->input_tensor, why) &&
                                 name_tensor(graph, tensors, layer->output_tensor, why)))
            return false;
    }
    return true;
}

/* ---- What the table says of a tensor ---- */

/* A number is NaN if the table lacks it. */
typedef struct sizes {
    float largest, crest, noise;
} sizes;

/* MNN has one scale for a tensor, so a table per axis counts with its widest channel. */
static float magnitude_of(const calibration_entry *entry) {
    float magnitude = entry ? 0 : NAN;
    for (size_t i = 0; entry && i < entry->channels; i++)
        magnitude = fmaxf(magnitude, fmaxf(fabsf(entry->mins[i]), fabsf(entry->maxs[i])));
    return magnitude;
}

static bool look_up_measure(const calibration_table *table, const char *name, const char *suffix,
                            float *found, failure *why) {
    char *companion;
    if (asprintf(&companion, "%s%s", name, suffix) < 0)
        return failed_memory(why);
    *found = magnitude_of(calibration_table_find(table, companion));
    free(companion);
    return true;
}

/* A range says nothing of the values inside it, so scripts/mnn-activations adds tensors that do. */
static bool look_up(const calibration_table *table, const char *name, sizes *found, failure *why) {
    *found = (sizes){.largest = magnitude_of(calibration_table_find(table, name))};
    return look_up_measure(table, name, CALIBRATION_CREST_SUFFIX, &found->crest, why) &&
           look_up_measure(table, name, ":noise", &found->noise, why);
}

static bool is_unjudged(sizes tensor) { return isnan(tensor.crest) || isnan(tensor.noise); }

static const char *find_obstacle(sizes tensor) {
    if (isnan(tensor.largest))
        return "the calibration table has no range for";
    if (tensor.largest == 0)
        return "calibration saw only zeros in";
    if (tensor.crest > MOST_CREST)
        return "8 bits cannot hold both the outliers and the usual values of";
    if (tensor.noise > MOST_NOISE)
        return "the model's outputs are damaged by one 8-bit scale for all channels and batches of";
    return NULL;
}

/* ---- One graph ---- */

typedef struct deciding {
    mnn_plan *plan;
    const calibration_table *table;
    mnn_reach *reach; /* for each tensor of the graph in hand */
    size_t unjudged;  /* layers converted without the measures */
} deciding;

static void require(deciding *work, const mnn_layer *layer, int32_t tensor, float largest, float ceiling) {
    mnn_reach *reach = &work->reach[tensor];
    if (work->plan->graphs[layer->graph].tensors[tensor].state == MNN_ALREADY_QUANTIZED)
        return;
    const float most =
        fminf(fminf(MOST_WIDENING * largest, ceiling), reach->most > 0 ? reach->most : INFINITY);
    *reach = (mnn_reach){fminf(largest, most), most};
}

static bool judge(deciding *work, mnn_layer *layer, failure *why) {
    mnn_graph_plan *planned = &work->plan->graphs[layer->graph];
    const int32_t ends[] = {layer->input_tensor, layer->output_tensor};
    sizes found[2] = {{0}};
    for (size_t i = 0; i < 2; i++) {
        const char *name = planned->tensors[ends[i]].table_name;
        if (!look_up(work->table, name, &found[i], why))
            return false;
        layer->skipped = find_obstacle(found[i]);
        if (layer->skipped) {
            layer->skipped_for = name;
            return true;
        }
    }
    work->unjudged += is_unjudged(found[0]) || is_unjudged(found[1]);
    planned->ops[layer->op_index].in_int8 = true;
    require(work, layer, ends[0], found[0].largest, INFINITY);
    require(work, layer, ends[1], found[1].largest,
            mnn_layer_has_relu6(layer) ? MNN_RELU6_CEILING : INFINITY);
    return true;
}

static bool choose_activation(const deciding *work, const mnn_layer *layer, int32_t index,
                              mnn_activation *chosen, failure *why) {
    const mnn_tensor *tensor = &work->plan->graphs[layer->graph].tensors[index];
    if (tensor->state != MNN_FLOAT) {
        *chosen = tensor->quant;
        return true;
    }
    const qnt_encoding symmetric = {.type = QNT_INT8, .scheme = QNT_SYMMETRIC};
    *chosen = (mnn_activation){.min = -INT8_MAX, .max = INT8_MAX};
    return status_ok(
        qnt_params_from_range(0, work->reach[index].least, &symmetric, &chosen->scale, &chosen->zero_point),
        why);
}

static bool convert(const deciding *work, mnn_layer *layer, failure *why) {
    mnn_activation input;
    mnn_activation output;
    return (choose_activation(work, layer, layer->input_tensor, &input, why) &&
            choose_activation(work, layer, layer->output_tensor, &output, why) &&
            mnn_plan_convert(work->plan, layer, input, output, why) &&
            mnn_choose_weight_scales(work->plan->model, layer, why)) ||
           failed_in(why, "convolution '%s'", layer->name);
}

static bool decide_graph(deciding *work, size_t graph_index, failure *why) {
    const mnn_graph *graph = &work->plan->model->graphs[graph_index];
    mnn_graph_plan *planned = &work->plan->graphs[graph_index];
    work->reach = calloc(graph->tensor_count + 1, sizeof *work->reach);
    if (!work->reach)
        return failed_memory(why);
    bool ok = true;
    for (size_t i = 0; ok && i < planned->layer_count; i++)
        ok = planned->layers[i].skipped || judge(work, &planned->layers[i], why);
    ok = ok && mnn_share_scales(graph, planned, work->reach, why) &&
         mnn_place_fences(graph, planned, work->reach, why);
    for (size_t i = 0; ok && i < planned->layer_count; i++)
        ok = planned->layers[i].skipped || convert(work, &planned->layers[i], why);
    free(work->reach);
    return ok;
}

bool mnn_plan_from_ranges(mnn_plan *plan, const calibration_table *table, failure *why) {
    deciding work = {.plan = plan, .table = table};
    bool ok = mnn_mark_tensors_to_calibrate(plan, why);
    for (size_t g = 0; ok && g < plan->model->graph_count; g++)
        ok = decide_graph(&work, g, why);
    /* Such a file also stores every tensor's shape, and each op's regions by the numbers of their tensors. */
    if (ok && plan->graphs[0].fence_count > 0 &&
        flat_i8(plan->model->graphs[0].table, NET_USAGE, 0) == MNN_USAGE_STATIC)
        return failed(why,
                      "ops cannot be kept in float in a static model: convert it without --saveStaticModel");
    if (ok && work.unjudged > 0)
        mnn_plan_warn(plan,
                      "%zu layers were converted by their ranges alone: to judge them, the table needs "
                      "the NAME:crest and NAME:noise entries that scripts/mnn-activations provides",
                      work.unjudged);
    return ok;
}
