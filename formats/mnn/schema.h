/* The part of MNN's model schema that quantization touches, as of MNN 3.6.1. Enumerators are slot numbers. */
#ifndef QNT_FORMATS_MNN_SCHEMA_H
#define QNT_FORMATS_MNN_SCHEMA_H

#include "formats/mnn/flatbuffer.h"

enum {
    NET_DESCRIBES = 1,
    NET_OPS = 3,
    NET_TENSOR_NAMES = 7,
    NET_TENSOR_COUNT = 8,
    NET_USAGE = 9,
    NET_SUBGRAPHS = 10
};
enum { SUBGRAPH_NAME = 0, SUBGRAPH_TENSOR_NAMES = 3, SUBGRAPH_OPS = 4, SUBGRAPH_DESCRIBES = 5 };
enum { OP_INPUTS = 0, OP_TAG = 1, OP_PARAMETER = 2, OP_NAME = 3, OP_OUTPUTS = 4, OP_TYPE = 5 };
enum { BINARY_KIND = 0, BINARY_ACTIVATION = 2 };
enum { UNARY_KIND = 0, UNARY_INT8_TABLE = 2 };
enum { RELU_SLOPE = 0 };
enum { POOL_PAD_X = 0, POOL_PAD_Y = 1, POOL_KIND = 7, POOL_PAD_MODE = 8, POOL_PADS = 11, POOL_COUNTS = 12 };
enum { POOL_3D_KIND = 3 };
enum { CONV_COMMON = 0, CONV_WEIGHT = 1, CONV_BIAS = 2, CONV_IDST = 3, CONV_QUANT = 4, CONV_SPARSE = 5 };
enum {
    COMMON_KERNEL_X = 2,
    COMMON_KERNEL_Y = 3,
    COMMON_OUTPUT_COUNT = 10,
    COMMON_RELU = 12,
    COMMON_RELU6 = 13
};
enum { DESCRIBE_INDEX = 1, DESCRIBE_QUANT_INFO = 4 };
enum { INFO_SCALE = 0, INFO_ZERO = 1, INFO_MIN = 2, INFO_MAX = 3, INFO_TYPE = 4 };

enum {
    IDST_BUFFER = 0,
    IDST_ALPHA = 1,
    IDST_TYPE = 2,
    IDST_QUANT_SCALE = 4,
    IDST_SCALE_IN = 5,
    IDST_SCALE_OUT = 6,
    IDST_BITS = 7,
    IDST_MIN = 8,
    IDST_READ_TYPE = 9,
    IDST_SHAPE_INT32 = 11
};

enum {
    QUANT_METHOD = 4,
    QUANT_BITS = 5,
    QUANT_ZERO_POINT = 6,
    QUANT_OUTPUT_ZERO_POINT = 7,
    QUANT_CLAMP_MIN = 8,
    QUANT_CLAMP_MAX = 9,
    QUANT_WINOGRAD = 10
};

/* Values of fields. */
enum {
    MNN_TAG_BINARY = 6,
    MNN_TAG_CONVOLUTION = 9,
    MNN_TAG_POOL = 31,
    MNN_TAG_RELU = 51,
    MNN_TAG_UNARY = 70,
    MNN_TAG_POOL_3D = 79
};
enum { MNN_DATA_INT8 = 6 };
enum { MNN_USAGE_STATIC = 2 };
enum { MNN_BINARY_ADD = 0, MNN_BINARY_MINIMUM = 8, MNN_BINARY_MAXIMUM = 9 };
enum { MNN_UNARY_SIGMOID = 29, MNN_UNARY_TANH = 30, MNN_UNARY_SILU = 34 }; /* between: hard swish, GELU */
enum { MNN_POOL_MAX = 0 };
enum { MNN_PAD_CAFFE = 0, MNN_PAD_SAME = 2 };
enum { MNN_COUNTS_BY_PAD_MODE = 0, MNN_COUNTS_PADDING = 1 };

typedef enum mnn_op_type {
    MNN_OP_BATCH_TO_SPACE = 5,
    MNN_OP_BINARY = 7,
    MNN_OP_CONCAT = 10,
    MNN_OP_CONVOLUTION = 12,
    MNN_OP_DEPTHWISE = 13,
    MNN_OP_CROP = 14,
    MNN_OP_CROP_AND_RESIZE = 15,
    MNN_OP_EXPAND_DIMS = 26,
    MNN_OP_FLATTEN = 28,
    MNN_OP_GATHER = 30,
    MNN_OP_GATHER_V2 = 31,
    MNN_OP_INPUT = 34,
    MNN_OP_INTERP = 35,
    MNN_OP_PACK = 44,
    MNN_OP_PADDING = 45,
    MNN_OP_PERMUTE = 46,
    MNN_OP_POOLING = 47,
    MNN_OP_RANK = 66,
    MNN_OP_RELU = 69,
    MNN_OP_RELU6 = 70,
    MNN_OP_RESHAPE = 73,
    MNN_OP_RESIZE = 74,
    MNN_OP_ROI_POOLING = 76,
    MNN_OP_SHAPE = 80,
    MNN_OP_SLICE = 83,
    MNN_OP_SLICE_TF = 84,
    MNN_OP_SPACE_TO_BATCH = 86,
    MNN_OP_SQUEEZE = 90,
    MNN_OP_STRIDED_SLICE = 91,
    MNN_OP_TILE = 98,
    MNN_OP_TRANSPOSE = 100,
    MNN_OP_UNARY = 101,
    MNN_OP_UNPACK = 102,
    MNN_OP_UNSQUEEZE = 107,
    MNN_OP_DEPTH_TO_SPACE = 109,
    MNN_OP_SPACE_TO_DEPTH = 110,
    MNN_OP_POOLING_3D = 112,
    MNN_OP_BROADCAST_TO = 120,
    MNN_OP_RASTER = 128,
    MNN_OP_CONVERT_TENSOR = 129,
    MNN_OP_REVERSE = 142,
    MNN_OP_CUM_SUM = 148
} mnn_op_type;

extern const flat_type mnn_string, mnn_binary_table, mnn_net_table, mnn_subgraph_table, mnn_op_table,
    mnn_convolution_table, mnn_idst_table, mnn_quant_table, mnn_describe_table, mnn_quant_info_table;

/* Whether an op's parameter may hold tables that this schema cannot find. */
bool mnn_op_hides_tables(flat_object op);

#endif
