#include "formats/mnn/model.h"

#include <stdlib.h>

const char *mnn_tensor_name(const mnn_graph *graph, int32_t tensor) {
    return flat_text(flat_item(graph->tensor_names, (size_t)tensor));
}

size_t mnn_op_tensor_count(flat_object op, size_t list) { return flat_length(flat_child(op, list)); }

int32_t mnn_op_tensor(flat_object op, size_t list, size_t i) {
    return i < mnn_op_tensor_count(op, list) ? flat_i32_item(flat_child(op, list), i) : -1;
}

const char *mnn_op_name(const mnn_graph *graph, flat_object op) {
    const char *name = flat_text(flat_child(op, OP_NAME));
    const int32_t output = mnn_op_tensor(op, OP_OUTPUTS, 0);
    return *name || output < 0 ? name : mnn_tensor_name(graph, output);
}

flat_object mnn_op_parameter(flat_object op, uint32_t tag) {
    return flat_scalar(op, OP_TAG, 1, 0) == tag ? flat_child(op, OP_PARAMETER) : (flat_object){op.buffer, 0};
}

static bool check_op_tensors(const mnn_graph *graph, flat_object op, size_t list, failure *why) {
    for (size_t i = 0; i < mnn_op_tensor_count(op, list); i++) {
        const int32_t tensor = mnn_op_tensor(op, list, i);
        if (tensor >= 0 && (size_t)tensor >= graph->tensor_count)
            return failed(why, "op '%s' uses tensor %d, but its graph names only %zu tensors",
                          flat_text(flat_child(op, OP_NAME)), tensor, graph->tensor_count);
    }
    return true;
}

/* Each use of a tensor takes a word of the file, unless ops share lists, which would multiply the work. */
static bool check_graph(const mnn_graph *graph, size_t *words_left, failure *why) {
    for (size_t i = 0; i < graph->op_count; i++) {
        const flat_object op = flat_item(graph->ops, i);
        const size_t uses = mnn_op_tensor_count(op, OP_INPUTS) + mnn_op_tensor_count(op, OP_OUTPUTS);
        if (uses > *words_left)
            return failed(why, "its ops use more tensors than the file has room to list");
        *words_left -= uses;
        if (!check_op_tensors(graph, op, OP_INPUTS, why) || !check_op_tensors(graph, op, OP_OUTPUTS, why))
            return false;
    }
    for (size_t i = 0; i < flat_length(graph->describes); i++) {
        const int32_t tensor = flat_i32(flat_item(graph->describes, i), DESCRIBE_INDEX, 0);
        if (tensor < 0 || (size_t)tensor >= graph->tensor_count)
            return failed(why, "tensor %d is described, but its graph names only %zu tensors", tensor,
                          graph->tensor_count);
    }
    return true;
}

static mnn_graph read_graph(flat_object table, size_t ops, size_t tensor_names, size_t describes) {
    return (mnn_graph){.table = table,
                       .ops = flat_child(table, ops),
                       .tensor_names = flat_child(table, tensor_names),
                       .describes = flat_child(table, describes),
                       .op_count = flat_length(flat_child(table, ops)),
                       .tensor_count = flat_length(flat_child(table, tensor_names))};
}

static bool damaged(failure *why) { return failed_in(why, "not an MNN model, or a damaged one"); }

bool mnn_model_read(mnn_model *model, const input_file *file, failure *why) {
    *model = (mnn_model){.file = file};
    if (file->size > FLAT_MAX_SIZE)
        return failed(why, "not an MNN model: it is over the 2 GiB that a FlatBuffer can hold");
    if (file->size < FLAT_WORD)
        return failed(why, "not an MNN model: it has only %zu bytes", file->size);
    const flat_object net = {file->bytes, flat_load(file->bytes, FLAT_WORD)};
    if (!flat_walk(&(flat_walker){file->bytes, file->size, .why = why}, net.at, &mnn_net_table))
        return damaged(why);

    const flat_object subgraphs = flat_child(net, NET_SUBGRAPHS);
    model->graphs = calloc(1 + flat_length(subgraphs), sizeof *model->graphs);
    if (!model->graphs)
        return failed_memory(why);
    model->graph_count = 1 + flat_length(subgraphs);
    model->graphs[0] = read_graph(net, NET_OPS, NET_TENSOR_NAMES, NET_DESCRIBES);
    if (model->graphs[0].op_count == 0)
        return failed(why, "not an MNN model: it has no ops");
    for (size_t i = 1; i < model->graph_count; i++) {
        const flat_object table = flat_item(subgraphs, i - 1);
        model->graphs[i] = read_graph(table, SUBGRAPH_OPS, SUBGRAPH_TENSOR_NAMES, SUBGRAPH_DESCRIBES);
        model->graphs[i].name = flat_text(flat_child(table, SUBGRAPH_NAME));
    }
    size_t words_left = file->size / FLAT_WORD;
    for (size_t i = 0; i < model->graph_count; i++)
        if (!check_graph(&model->graphs[i], &words_left, why))
            return damaged(why);
    return true;
}

void mnn_model_free(mnn_model *model) {
    free(model->graphs);
    *model = (mnn_model){0};
}
