#include "cli/quantize_model/report.h"

#include <math.h>

#include "cli/common/command.h"
#include "cli/common/table.h"
#include "models/mnn/operators.h"
#include "support/json.h"
#include "support/text.h"

/* Without --verbose, a longer table keeps only its skipped layers, and no more than this. */
enum { SCREEN_ROWS = 24 };

/* Infinite for weights that lose nothing. */
static double sqnr_db(const qnt_round_trip_error *error) {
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
    for (size_t row = 0; row < layer->rows; row++)
        scales = json_appended(scales, json_real(layer->scales[row]));
    return scales;
}

static json_t *layer_json(const mnn_plan *plan, const mnn_layer *layer) {
    const char *subgraph = plan->model->graphs[layer->graph].name;
    json_t *entry = json_pack("{so so? ss ss}", "name", json_text(layer->name), "subgraph",
                              subgraph ? json_text(subgraph) : NULL, "kind", kind_of(layer), "status",
                              layer->skipped ? "skipped" : "converted");
    json_t *details;
    if (layer->skipped)
        details = json_pack("{so}", "reason", json_text(mnn_skip_reason(layer).message));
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

static json_t *fenced_ops_json(const mnn_plan *plan) {
    json_t *list = json_array();
    for (size_t g = 0; g < plan->model->graph_count; g++) {
        const mnn_graph *graph = &plan->model->graphs[g];
        for (size_t i = 0; i < graph->op_count; i++) {
            const flat_object op = flat_item(graph->ops, i);
            if (!plan->graphs[g].ops[i].reads_twins && !plan->graphs[g].ops[i].writes_twins)
                continue;
            json_t *entry =
                json_pack("{so so? ss}", "name", json_text(mnn_op_name(graph, op)), "subgraph",
                          graph->name ? json_text(graph->name) : NULL, "reason", mnn_operator_of(op)->reason);
            list = json_appended(list, entry);
        }
    }
    return list;
}

static json_t *report_json(const mnn_plan *plan, const mnn_result *result) {
    json_t *layers = json_array();
    for (size_t i = 0; i < plan->layer_count; i++)
        layers = json_appended(layers, layer_json(plan, &plan->layers[i]));
    return json_pack(
        "{so sI sI sI sI sb so sO}", "convolutions", layers, "converted", (json_int_t)plan->converted_count,
        "skipped", (json_int_t)(plan->layer_count - plan->converted_count), "bytes_before",
        (json_int_t)plan->model->file->size, "bytes_after", (json_int_t)result->size, "keeps_float_weights",
        result->keeps_float_weights, "fenced_ops", fenced_ops_json(plan), "warnings", plan->warnings);
}

static void add_row(text_table *table, const mnn_plan *plan, const mnn_layer *layer) {
    const char *subgraph = plan->model->graphs[layer->graph].name;
    table_cell(table, "%s%s%s", subgraph ? subgraph : "", subgraph ? "/" : "", layer->name);
    table_cell(table, "%s", kind_of(layer));
    if (layer->skipped) {
        table_headings(table, "-|-|-");
        table_cell(table, "skipped: %s", mnn_skip_reason(layer).message);
        return;
    }
    table_cell(table, "%zux%zu", layer->rows, layer->cols);
    table_cell(table, "%.1f", sqnr_db(&layer->error));
    table_cell(table, "%.3g", layer->error.largest);
    table_cell(table, "converted");
}

static int print_layers(const mnn_plan *plan, bool verbose) {
    const bool all = verbose || plan->layer_count <= SCREEN_ROWS;
    text_table table = table_start("llrrrl");
    table_headings(&table, "convolution|kind|weights|SQNR dB|max error|result");
    size_t worst = 0;
    for (size_t i = 0; i < plan->layer_count; i++)
        if (plan->layers[worst].skipped ||
            sqnr_db(&plan->layers[i].error) < sqnr_db(&plan->layers[worst].error))
            worst = i;
    size_t rows = 0;
    for (size_t i = 0; i < plan->layer_count; i++) {
        if (all || i == worst || (plan->layers[i].skipped && rows < SCREEN_ROWS)) {
            add_row(&table, plan, &plan->layers[i]);
            rows++;
        }
    }
    const int status = table_print(&table);
    if (rows < plan->layer_count)
        printf("The converted layer shown has the worst weights. --verbose lists %zu more.\n",
               plan->layer_count - rows);
    return status;
}

static int print_fenced_ops(const mnn_plan *plan) {
    json_t *ops = fenced_ops_json(plan);
    int status = ops ? CLI_OK : cli_error("out of memory");
    if (json_array_size(ops) > 0) {
        text_table table = table_start("ll");
        table_headings(&table, "op fenced off from int8|why");
        for (size_t i = 0; i < json_array_size(ops); i++) {
            table_cell(&table, "%s", json_string_value(json_object_get(json_array_get(ops, i), "name")));
            table_cell(&table, "%s", json_string_value(json_object_get(json_array_get(ops, i), "reason")));
        }
        putchar('\n');
        status = table_print(&table);
    }
    json_decref(ops);
    return status;
}

int print_model_report(const mnn_job *job, bool json, bool verbose) {
    const mnn_plan *plan = &job->plan;
    for (size_t i = 0; i < json_array_size(plan->warnings); i++)
        cli_warn("%s", json_string_value(json_array_get(plan->warnings, i)));
    if (json)
        return cli_print_json(report_json(plan, &job->result));
    int status = print_layers(plan, verbose);
    if (verbose && status == CLI_OK)
        status = print_fenced_ops(plan);
    const size_t before = job->file.size;
    const size_t after = job->result.size;
    printf("\n%zu converted, %zu skipped; %s -> %s (%.3f of the size)\n", plan->converted_count,
           plan->layer_count - plan->converted_count, format_size(before).text, format_size(after).text,
           (double)after / (double)before);
    return status;
}
