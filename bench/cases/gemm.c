#include "bench/cases/layer.h"

#define MATRIX(m, n, k) .name = #m "x" #n "x" #k, .dims = {1, m, k, n, 1, 1, 1}

static const bench_size matrices[] = {{MATRIX(256, 256, 256)},
                                      {MATRIX(1, 4096, 4096)},
                                      {MATRIX(4, 4096, 4096), .large = true},
                                      {MATRIX(1024, 1024, 1024), .large = true},
                                      {0}};
static const bench_size small_matrix[] = {{MATRIX(256, 256, 256)}, {0}};
static const bench_size large_matrix[] = {{MATRIX(1024, 1024, 1024), .large = true}, {0}};
/* So shallow that the epilogue is most of the work. */
static const bench_size shallow_matrix[] = {{MATRIX(256, 256, 4)}, {0}};

/* Named by kernel, image side and output channels. */
static const bench_size convolutions[] = {
    {.name = "3x3s2-56-32", .dims = {56, 56, 16, 32, 3, 2, 1}},
    {.name = "3x3-14-64", .dims = {14, 14, 64, 64, 3, 1, 1}},
    {.name = "3x3-56-64", .dims = {56, 56, 64, 64, 3, 1, 1}, .large = true},
    {.name = "3x3-14-256", .dims = {14, 14, 256, 256, 3, 1, 1}, .large = true},
    {.name = "1x1-14-512", .dims = {14, 14, 512, 512, 1, 1, 1}, .large = true},
    {.name = "7x7s2-224-64", .dims = {224, 224, 3, 64, 7, 2, 1}, .large = true},
    {0}};

static const bench_size dense_3x3[] = {
    {.name = "3x3-14-64", .dims = {14, 14, 64, 64, 3, 1, 1}},
    {.name = "3x3-56-64", .dims = {56, 56, 64, 64, 3, 1, 1}, .large = true},
    {0}};

/* After the `g`, the channels of a group. */
static const bench_size grouped[] = {{.name = "3x3-14-128g4", .dims = {14, 14, 128, 128, 3, 1, 32}},
                                     {.name = "3x3-14-256g8", .dims = {14, 14, 256, 256, 3, 1, 32}},
                                     {.name = "3x3-28-64g2", .dims = {28, 28, 64, 64, 3, 1, 32}},
                                     {0}};

static const layer_variant compact = {.input_type = QNT_UINT8, .output_type = QNT_INT8, .compact = true};
static const layer_variant to_int32 = {.input_type = QNT_UINT8, .output_type = QNT_INT32};
static const layer_variant to_float32 = {.input_type = QNT_UINT8, .output_type = QNT_FLOAT32};
static const layer_variant float_bias = {QNT_UINT8, QNT_INT8, .mode = QNT_LAYER_FLOAT_BIAS};
static const layer_variant real = {QNT_UINT8, QNT_INT8, .real_weights = true};

#define PRODUCT(kernel, config, variant) kernel, layer_set_up, config, variant, .read_size = layer_read_matrix
#define CONVOLUTION(config, variant) \
    "conv", layer_set_up, config, variant, .read_size = layer_read_convolution

static const bench_case cases[] = {
    {PRODUCT("gemm", NULL, NULL), .sizes = matrices, .flags = BENCH_HEADLINE},
    {PRODUCT("gemm", &real, "real"), .sizes = matrices},
    {PRODUCT("gemm", &to_int32, "int32"), .sizes = small_matrix},
    {PRODUCT("gemm", &layer_int8, "int8"), .sizes = small_matrix},
    {PRODUCT("gemm", &layer_weight_zero_point, "weight-zp"), .sizes = small_matrix},
    {PRODUCT("gemm", NULL, "threads"), .sizes = large_matrix, .flags = BENCH_ALL_CORES},
    {CONVOLUTION(NULL, NULL), .sizes = convolutions, .flags = BENCH_HEADLINE},
    {CONVOLUTION(&real, "real"), .sizes = convolutions},
    {"conv", layer_set_up, NULL, "grouped", .sizes = grouped},
    {CONVOLUTION(&compact, "compact"), .sizes = dense_3x3},
    {PRODUCT("gemm_epilogue", &layer_int8, NULL), .sizes = shallow_matrix},
    {PRODUCT("gemm_epilogue", &layer_gemmlowp, "gemmlowp"), .sizes = shallow_matrix},
    {PRODUCT("gemm_epilogue", &float_bias, "float-bias"), .sizes = shallow_matrix},
    {PRODUCT("gemm_epilogue", &to_float32, "float32"), .sizes = shallow_matrix},
};

BENCH_FAMILY(gemm, cases);
