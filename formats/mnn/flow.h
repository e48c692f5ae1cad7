/* How MNN's runtime spreads quantization parameters. An op that only moves, picks or averages values shares
 * one set between its input and output, pushed forward or back. Which one wins depends on the graph. */
#ifndef QNT_FORMATS_MNN_FLOW_H
#define QNT_FORMATS_MNN_FLOW_H

#include "formats/mnn/model.h"

typedef enum mnn_edge_kind {
    MNN_KEEPS_ALL, /* every input value is in the output */
    MNN_KEEPS_SOME,
    MNN_POOLS
} mnn_edge_kind;

typedef struct mnn_edge {
    int32_t input, output;
    mnn_edge_kind kind;
} mnn_edge;

/* In the order of the ops, so that each edge follows those that lead to its input. */
typedef struct mnn_flow {
    mnn_edge *edges; /* free it */
    size_t count;
} mnn_flow;

bool mnn_flow_of(const mnn_graph *graph, mnn_flow *flow, failure *why);

#endif
