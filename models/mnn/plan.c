#include "models/mnn/plan.h"

#include <stdarg.h>
#include <stdlib.h>

#include "base/numbers.h"
#include "support/json.h"

static bool is_convertible_type(flat_object op) {
    const int32_t type = flat_i32(op, OP_TYPE, 0);
    return type == MNN_OP_CONVOLUTION || type == MNN_OP_DEPTHWISE;
}

static const char *find_reason_to_skip(const mnn_layer *layer) {
    const bool has_weights = flat_length(flat_child(layer->convolution, CONV_WEIGHT)) > 0;
    if (!is_convertible_type(layer->op))
        return "not an ordinary or depthwise float convolution";
    if (mnn_op_tensor_count(layer->op, OP_INPUTS) != 1 || layer->input_tensor < 0)
        return "does not have exactly one input";
    if (layer->output_tensor < 0)
        return "has no output";
    if (flat_has(layer->convolution, CONV_IDST) || (!has_weights && flat_has(layer->convolution, CONV_QUANT)))
        return "already quantized, or stored as float16";
    return has_weights ? NULL : "no float weights inside the model file";
}

static bool find_shape(mnn_layer *layer, failure *why) {
    const flat_object common = flat_child(layer->convolution, CONV_COMMON);
    const size_t count = flat_length(flat_child(layer->convolution, CONV_WEIGHT));
    const int32_t rows = flat_i32(common, COMMON_OUTPUT_COUNT, 0);
    const int32_t height = flat_i32(common, COMMON_KERNEL_Y, 1);
    const int32_t width = flat_i32(common, COMMON_KERNEL_X, 1);
    if (rows <= 0 || height <= 0 || width <= 0 || count % (size_t)rows != 0 ||
        count / (size_t)rows % ((uint64_t)height * (uint64_t)width) != 0)
        return failed(why, "convolution '%s' is damaged: %zu weights do not make %d filters of %dx%d",
                      layer->name, count, rows, height, width);
    layer->rows = (size_t)rows;
    layer->cols = count / layer->rows;
    return true;
}

static bool list_layers(mnn_plan *plan, size_t graph_index, failure *why) {
    const mnn_graph *graph = &plan->model->graphs[graph_index];
    for (size_t i = 0; i < graph->op_count; i++) {
        const flat_object op = flat_item(graph->ops, i);
        const flat_object convolution = mnn_op_parameter(op, MNN_TAG_CONVOLUTION);
        const char *name = mnn_op_name(graph, op);
        if (!convolution.at && is_convertible_type(op))
            return failed(why, "convolution '%s' is damaged: it has no Convolution2D parameter", name);
        if (!convolution.at)
            continue;
        mnn_layer *layer = &plan->layers[plan->layer_count++];
        plan->graphs[graph_index].layer_count++;
        *layer = (mnn_layer){.graph = graph_index,
                             .op_index = i,
                             .op = op,
                             .convolution = convolution,
                             .name = name,
                             .depthwise = flat_i32(op, OP_TYPE, 0) == MNN_OP_DEPTHWISE,
                             .input_tensor = mnn_op_tensor(op, OP_INPUTS, 0),
                             .output_tensor = mnn_op_tensor(op, OP_OUTPUTS, 0)};
        layer->skipped = find_reason_to_skip(layer);
        if (!layer->skipped && !find_shape(layer, why))
            return false;
    }
    return true;
}

static int32_t stored_code(flat_object info, size_t slot, float fallback) {
    const float code = flat_f32(info, slot, fallback);
    return qnt_f32_is_nan(code) ? 0 : (int32_t)qnt_f32_clamp(code, INT16_MIN, UINT16_MAX);
}

static mnn_tensor *list_tensors(const mnn_graph *graph) {
    mnn_tensor *tensors = calloc(graph->tensor_count + 1, sizeof *tensors);
    for (size_t i = 0; tensors && i < flat_length(graph->describes); i++) {
        const flat_object describe = flat_item(graph->describes, i);
        const flat_object info = flat_child(describe, DESCRIBE_QUANT_INFO);
        mnn_tensor *tensor = &tensors[flat_i32(describe, DESCRIBE_INDEX, 0)];
        tensor->described = true;
        if (!info.at)
            continue;
        tensor->state = MNN_ALREADY_QUANTIZED;
        tensor->quant =
            (mnn_activation){flat_f32(info, INFO_SCALE, 0), stored_code(info, INFO_ZERO, 0),
                             stored_code(info, INFO_MIN, INT8_MIN), stored_code(info, INFO_MAX, INT8_MAX)};
    }
    return tensors;
}

bool mnn_plan_start(mnn_plan *plan, const mnn_model *model, failure *why) {
    size_t op_count = 1;
    for (size_t g = 0; g < model->graph_count; g++)
        op_count += model->graphs[g].op_count;
    *plan = (mnn_plan){.model = model,
                       .layers = calloc(op_count, sizeof(mnn_layer)),
                       .graphs = calloc(model->graph_count + 1, sizeof(mnn_graph_plan)),
                       .warnings = json_array()};
    if (!plan->layers || !plan->graphs || !plan->warnings)
        return failed_memory(why);
    for (size_t g = 0; g < model->graph_count; g++) {
        plan->graphs[g].tensors = list_tensors(&model->graphs[g]);
        plan->graphs[g].added = calloc(model->graphs[g].tensor_count + 1, sizeof(int32_t));
        plan->graphs[g].ops = calloc(model->graphs[g].op_count + 1, sizeof(mnn_op_plan));
        if (!plan->graphs[g].tensors || !plan->graphs[g].added || !plan->graphs[g].ops)
            return failed_memory(why);
        plan->graphs[g].layers = plan->layers + plan->layer_count;
        if (!list_layers(plan, g, why))
            return false;
    }
    return true;
}

void mnn_plan_free(mnn_plan *plan) {
    for (size_t i = 0; i < plan->layer_count; i++)
        free(plan->layers[i].scales);
    for (size_t g = 0; plan->graphs && g < plan->model->graph_count; g++) {
        for (size_t t = 0; plan->graphs[g].tensors && t < plan->model->graphs[g].tensor_count; t++)
            free(plan->graphs[g].tensors[t].table_name);
        free(plan->graphs[g].tensors);
        free(plan->graphs[g].added);
        free(plan->graphs[g].ops);
        free(plan->graphs[g].fences);
    }
    free(plan->layers);
    free(plan->graphs);
    json_decref(plan->warnings);
    *plan = (mnn_plan){0};
}

static void offer(mnn_graph_plan *graph, int32_t index, mnn_activation quant) {
    mnn_tensor *tensor = &graph->tensors[index];
    if (tensor->state != MNN_FLOAT)
        return;
    tensor->state = MNN_NEWLY_QUANTIZED;
    tensor->quant = quant;
    if (!tensor->described)
        graph->added[graph->added_count++] = index;
}

bool mnn_plan_convert(mnn_plan *plan, mnn_layer *layer, mnn_activation input, mnn_activation output,
                      failure *why) {
    layer->scales = calloc(layer->rows, sizeof *layer->scales);
    if (!layer->scales)
        return failed_memory(why);
    layer->input = input;
    layer->output = output;
    offer(&plan->graphs[layer->graph], layer->input_tensor, input);
    offer(&plan->graphs[layer->graph], layer->output_tensor, output);
    plan->converted_count++;
    return true;
}

void mnn_plan_warn(mnn_plan *plan, const char *format, ...) {
    failure text;
    va_list values;
    va_start(values, format);
    vsnprintf(text.message, sizeof text.message, format, values);
    va_end(values);
    json_array_append_new(plan->warnings, json_text(text.message));
}

const char *mnn_plan_tensor_name(const mnn_plan *plan, const mnn_layer *layer, int32_t tensor) {
    return mnn_tensor_name(&plan->model->graphs[layer->graph], tensor);
}

failure mnn_skip_reason(const mnn_layer *layer) {
    failure reason;
    if (layer->skipped_for)
        failed(&reason, "%s '%s'", layer->skipped, layer->skipped_for);
    else
        failed(&reason, "%s", layer->skipped);
    return reason;
}

bool mnn_layer_has_relu6(const mnn_layer *layer) {
    return flat_i8(flat_child(layer->convolution, CONV_COMMON), COMMON_RELU6, 0) != 0;
}
