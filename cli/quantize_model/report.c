#include "cli/quantize_model/report.h"

#include <math.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "support/json.h"
#include "support/text.h"

failure layer_skip_reason(const mnn_layer *layer) {
    failure reason;
    if (layer->skipped_for)
        failed(&reason, "%s '%s'", layer->skipped, layer->skipped_for);
    else
        failed(&reason, "%s", layer->skipped);
    return reason;
}

/* Infinite for weights that lose nothing. */
static double sqnr_db(const mnn_weight_error *error) {
    return error->noise > 0 ? 10 * log10(error->signal / error->noise) : INFINITY;
}

static const char *kind_of(const mnn_layer *layer) {
    if (layer->depthwise)
        return "depthwise";
    return flat_i32(layer->op, OP_TYPE, 0) == MNN_OP_CONVOLUTION ? "ordinary" : "other";
}

static json_t *activation_json(const mnn_plan *plan, const mnn_layer *layer, int32_t tensor) {
    const mnn_activation *quant = &plan->graphs[layer->graph].tensors[tensor].quant;
    return json_pack("{so so si si si}", "name", json_text(mnn_plan_tensor_name(plan, layer, tensor)),
                     "scale", json_finite(quant->scale), "zero_point", quant->zero_point, "clamp_min",
                     quant->min, "clamp_max", quant->max);
}

static json_t *scales_json(const mnn_layer *layer) {
    json_t *scales = json_array();
    for (size_t row = 0; row < layer->rows; row++) {
        if (json_array_append_new(scales, json_real(layer->scales[row])) != 0) {
            json_decref(scales);
            return NULL;
        }
    }
    return scales;
}

static json_t *layer_json(const mnn_plan *plan, const mnn_layer *layer) {
    const char *subgraph = plan->model->graphs[layer->graph].name;
    json_t *entry = json_pack("{so so? ss ss}", "name", json_text(layer->name), "subgraph",
                              subgraph ? json_text(subgraph) : NULL, "kind", kind_of(layer), "status",
                              layer->skipped ? "skipped" : "converted");
    json_t *details;
    if (layer->skipped)
        details = json_pack("{so}", "reason", json_text(layer_skip_reason(layer).message));
    else
        details =
            json_pack("{s[II] so so so so so sI}", "shape", (json_int_t)layer->rows, (json_int_t)layer->cols,
                      "input", activation_json(plan, layer, layer->input_tensor), "output",
                      activation_json(plan, layer, layer->output_tensor), "weight_scales", scales_json(layer),
                      "sqnr_db", json_finite(sqnr_db(&layer->error)), "max_error",
                      json_finite(layer->error.largest), "non_finite", (json_int_t)layer->error.non_finite);
    if (json_object_update_new(entry, details) == 0)
        return entry;
    json_decref(entry);
    return NULL;
}

static json_t *report_json(const mnn_plan *plan, const mnn_result *result) {
    json_t *layers = json_array();
    for (size_t i = 0; i < plan->layer_count; i++) {
        if (json_array_append_new(layers, layer_json(plan, &plan->layers[i])) != 0) {
            json_decref(layers);
            return NULL;
        }
    }
    return json_pack("{so sI sI sI sI sb sO}", "convolutions", layers, "converted",
                     (json_int_t)plan->converted_count, "skipped",
                     (json_int_t)(plan->layer_count - plan->converted_count), "bytes_before",
                     (json_int_t)plan->model->file->size, "bytes_after", (json_int_t)result->size,
                     "keeps_float_weights", result->keeps_float_weights, "warnings", plan->warnings);
}

static void add_row(text_table *table, const mnn_plan *plan, const mnn_layer *layer) {
    const char *subgraph = plan->model->graphs[layer->graph].name;
    table_cell(table, "%s%s%s", subgraph ? subgraph : "", subgraph ? "/" : "", layer->name);
    table_cell(table, "%s", kind_of(layer));
    if (layer->skipped) {
        table_headings(table, "-|-|-");
        table_cell(table, "skipped: %s", layer_skip_reason(layer).message);
        return;
    }
    table_cell(table, "%zux%zu", layer->rows, layer->cols);
    table_cell(table, "%.1f", sqnr_db(&layer->error));
    table_cell(table, "%.3g", layer->error.largest);
    table_cell(table, "converted");
}

int print_model_report(const mnn_plan *plan, const mnn_result *result, bool json) {
    for (size_t i = 0; i < json_array_size(plan->warnings); i++)
        cli_warn("%s", json_string_value(json_array_get(plan->warnings, i)));
    if (json)
        return cli_print_json(report_json(plan, result));
    text_table table = table_start("llrrrl");
    table_headings(&table, "convolution|kind|weights|SQNR dB|max error|result");
    for (size_t i = 0; i < plan->layer_count; i++)
        add_row(&table, plan, &plan->layers[i]);
    const int status = table_print(&table);
    const size_t before = plan->model->file->size;
    printf("\n%zu converted, %zu skipped; %s -> %s (%.3f of the size)\n", plan->converted_count,
           plan->layer_count - plan->converted_count, format_size(before).text,
           format_size(result->size).text, (double)result->size / (double)before);
    return status;
}
