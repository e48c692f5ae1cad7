#include "formats/mnn/schema.h"

#define SLOTS(...) ((const flat_type *const[]){__VA_ARGS__})
#define TABLE(title, ...)                                                        \
    {                                                                            \
        .kind = FLAT_TABLE, .name = title " table", .slots = SLOTS(__VA_ARGS__), \
        .slot_count = sizeof SLOTS(__VA_ARGS__) / sizeof(const flat_type *)      \
    }
#define VECTOR(title, type) \
    { .kind = FLAT_VECTOR, .name = (title), .element = &(type) }

static const flat_type byte = {.kind = FLAT_SCALAR, .size = 1};
static const flat_type half = {.kind = FLAT_SCALAR, .size = 2};
static const flat_type word = {.kind = FLAT_SCALAR, .size = 4};
static const flat_type wide = {.kind = FLAT_SCALAR, .size = 8};
const flat_type mnn_string = {.kind = FLAT_STRING, .name = "string"};
static const flat_type opaque = {.kind = FLAT_TABLE, .name = "table"};
static const flat_type bytes = VECTOR("vector", byte);
static const flat_type halves = VECTOR("vector", half);
static const flat_type words = VECTOR("vector", word);
static const flat_type wides = VECTOR("vector", wide);
static const flat_type strings = VECTOR("list of names", mnn_string);

static const flat_type region = TABLE("Region", &opaque, &opaque, &words, &word);
static const flat_type regions = VECTOR("list of regions", region);
const flat_type mnn_quant_info_table = TABLE("TensorQuantInfo", &word, &word, &word, &word, &word);
const flat_type mnn_describe_table =
    TABLE("TensorDescribe", &opaque, &word, &mnn_string, &regions, &mnn_quant_info_table);
static const flat_type describes = VECTOR("list of tensor descriptions", mnn_describe_table);

static const flat_type common = TABLE("Convolution2DCommon", &word, &word, &word, &word, &word, &word, &word,
                                      &word, &byte, &word, &word, &word, &byte, &byte, &words, &words, &byte);
const flat_type mnn_idst_table = TABLE("IDSTQuan", &bytes, &words, &word, &byte, &word, &word, &word, &word,
                                       &word, &word, &byte, &byte, &word, &words, &halves, &byte);
const flat_type mnn_quant_table = TABLE("QuantizedFloatParam", &bytes, &words, &words, &words, &byte, &word,
                                        &byte, &byte, &byte, &byte, &words, &word, &words);
const flat_type mnn_convolution_table =
    TABLE("Convolution2D", &common, &words, &words, &mnn_idst_table, &mnn_quant_table, &opaque, &wides);
/* Small enumerations are read by their low byte, whatever their width. */
const flat_type mnn_binary_table = TABLE("BinaryOp", &byte, &byte, &word);
static const flat_type unary = TABLE("UnaryOp", &byte, &byte, &bytes);
static const flat_type relu = TABLE("Relu", &word);
static const flat_type pool =
    TABLE("Pool", &word, &word, &byte, &word, &word, &word, &word, &byte, &byte, &word, &byte, &words, &byte);
static const flat_type pool_3d = TABLE("Pool3D", &words, &words, &words, &byte, &byte, &byte);

static const flat_type *parameter_member(uint32_t tag) {
    switch (tag) {
    case MNN_TAG_BINARY: return &mnn_binary_table;
    case MNN_TAG_CONVOLUTION: return &mnn_convolution_table;
    case MNN_TAG_POOL: return &pool;
    case MNN_TAG_POOL_3D: return &pool_3d;
    case MNN_TAG_RELU: return &relu;
    case MNN_TAG_UNARY: return &unary;
    default: return &opaque;
    }
}

static const flat_type parameter = {.kind = FLAT_UNION, .member = parameter_member};
const flat_type mnn_op_table =
    TABLE("Op", &words, &byte, &parameter, &mnn_string, &words, &word, &byte, &mnn_string);
static const flat_type ops = VECTOR("list of ops", mnn_op_table);

const flat_type mnn_subgraph_table =
    TABLE("SubGraphProto", &mnn_string, &words, &words, &strings, &ops, &describes);
static const flat_type subgraphs = VECTOR("list of subgraphs", mnn_subgraph_table);
const flat_type mnn_net_table = TABLE("Net", &mnn_string, &describes, &opaque, &ops, &strings, &byte, &byte,
                                      &strings, &word, &byte, &subgraphs, &mnn_string);

bool mnn_op_hides_tables(flat_object op) {
    static const uint8_t nesting_tags[] = {1,  12, 20, 24, 30, 34, 37, 38, 63, 67,
                                           72, 76, 78, 80, 85, 86, 92, 98, 102};
    const uint32_t last_known_tag = 102;
    const uint32_t tag = flat_scalar(op, OP_TAG, 1, 0);
    for (size_t i = 0; i < sizeof nesting_tags; i++)
        if (tag == nesting_tags[i])
            return true;
    return tag > last_known_tag ||
           (tag == MNN_TAG_CONVOLUTION && flat_has(flat_child(op, OP_PARAMETER), CONV_SPARSE));
}
