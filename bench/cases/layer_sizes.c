#include "bench/cases/layer_sizes.h"

#include "bench/sizes.h"

/* The deepest sum that every variant takes. */
static const char *check_depth(double depth) {
    return depth > 33025 ? "at most 33025 products in each sum" : NULL;
}

const char *layer_read_matrix(const bench_case *source, const char *text, bench_size *size) {
    (void)source;
    size_t *dims = size->dims;
    dims[LAYER_HEIGHT] = dims[LAYER_KERNEL] = dims[LAYER_STRIDE] = dims[LAYER_GROUPS] = 1;
    const char *expected =
        bench_read_matrix(text, &dims[LAYER_WIDTH], &dims[LAYER_OUTPUTS], &dims[LAYER_INPUTS]);
    return expected ? expected : check_depth((double)dims[LAYER_INPUTS]);
}

/* Up to the first count of channels, which stands for the outputs too. */
static bool read_window(const char **text, size_t *dims) {
    size_t kernel_width = 0;
    dims[LAYER_STRIDE] = 1;
    if (!bench_read_number(text, "", &dims[LAYER_KERNEL]) || !bench_read_number(text, "x", &kernel_width) ||
        kernel_width != dims[LAYER_KERNEL])
        return false;
    bench_read_number(text, "s", &dims[LAYER_STRIDE]);
    if (!bench_read_number(text, "-", &dims[LAYER_HEIGHT]))
        return false;
    dims[LAYER_WIDTH] = dims[LAYER_HEIGHT];
    bench_read_number(text, "x", &dims[LAYER_WIDTH]);
    if (!bench_read_number(text, "-", &dims[LAYER_INPUTS]))
        return false;
    dims[LAYER_OUTPUTS] = dims[LAYER_INPUTS];
    return true;
}

static double output_extent(const size_t *dims, size_t extent) {
    const size_t steps = (extent - dims[LAYER_KERNEL] % 2) / dims[LAYER_STRIDE];
    return (double)steps + 1;
}

static const char *check_window(const size_t *dims) {
    const size_t group_inputs = dims[LAYER_INPUTS] / dims[LAYER_GROUPS];
    const double depth = (double)dims[LAYER_KERNEL] * (double)dims[LAYER_KERNEL] * (double)group_inputs;
    const double pixels = (double)dims[LAYER_HEIGHT] * (double)dims[LAYER_WIDTH];
    const double channels = (double)dims[LAYER_OUTPUTS];
    const double outputs =
        output_extent(dims, dims[LAYER_HEIGHT]) * output_extent(dims, dims[LAYER_WIDTH]) * channels;
    const char *expected =
        bench_check_layer(pixels * (double)dims[LAYER_INPUTS], depth * channels, outputs, outputs * depth);
    return expected ? expected : check_depth(depth);
}

const char *layer_read_convolution(const bench_case *source, const char *text, bench_size *size) {
    (void)source;
    size->dims[LAYER_GROUPS] = 1;
    const bool window = read_window(&text, size->dims);
    bench_read_number(&text, "-", &size->dims[LAYER_OUTPUTS]);
    return window && !*text ? check_window(size->dims)
                            : "KxK[sSTRIDE]-SIDE[xWIDTH]-CHANNELS[-OUTPUTS], such as 3x3s2-56-64-128";
}

const char *layer_read_depthwise(const bench_case *source, const char *text, bench_size *size) {
    (void)source;
    if (!read_window(&text, size->dims) || *text)
        return "KxK[sSTRIDE]-SIDE[xWIDTH]-CHANNELS, such as 3x3s2-56-96";
    size->dims[LAYER_GROUPS] = size->dims[LAYER_INPUTS];
    return check_window(size->dims);
}
