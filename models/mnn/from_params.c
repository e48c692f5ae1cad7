#include "models/mnn/from_params.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* MNN's converter adds a suffix to the output's name when it turns a MatMul into a convolution. */
static bool names_tensor(const char *name, const char *tensor) {
    const size_t length = strlen(name);
    return strncmp(name, tensor, length) == 0 &&
           (tensor[length] == '\0' || strcmp(tensor + length, "__matmul_converted") == 0);
}

/* The index of the first entry for an output tensor, or layer_count. */
static size_t find_entry(const mnn_params *params, const char *tensor) {
    size_t i = 0;
    while (i < params->layer_count &&
           (params->layers[i]->n_output == 0 || !names_tensor(params->layers[i]->output[0]->name, tensor)))
        i++;
    return i;
}

static bool check_scale(float scale, failure *why) {
    return (isnormal(scale) && scale > 0) ||
           failed(why, "the scale %g is not finite, normal and positive", scale);
}

static bool check_limits(int32_t min, int32_t max, failure *why) {
    return (INT8_MIN <= min && min <= max && max <= INT8_MAX) ||
           failed(why, "the clamp limits %d and %d are reversed or outside int8", min, max);
}

static bool check_activation(const Mnn__Activation *entry, failure *why) {
    if (entry->n_scales == 0)
        return failed(why, "it has no scale");
    if (entry->zero_point < INT8_MIN || entry->zero_point > INT8_MAX)
        return failed(why, "the zero point %d is outside int8", entry->zero_point);
    return check_scale(entry->scales[0], why) && check_limits(entry->clamp_min, entry->clamp_max, why);
}

static bool check_weight(const Mnn__Weight *entry, size_t rows, failure *why) {
    if (entry->n_scales != 1 && entry->n_scales != rows)
        return failed(why, "it has %zu scales for %zu output channels", entry->n_scales, rows);
    for (size_t i = 0; i < entry->n_scales; i++)
        if (!check_scale(entry->scales[i], why))
            return failed_in(why, "channel %zu", i);
    return check_limits(entry->clamp_min, entry->clamp_max, why);
}

static bool check_entry(const Mnn__Layer *entry, size_t rows, failure *why) {
    if (entry->n_input == 0)
        return failed(why, "there is a weight entry but no input entry");
    if (!protobuf_c_enum_descriptor_get_value(&mnn__layer__method__descriptor, (int)entry->method))
        return failed(why, "there is no method %d", (int)entry->method);
    if (!check_activation(entry->input[0], why))
        return failed_in(why, "input '%s'", entry->input[0]->name);
    if (!check_activation(entry->output[0], why))
        return failed_in(why, "output '%s'", entry->output[0]->name);
    return check_weight(entry->weight[0], rows, why) || failed_in(why, "weight '%s'", entry->weight[0]->name);
}

static mnn_activation activation_of(const Mnn__Activation *entry) {
    return (mnn_activation){entry->scales[0], entry->zero_point, entry->clamp_min, entry->clamp_max};
}

static bool convert(mnn_plan *plan, mnn_layer *layer, const Mnn__Layer *entry, failure *why) {
    if (!check_entry(entry, layer->rows, why) ||
        !mnn_plan_convert(plan, layer, activation_of(entry->input[0]), activation_of(entry->output[0]), why))
        return failed_in(why, "convolution '%s'", layer->name);
    const Mnn__Weight *weight = entry->weight[0];
    for (size_t row = 0; row < layer->rows; row++)
        layer->scales[row] = weight->scales[weight->n_scales == 1 ? 0 : row];
    layer->weight_min = weight->clamp_min;
    layer->weight_max = weight->clamp_max;
    layer->method = (int32_t)entry->method;
    if (entry->method == MNN__LAYER__METHOD__WinogradAware && entry->wino_params) {
        layer->winograd = entry->wino_params->units_attr;
        layer->winograd_count = entry->wino_params->n_units_attr;
    }
    return true;
}

static bool decide(mnn_plan *plan, mnn_layer *layer, const mnn_params *params, bool *used, failure *why) {
    if (layer->output_tensor < 0)
        return true;
    const char *output = mnn_plan_tensor_name(plan, layer, layer->output_tensor);
    const size_t index = find_entry(params, output);
    used[index] = true;
    if (layer->skipped)
        return true;
    if (params->pipeline->for_guide) {
        layer->skipped = "the parameter file is only a guide (for_guide is true)";
        return true;
    }
    if (index < params->layer_count && params->layers[index]->n_weight > 0)
        return convert(plan, layer, params->layers[index], why);
    layer->skipped = index < params->layer_count ? "no weight entry in the parameters for its output"
                                                 : "no parameters match its output";
    layer->skipped_for = output;
    return true;
}

static void warn_of_unused(mnn_plan *plan, const mnn_params *params, const bool *used) {
    for (size_t i = 0; i < params->layer_count; i++) {
        const Mnn__Layer *entry = params->layers[i];
        if (!used[i] && entry->n_weight > 0 && entry->n_output > 0)
            mnn_plan_warn(plan,
                          "the parameters for '%s' are unused: no convolution has that output, or earlier "
                          "ones match it",
                          entry->output[0]->name);
    }
    for (size_t i = 0; i < params->pipeline->n_algo; i++)
        if (params->pipeline->algo[i]->type != MNN__ALGORITHM__TYPE__QUANTIZE)
            mnn_plan_warn(plan, "algo[%zu] is not of type QUANTIZE and is ignored: nothing is pruned", i);
}

bool mnn_plan_from_params(mnn_plan *plan, const mnn_params *params, failure *why) {
    bool *used = calloc(params->layer_count + 1, sizeof *used);
    if (!used)
        return failed_memory(why);
    bool ok = true;
    for (size_t i = 0; ok && i < plan->layer_count; i++)
        ok = decide(plan, &plan->layers[i], params, used, why);
    if (ok)
        warn_of_unused(plan, params, used);
    free(used);
    return ok;
}
