#include "cli/quantize_model/tensor_list.h"

#include "cli/common/command.h"
#include "support/json.h"
#include "support/text.h"

/* Takes the list, and drops it if memory runs out. */
static json_t *list_inputs(const mnn_graph *graph) {
    json_t *names = json_array();
    for (size_t i = 0; i < graph->op_count; i++) {
        const flat_object op = flat_item(graph->ops, i);
        const int32_t tensor = mnn_op_tensor(op, OP_OUTPUTS, 0);
        if (flat_i32(op, OP_TYPE, 0) == MNN_OP_INPUT && tensor >= 0)
            names = json_appended(names, json_text(mnn_tensor_name(graph, tensor)));
    }
    return names;
}

static json_t *list_marked(const mnn_plan *plan, size_t first_graph, size_t end_graph) {
    json_t *names = json_array();
    for (size_t g = first_graph; g < end_graph; g++)
        for (size_t t = 0; t < plan->model->graphs[g].tensor_count; t++)
            if (plan->graphs[g].tensors[t].table_name)
                names = json_appended(names, json_text(plan->graphs[g].tensors[t].table_name));
    return names;
}

int print_tensor_list(const mnn_plan *plan, bool json) {
    const mnn_model *model = plan->model;
    if (json)
        return cli_print_json(json_pack("{so so so}", "inputs", list_inputs(&model->graphs[0]), "tensors",
                                        list_marked(plan, 0, 1), "subgraph_tensors",
                                        list_marked(plan, 1, model->graph_count)));
    for (size_t g = 0; g < model->graph_count; g++) {
        for (size_t t = 0; t < model->graphs[g].tensor_count; t++) {
            if (plan->graphs[g].tensors[t].table_name) {
                text_print(stdout, plan->graphs[g].tensors[t].table_name);
                putchar('\n');
            }
        }
    }
    return CLI_OK;
}
