#include "models/mnn/write.h"

#include <stdlib.h>

#include "models/mnn/shrink.h"
#include "models/mnn/weights.h"
#include "quantkern/idst.h"

typedef struct writer {
    flat_builder out;
    mnn_plan *plan;
    size_t next_layer;
} writer;

static bool put_codes(writer *job, size_t idst, mnn_layer *layer, int8_t *codes) {
    flat_builder *out = &job->out;
    const qnt_idst_options dense = {.bits = 8, .form = QNT_IDST_DENSE};
    qnt_idst_layout layout;
    if (!mnn_quantize_weights(job->plan->model, layer, codes, out->why) ||
        !status_ok(qnt_idst_measure(codes, layer->rows, layer->cols, &dense, &layout), out->why))
        return false;
    flat_set_integer(out, idst, IDST_TYPE, (int32_t)layout.form);
    flat_set_integer(out, idst, IDST_BITS, dense.bits);
    flat_set_integer(out, idst, IDST_SHAPE_INT32, layout.shape_int32);
    const size_t buffer = flat_add_vector(out, flat_field(out, idst, IDST_BUFFER), layout.size, 1);
    return !out->broken &&
           status_ok(qnt_idst_encode(codes, layer->rows, layer->cols, &dense,
                                     out->bytes + flat_element(buffer, 0), layout.size, &layout),
                     out->why);
}

static void write_idst(writer *job, size_t reference, mnn_layer *layer) {
    flat_builder *out = &job->out;
    const size_t idst = flat_add_table(out, reference, &mnn_idst_table);
    flat_set_f32(out, idst, IDST_QUANT_SCALE, 1);
    flat_set_f32(out, idst, IDST_SCALE_IN, layer->input.scale);
    flat_set_f32(out, idst, IDST_SCALE_OUT, layer->output.scale);
    flat_set_words(out, idst, IDST_ALPHA, layer->scales, layer->rows);
    if (out->broken)
        return;
    int8_t *codes = malloc(layer->rows * layer->cols);
    if (!(codes ? put_codes(job, idst, layer, codes) : failed_memory(out->why)))
        out->broken = !failed_in(out->why, "convolution '%s'", layer->name);
    free(codes);
}

static void write_quant(flat_builder *out, size_t reference, const mnn_layer *layer) {
    const size_t quant = flat_add_table(out, reference, &mnn_quant_table);
    flat_set_integer(out, quant, QUANT_METHOD, layer->method);
    /* MNN's kernels go wrong with fewer bits. The clamp limits carry a narrower range. */
    flat_set_integer(out, quant, QUANT_BITS, 8);
    flat_set_integer(out, quant, QUANT_ZERO_POINT, layer->input.zero_point);
    flat_set_integer(out, quant, QUANT_OUTPUT_ZERO_POINT, layer->output.zero_point);
    flat_set_integer(out, quant, QUANT_CLAMP_MIN, layer->output.min);
    flat_set_integer(out, quant, QUANT_CLAMP_MAX, layer->output.max);
    flat_set_words(out, quant, QUANT_WINOGRAD, layer->winograd, layer->winograd_count);
}

static void write_layer(writer *job, size_t reference, mnn_layer *layer) {
    flat_builder *out = &job->out;
    const size_t op = flat_add_copy(out, reference, layer->op, &mnn_op_table, FLAT_SLOT(OP_PARAMETER));
    const size_t convolution =
        flat_add_copy(out, flat_field(out, op, OP_PARAMETER), layer->convolution, &mnn_convolution_table,
                      FLAT_SLOT(CONV_WEIGHT) | FLAT_SLOT(CONV_IDST) | FLAT_SLOT(CONV_QUANT));
    write_quant(out, flat_field(out, convolution, CONV_QUANT), layer);
    write_idst(job, flat_field(out, convolution, CONV_IDST), layer);
}

/* Ops must be asked for in order. NULL if this one stays as it is. */
static mnn_layer *take_converted_layer(writer *job, size_t graph, size_t op_index) {
    mnn_layer *layer = &job->plan->layers[job->next_layer];
    if (job->next_layer == job->plan->layer_count || layer->graph != graph || layer->op_index != op_index)
        return NULL;
    job->next_layer++;
    return layer->scales ? layer : NULL;
}

static void write_twins(flat_builder *out, size_t table, flat_object op, size_t list,
                        const mnn_tensor *tensors) {
    const size_t count = mnn_op_tensor_count(op, list);
    const size_t vector = flat_add_vector(out, flat_field(out, table, list), count, FLAT_WORD);
    for (size_t i = 0; i < count; i++) {
        const int32_t tensor = mnn_op_tensor(op, list, i);
        const int32_t twin = tensor < 0 ? 0 : tensors[tensor].twin;
        flat_put(out, flat_element(vector, i), (uint32_t)(twin ? twin : tensor), FLAT_WORD);
    }
}

static void write_op(writer *job, size_t reference, size_t graph_index, size_t op_index) {
    flat_builder *out = &job->out;
    const flat_object op = flat_item(job->plan->model->graphs[graph_index].ops, op_index);
    const mnn_graph_plan *planned = &job->plan->graphs[graph_index];
    const mnn_op_plan change = planned->ops[op_index];
    mnn_layer *layer = take_converted_layer(job, graph_index, op_index);
    if (layer) {
        write_layer(job, reference, layer);
    } else if (change.reads_twins || change.writes_twins) {
        const uint32_t lists = (change.reads_twins ? FLAT_SLOT(OP_INPUTS) : 0) |
                               (change.writes_twins ? FLAT_SLOT(OP_OUTPUTS) : 0);
        const size_t table = flat_add_copy(out, reference, op, &mnn_op_table, lists);
        if (change.reads_twins)
            write_twins(out, table, op, OP_INPUTS, planned->tensors);
        if (change.writes_twins)
            write_twins(out, table, op, OP_OUTPUTS, planned->tensors);
    } else {
        flat_link_old(out, reference, op, &mnn_op_table);
    }
}

/* max(x, x) needs no constant and keeps any layout. With one end lacking parameters, it runs in float. */
static void write_fence(writer *job, size_t reference, size_t graph_index, mnn_fence fence) {
    flat_builder *out = &job->out;
    const int32_t twin = job->plan->graphs[graph_index].tensors[fence.tensor].twin;
    const int32_t from = fence.to_twin ? fence.tensor : twin;
    const int32_t to = fence.to_twin ? twin : fence.tensor;
    const size_t op = flat_add_table(out, reference, &mnn_op_table);
    flat_set_integer(out, op, OP_TYPE, MNN_OP_BINARY);
    flat_set_integer(out, op, OP_TAG, MNN_TAG_BINARY);
    flat_set_words(out, op, OP_INPUTS, (const int32_t[]){from, from}, 2);
    flat_set_words(out, op, OP_OUTPUTS, &to, 1);
    flat_add_string(out, flat_field(out, op, OP_NAME),
                    mnn_tensor_name(&job->plan->model->graphs[graph_index], fence.tensor), ":fence");
    const size_t binary = flat_add_table(out, flat_field(out, op, OP_PARAMETER), &mnn_binary_table);
    flat_set_integer(out, binary, BINARY_KIND, MNN_BINARY_MAXIMUM);
}

static void write_ops(writer *job, size_t table, size_t slot, size_t graph_index) {
    const size_t old_count = job->plan->model->graphs[graph_index].op_count;
    const mnn_graph_plan *planned = &job->plan->graphs[graph_index];
    const size_t count = old_count + planned->fence_count;
    if (count == 0)
        return;
    const size_t ops = flat_add_vector(&job->out, flat_field(&job->out, table, slot), count, FLAT_WORD);
    for (size_t i = 0, fences = 0; i < count; i++) {
        if (fences < planned->fence_count && planned->fences[fences].position == i - fences)
            write_fence(job, flat_element(ops, i), graph_index, planned->fences[fences++]);
        else
            write_op(job, flat_element(ops, i), graph_index, i - fences);
    }
}

static void write_tensor_names(writer *job, size_t table, size_t slot, size_t graph_index) {
    const mnn_graph *graph = &job->plan->model->graphs[graph_index];
    const mnn_graph_plan *planned = &job->plan->graphs[graph_index];
    flat_builder *out = &job->out;
    const size_t names = flat_add_vector(out, flat_field(out, table, slot),
                                         graph->tensor_count + planned->fence_count, FLAT_WORD);
    for (size_t t = 0; t < graph->tensor_count; t++)
        flat_link_old(out, flat_element(names, t), flat_item(graph->tensor_names, t), &mnn_string);
    for (size_t i = 0; i < planned->fence_count; i++)
        flat_add_string(out, flat_element(names, graph->tensor_count + i),
                        mnn_tensor_name(graph, planned->fences[i].tensor), ":float");
}

static void write_quant_info(flat_builder *out, size_t describe, mnn_activation quant) {
    const size_t info =
        flat_add_table(out, flat_field(out, describe, DESCRIBE_QUANT_INFO), &mnn_quant_info_table);
    flat_set_f32(out, info, INFO_SCALE, quant.scale);
    flat_set_f32(out, info, INFO_ZERO, (float)quant.zero_point);
    flat_set_f32(out, info, INFO_MIN, (float)quant.min);
    flat_set_f32(out, info, INFO_MAX, (float)quant.max);
    flat_set_integer(out, info, INFO_TYPE, MNN_DATA_INT8);
}

static void write_describes(writer *job, size_t table, size_t slot, size_t graph_index) {
    const mnn_graph *graph = &job->plan->model->graphs[graph_index];
    const mnn_graph_plan *planned = &job->plan->graphs[graph_index];
    const size_t old_count = flat_length(graph->describes);
    if (old_count + planned->added_count == 0)
        return;
    flat_builder *out = &job->out;
    const size_t list =
        flat_add_vector(out, flat_field(out, table, slot), old_count + planned->added_count, FLAT_WORD);
    for (size_t i = 0; i < old_count; i++) {
        const flat_object old = flat_item(graph->describes, i);
        const mnn_tensor *tensor = &planned->tensors[flat_i32(old, DESCRIBE_INDEX, 0)];
        if (tensor->state == MNN_NEWLY_QUANTIZED)
            write_quant_info(out, flat_add_copy(out, flat_element(list, i), old, &mnn_describe_table, 0),
                             tensor->quant);
        else
            flat_link_old(out, flat_element(list, i), old, &mnn_describe_table);
    }
    for (size_t i = 0; i < planned->added_count; i++) {
        const size_t describe = flat_add_table(out, flat_element(list, old_count + i), &mnn_describe_table);
        flat_set_integer(out, describe, DESCRIBE_INDEX, planned->added[i]);
        write_quant_info(out, describe, planned->tensors[planned->added[i]].quant);
    }
}

static void write_front(writer *job) {
    const mnn_model *model = job->plan->model;
    flat_builder *out = &job->out;
    const size_t net =
        flat_add_copy(out, flat_reserve(out, FLAT_WORD), model->graphs[0].table, &mnn_net_table,
                      FLAT_SLOT(NET_OPS) | FLAT_SLOT(NET_TENSOR_NAMES) | FLAT_SLOT(NET_DESCRIBES) |
                          FLAT_SLOT(NET_SUBGRAPHS));
    if (flat_has(model->graphs[0].table, NET_TENSOR_COUNT))
        flat_set_integer(out, net, NET_TENSOR_COUNT,
                         (int32_t)(model->graphs[0].tensor_count + job->plan->graphs[0].fence_count));
    write_tensor_names(job, net, NET_TENSOR_NAMES, 0);
    write_describes(job, net, NET_DESCRIBES, 0);
    write_ops(job, net, NET_OPS, 0);
    if (model->graph_count == 1)
        return;
    const size_t list =
        flat_add_vector(out, flat_field(out, net, NET_SUBGRAPHS), model->graph_count - 1, FLAT_WORD);
    for (size_t g = 1; g < model->graph_count; g++) {
        const size_t subgraph = flat_add_copy(
            out, flat_element(list, g - 1), model->graphs[g].table, &mnn_subgraph_table,
            FLAT_SLOT(SUBGRAPH_OPS) | FLAT_SLOT(SUBGRAPH_TENSOR_NAMES) | FLAT_SLOT(SUBGRAPH_DESCRIBES));
        write_tensor_names(job, subgraph, SUBGRAPH_TENSOR_NAMES, g);
        write_describes(job, subgraph, SUBGRAPH_DESCRIBES, g);
        write_ops(job, subgraph, SUBGRAPH_OPS, g);
    }
}

bool mnn_write(mnn_plan *plan, mnn_result *result, failure *why) {
    writer job = {.out = {.why = why}, .plan = plan};
    const char *obstacle = NULL;
    write_front(&job);
    const bool ok = !job.out.broken && mnn_append_shrunk(&job.out, plan, &obstacle);
    if (ok) {
        *result = (mnn_result){job.out.bytes, job.out.size, obstacle != NULL};
        job.out.bytes = NULL;
    }
    if (ok && obstacle)
        mnn_plan_warn(
            plan,
            "the float weights stay in the file as unused bytes, because %s; the model is valid, and "
            "passing it through 'MNNConvert -f MNN' drops them",
            obstacle);
    flat_builder_free(&job.out);
    return ok;
}
