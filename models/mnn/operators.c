#include "models/mnn/operators.h"

#include <stdlib.h>

static uint32_t kind_of(flat_object op, uint32_t tag, size_t slot) {
    const flat_object parameter = mnn_op_parameter(op, tag);
    return parameter.at ? flat_scalar(parameter, slot, 1, 0) : UINT32_MAX;
}

static bool has_float_weights(flat_object op) {
    return flat_length(flat_child(mnn_op_parameter(op, MNN_TAG_CONVOLUTION), CONV_WEIGHT)) > 0;
}

static bool has_fused_relu(flat_object op) {
    const flat_object common = flat_child(mnn_op_parameter(op, MNN_TAG_CONVOLUTION), CONV_COMMON);
    return flat_i32(mnn_op_parameter(op, MNN_TAG_BINARY), BINARY_ACTIVATION, 0) != 0 ||
           flat_i8(common, COMMON_RELU, 0) != 0 || flat_i8(common, COMMON_RELU6, 0) != 0;
}

static bool is_add(flat_object op) { return kind_of(op, MNN_TAG_BINARY, BINARY_KIND) == MNN_BINARY_ADD; }
static bool is_add_with_relu(flat_object op) { return is_add(op) && has_fused_relu(op); }

static bool is_max_or_min(flat_object op) {
    const uint32_t kind = kind_of(op, MNN_TAG_BINARY, BINARY_KIND);
    return kind == MNN_BINARY_MAXIMUM || kind == MNN_BINARY_MINIMUM;
}

static bool is_smooth_activation(flat_object op) {
    const uint32_t kind = kind_of(op, MNN_TAG_UNARY, UNARY_KIND);
    return MNN_UNARY_SIGMOID <= kind && kind <= MNN_UNARY_SILU &&
           !flat_has(mnn_op_parameter(op, MNN_TAG_UNARY), UNARY_INT8_TABLE);
}

bool mnn_saturates(flat_object op) {
    const uint32_t kind = kind_of(op, MNN_TAG_UNARY, UNARY_KIND);
    return kind == MNN_UNARY_SIGMOID || kind == MNN_UNARY_TANH;
}

static bool is_plain_relu(flat_object op) {
    return flat_i32(op, OP_TYPE, 0) == MNN_OP_RELU &&
           flat_f32(mnn_op_parameter(op, MNN_TAG_RELU), RELU_SLOPE, 0) == 0;
}

static bool is_max_pool(flat_object op) {
    return kind_of(op, MNN_TAG_POOL, POOL_KIND) == MNN_POOL_MAX ||
           kind_of(op, MNN_TAG_POOL_3D, POOL_3D_KIND) == MNN_POOL_MAX;
}

static bool is_plain_max_pool(flat_object op) {
    return is_max_pool(op) && mnn_op_tensor_count(op, OP_OUTPUTS) == 1;
}

static bool counts_padding(flat_object op) {
    const flat_object pool = mnn_op_parameter(op, MNN_TAG_POOL);
    const flat_object pads = flat_child(pool, POOL_PADS);
    bool padded = flat_i32(pool, POOL_PAD_X, 0) != 0 || flat_i32(pool, POOL_PAD_Y, 0) != 0 ||
                  flat_i8(pool, POOL_PAD_MODE, 0) == MNN_PAD_SAME;
    for (size_t i = 0; i < flat_length(pads); i++)
        padded |= flat_i32_item(pads, i) != 0;
    const int32_t counts = flat_i8(pool, POOL_COUNTS, MNN_COUNTS_BY_PAD_MODE);
    const bool as_caffe = flat_i8(pool, POOL_PAD_MODE, 0) == MNN_PAD_CAFFE && !pads.at;
    return padded && (counts == MNN_COUNTS_PADDING || (counts == MNN_COUNTS_BY_PAD_MODE && as_caffe));
}

#define NOT_SHOWN "its int8 form is not shown to be right"
#define SHARES "it runs in int8 only among int8 tensors of like ranges"
#define SIGNS "MNN's int8 max pool ranks negative codes above positive ones"
#define ROUNDS "in int8 its small averages would get the coarse scale of its input"
#define SCALES "MNN's int8 resize ignores that its input and output have different scales"

/* The first row that applies counts. */
static const mnn_operator operators[] = {
    /* In int8 where that is possible. */
    {MNN_OP_BINARY, is_add_with_relu, MNN_ADDS, MNN_STOPS, MNN_WRONG_IF_ZERO_POINT,
     "MNN's fused ReLU is wrong unless the output's zero point is 0"},
    {MNN_OP_BINARY, is_add, MNN_ADDS, MNN_STOPS, .reason = "each of its tensors keeps its own scale"},
    {MNN_OP_POOLING, is_plain_max_pool, MNN_MOVES, MNN_KEEPS_SOME, MNN_WRONG_IF_EQUAL_SIGNED, SIGNS},
    {MNN_OP_RELU, is_plain_relu, MNN_MOVES, MNN_KEEPS_SOME, .reason = SHARES},
    {MNN_OP_CONCAT, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_CONVERT_TENSOR, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_DEPTH_TO_SPACE, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_FLATTEN, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_PERMUTE, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_RESHAPE, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_SPACE_TO_DEPTH, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_SQUEEZE, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_UNSQUEEZE, NULL, MNN_MOVES, MNN_KEEPS_ALL, .reason = SHARES},
    {MNN_OP_SLICE, NULL, MNN_MOVES, MNN_KEEPS_SOME, .reason = SHARES},
    {MNN_OP_STRIDED_SLICE, NULL, MNN_MOVES, MNN_KEEPS_SOME, .reason = SHARES},

    /* In float without any help. */
    {MNN_OP_INPUT, NULL, MNN_APART, .reason = "it computes nothing"},
    {MNN_OP_SHAPE, NULL, MNN_READS_SHAPE, .reason = "it reads no value"},
    {MNN_OP_RANK, NULL, MNN_READS_SHAPE, .reason = "it reads no value"},
    {MNN_OP_CONVOLUTION, has_float_weights, MNN_APART, .reason = "float weights keep it in float"},
    {MNN_OP_DEPTHWISE, has_float_weights, MNN_APART, .reason = "float weights keep it in float"},
    {MNN_OP_UNARY, is_smooth_activation, MNN_APART, .reason = "without a table it has no int8 form"},

    /* Known to go wrong in int8. */
    {MNN_OP_BINARY, is_max_or_min, MNN_PAIRED, MNN_STOPS, MNN_WRONG_ALWAYS,
     "MNN's int8 elementwise maximum and minimum give wrong values"},
    {MNN_OP_BINARY, has_fused_relu, MNN_PAIRED, MNN_STOPS, MNN_WRONG_IF_ZERO_POINT,
     "MNN's fused ReLU is wrong unless the output's zero point is 0"},
    {MNN_OP_POOLING, is_max_pool, MNN_FENCED, MNN_KEEPS_SOME, MNN_WRONG_IF_EQUAL_SIGNED, SIGNS},
    {MNN_OP_POOLING_3D, is_max_pool, MNN_FENCED, MNN_KEEPS_SOME, MNN_WRONG_IF_SIGNED, SIGNS},
    {MNN_OP_POOLING, counts_padding, MNN_FENCED, MNN_AVERAGES, MNN_WRONG_IF_EQUAL,
     "MNN's int8 average pool is wrong where it should count the padding"},
    {MNN_OP_POOLING, NULL, MNN_FENCED, MNN_AVERAGES, .reason = ROUNDS},
    {MNN_OP_POOLING_3D, NULL, MNN_FENCED, MNN_AVERAGES, .reason = ROUNDS},
    {MNN_OP_CUM_SUM, NULL, MNN_FENCED, MNN_KEEPS_SOME, MNN_WRONG_ALWAYS,
     "MNN's cumulative sum overruns a tensor of codes"},
    {MNN_OP_INTERP, NULL, MNN_FENCED, MNN_KEEPS_SOME, MNN_WRONG_IF_UNEQUAL, SCALES},
    {MNN_OP_RESIZE, NULL, MNN_FENCED, MNN_KEEPS_SOME, MNN_WRONG_IF_UNEQUAL, SCALES},

    /* Not shown to be right. They have rows for their roles, or because given parameters pass through them.
     */
    {MNN_OP_BINARY, NULL, MNN_PAIRED, .reason = NOT_SHOWN},
    {MNN_OP_UNARY, NULL, MNN_PAIRED, .reason = NOT_SHOWN},
    {MNN_OP_BROADCAST_TO, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_EXPAND_DIMS, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_PACK, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_REVERSE, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_SPACE_TO_BATCH, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_TILE, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_TRANSPOSE, NULL, MNN_FENCED, MNN_KEEPS_ALL, .reason = NOT_SHOWN},
    {MNN_OP_BATCH_TO_SPACE, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_CROP, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_CROP_AND_RESIZE, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_GATHER, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_GATHER_V2, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_PADDING, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_RASTER, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_RELU, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_RELU6, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_ROI_POOLING, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_SLICE_TF, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
    {MNN_OP_UNPACK, NULL, MNN_FENCED, MNN_KEEPS_SOME, .reason = NOT_SHOWN},
};

const mnn_operator *mnn_operator_of(flat_object op) {
    static const mnn_operator unknown = {.role = MNN_FENCED, .reason = NOT_SHOWN};
    const int32_t type = flat_i32(op, OP_TYPE, 0);
    for (size_t i = 0; i < sizeof operators / sizeof *operators; i++)
        if (operators[i].type == type && (!operators[i].applies || operators[i].applies(op)))
            return &operators[i];
    return &unknown;
}

size_t mnn_value_input_count(flat_object op) {
    const int32_t type = flat_i32(op, OP_TYPE, 0);
    const size_t count = mnn_op_tensor_count(op, OP_INPUTS);
    const bool joins = type == MNN_OP_CONCAT || type == MNN_OP_PACK || type == MNN_OP_RASTER;
    return joins || count == 0 || mnn_operator_of(op)->passage == MNN_STOPS ? count : 1;
}

static bool gives_non_negative(flat_object op, const bool *non_negative) {
    if (has_fused_relu(op) || is_plain_relu(op))
        return true;
    const mnn_operator *row = mnn_operator_of(op);
    bool keeps_signs = row->role == MNN_MOVES || row->role == MNN_ADDS || row->passage == MNN_AVERAGES;
    for (size_t i = 0, count = mnn_value_input_count(op); keeps_signs && i < count; i++)
        keeps_signs = mnn_op_tensor(op, OP_INPUTS, i) >= 0 && non_negative[mnn_op_tensor(op, OP_INPUTS, i)];
    return keeps_signs;
}

bool *mnn_find_non_negative(const mnn_graph *graph, failure *why) {
    bool *non_negative = calloc(graph->tensor_count + 1, sizeof *non_negative);
    if (!non_negative)
        failed_memory(why);
    for (size_t i = 0; non_negative && i < graph->op_count; i++) {
        const flat_object op = flat_item(graph->ops, i);
        const bool found = gives_non_negative(op, non_negative);
        for (size_t k = 0; k < mnn_op_tensor_count(op, OP_OUTPUTS); k++)
            if (mnn_op_tensor(op, OP_OUTPUTS, k) >= 0)
                non_negative[mnn_op_tensor(op, OP_OUTPUTS, k)] = found;
    }
    return non_negative;
}
