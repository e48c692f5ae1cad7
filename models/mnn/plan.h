/* What will become of each op and tensor. A plan is complete and valid before anything is written. */
#ifndef QNT_MODELS_MNN_PLAN_H
#define QNT_MODELS_MNN_PLAN_H

#include <jansson.h>

#include "formats/mnn/model.h"
#include "quantkern/quantize.h"

typedef struct mnn_activation {
    float scale;
    int32_t zero_point, min, max;
} mnn_activation;

/* An op with a Convolution2D parameter. */
typedef struct mnn_layer {
    size_t graph, op_index;
    flat_object op, convolution;
    const char *name;
    bool depthwise;
    int32_t input_tensor, output_tensor;
    size_t rows, cols; /* of the float weights */

    const char *skipped;     /* why it stays as it is, or NULL */
    const char *skipped_for; /* the name of a tensor that ends that sentence, or NULL */

    float *scales; /* one for each row; NULL unless the layer is converted */
    int32_t weight_min, weight_max;
    mnn_activation input, output;
    int32_t method;
    const int32_t *winograd; /* borrowed from the parameters */
    size_t winograd_count;

    qnt_round_trip_error error; /* measured when the model is written */
} mnn_layer;

typedef struct mnn_tensor {
    bool described; /* the model already has a TensorDescribe for it */
    enum { MNN_FLOAT, MNN_ALREADY_QUANTIZED, MNN_NEWLY_QUANTIZED } state;
    mnn_activation quant;
    char *table_name; /* in a calibration table: NAME, or SUBGRAPH/NAME. NULL unless its range is needed. */
    int32_t twin;     /* a new tensor with the same values and no parameters, or 0; see fences.h */
} mnn_tensor;

/* A new op that copies a tensor to its twin, or the twin to the tensor. */
typedef struct mnn_fence {
    size_t position; /* the index of the old op that it goes in front of */
    int32_t tensor;
    bool to_twin;
} mnn_fence;

typedef struct mnn_op_plan {
    bool in_int8;
    bool reads_twins, writes_twins;
} mnn_op_plan;

typedef struct mnn_graph_plan {
    mnn_tensor *tensors; /* by index */
    int32_t *added;      /* the tensors that need a new TensorDescribe, in the order they were met */
    size_t added_count;
    mnn_layer *layers; /* its part of the plan's */
    size_t layer_count;
    mnn_op_plan *ops;  /* by index */
    mnn_fence *fences; /* in the order of their positions, which is also that of their twins */
    size_t fence_count;
} mnn_graph_plan;

typedef struct mnn_plan {
    const mnn_model *model;
    mnn_layer *layers; /* in the order of graphs, then of ops */
    size_t layer_count, converted_count;
    mnn_graph_plan *graphs;
    json_t *warnings; /* an array of strings */
} mnn_plan;

/* Lists the layers, and skips those that no parameters could convert. Borrows the model. Call mnn_plan_free
 * whatever the result. Then one of from_params.h and from_ranges.h decides the other layers. */
bool mnn_plan_start(mnn_plan *plan, const mnn_model *model, failure *why);
void mnn_plan_free(mnn_plan *plan);

/* Allocates the layer's scales for the caller to fill, and gives its tensors their parameters unless they
 * have some: the earliest wins. */
bool mnn_plan_convert(mnn_plan *plan, mnn_layer *layer, mnn_activation input, mnn_activation output,
                      failure *why);

PRINTF_LIKE(2) void mnn_plan_warn(mnn_plan *plan, const char *format, ...);

const char *mnn_plan_tensor_name(const mnn_plan *plan, const mnn_layer *layer, int32_t tensor);

/* The reason that a layer is skipped, as a whole sentence. */
failure mnn_skip_reason(const mnn_layer *layer);

/* In int8, the end of the output's range is this function's only ceiling. */
#define MNN_RELU6_CEILING 6.0F
bool mnn_layer_has_relu6(const mnn_layer *layer);

#endif
