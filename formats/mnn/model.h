/* A checked view of an .mnn file. */
#ifndef QNT_FORMATS_MNN_MODEL_H
#define QNT_FORMATS_MNN_MODEL_H

#include "formats/mnn/schema.h"
#include "support/input.h"

/* The main graph or a subgraph. Each numbers its own tensors. */
typedef struct mnn_graph {
    const char *name; /* NULL for the main graph */
    flat_object table, ops, tensor_names, describes;
    size_t op_count, tensor_count;
} mnn_graph;

typedef struct mnn_model {
    const input_file *file;
    mnn_graph *graphs; /* the main graph first */
    size_t graph_count;
} mnn_model;

/* Borrows the file. Call mnn_model_free whatever the result. */
bool mnn_model_read(mnn_model *model, const input_file *file, failure *why);
void mnn_model_free(mnn_model *model);

const char *mnn_tensor_name(const mnn_graph *graph, int32_t tensor);

/* An op without a name goes by that of its output. */
const char *mnn_op_name(const mnn_graph *graph, flat_object op);

/* A list is OP_INPUTS or OP_OUTPUTS. A tensor is negative if it is left out, or i is past the end. */
size_t mnn_op_tensor_count(flat_object op, size_t list);
int32_t mnn_op_tensor(flat_object op, size_t list, size_t i);

/* Absent unless the op's parameter has this tag. */
flat_object mnn_op_parameter(flat_object op, uint32_t tag);

#endif
