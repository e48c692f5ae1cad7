#include "bench/cases/layer.h"

/* Named by kernel, image side and channels. */
static const bench_size layers[] = {{.name = "3x3-14-512", .dims = {14, 14, 512, 512, 3, 1, 512}},
                                    {.name = "3x3-112-32", .dims = {112, 112, 32, 32, 3, 1, 32}},
                                    {.name = "3x3s2-56-144", .dims = {56, 56, 144, 144, 3, 2, 144}},
                                    {.name = "5x5-28-240", .dims = {28, 28, 240, 240, 5, 1, 240}},
                                    {0}};
static const bench_size small_layer[] = {{.name = "3x3-14-512", .dims = {14, 14, 512, 512, 3, 1, 512}}, {0}};

#define DEPTHWISE(config, variant) \
    "depthwise", layer_set_up, config, variant, .read_size = layer_read_depthwise

static const bench_case cases[] = {
    {DEPTHWISE(NULL, NULL), .sizes = layers, .flags = BENCH_HEADLINE},
    {DEPTHWISE(&layer_int8, "int8"), .sizes = small_layer},
    {DEPTHWISE(&layer_gemmlowp, "gemmlowp"), .sizes = small_layer},
    {DEPTHWISE(&layer_weight_zero_point, "weight-zp"), .sizes = small_layer},
};

BENCH_FAMILY(depthwise, cases);
