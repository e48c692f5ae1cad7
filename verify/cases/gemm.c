#include "verify/cases/layer.h"

/* The digests take every seventh trial, so none of these. */
static bool tries_pairs(const trial *t) { return t->number % 14 == 3; }

/* Weights for kernels/gemm/split_pack.h. Their pairs often sum to 128 or -128, which just fits int16. None,
 * all, or about as many as its lists can hold go beyond, often by 1. */
static void choose_pairs(trial *t, qnt_layer_spec *spec) {
    static const uint16_t chances[] = {0, 3, 8, 14, 15, 16, 17, 256};
    const size_t depth = spec->kernel[0] * spec->kernel[1] * spec->input_channels / spec->groups;
    const size_t beyond_in_256 = chances[trial_below(t, sizeof chances / sizeof chances[0])];
    int8_t *weights = trial_input(t, "weights", QNT_INT8, spec->output_channels * depth);
    for (int8_t *w = weights; w < weights + spec->output_channels * depth; w += depth) {
        for (size_t k = 0; k < depth; k += 2) {
            const bool beyond = trial_below(t, 256) < beyond_in_256, negative = trial_one_in(t, 2);
            const int32_t most = negative ? 128 : 127, least = most - 255;
            const int32_t size = trial_one_in(t, 2) ? 128 + beyond
                                 : beyond           ? trial_between(t, 129, 2 * most)
                                                    : trial_between(t, 1, 128);
            const int32_t first = trial_between(t, size - most, size - least < most ? size - least : most);
            w[k] = (int8_t)(negative ? -first : first);
            if (k + 1 < depth)
                w[k + 1] = (int8_t)(negative ? first - size : size - first);
        }
    }
    spec->weights = weights;
    spec->weight_type = QNT_INT8;
    spec->weight_order = QNT_OHWI;
}

static qnt_layer_spec product(size_t n, size_t k) {
    return (qnt_layer_spec){.input_channels = k, .output_channels = n, .groups = 1, .kernel = {1, 1}};
}

static void try_product(trial *t, size_t m, qnt_layer_spec spec, size_t sums_in_eight) {
    const size_t n = spec.output_channels, k = spec.input_channels;
    const qnt_layer *layer = layer_build(t, &spec, sums_in_eight);
    const size_t x_stride = k + (trial_one_in(t, 3) ? trial_below(t, 40) : 0);
    const size_t y_stride = n + (trial_one_in(t, 3) ? trial_below(t, 9) : 0);
    trial_mention(t, "rows", (double)m);
    const void *x = layer_codes(t, "x", spec.input_type, (m - 1) * x_stride + k);
    const size_t outputs = (m - 1) * y_stride + n;
    void *y = trial_output(t, "y", spec.output_type, outputs);
    memset(y, 0x5A, outputs * qnt_element_size(spec.output_type));
    if (qnt_layer_multiply(layer, x, m, x_stride, y, y_stride, NULL) != QNT_OK)
        __builtin_trap();
}

static void try_product_of_pairs(trial *t) {
    const bool wide = t->length < 100 && trial_one_in(t, 2);
    const size_t n = 16 + trial_below(t, wide ? 280 : 20);
    qnt_layer_spec spec = product(n, t->length > 1000 ? 500 + t->length % 600 : 64 + t->length / 2);
    choose_pairs(t, &spec);
    try_product(t, 1 + trial_below(t, wide ? 4 : 20), spec, 7);
}

/* The length is the depth or the width. Long ones cross the limits of what is staged and of a strip. */
void case_gemm(trial *t) {
    if (tries_pairs(t)) {
        try_product_of_pairs(t);
        return;
    }
    const size_t m = 1 + trial_below(t, t->length > 1000 ? 8 : 14);
    const size_t other = 1 + trial_below(t, t->length > 6000 ? 3 : t->length > 1000 ? 12 : 36);
    if (t->length < 6000 && trial_one_in(t, 3))
        try_product(t, m, product(t->length, other), 5);
    else
        try_product(t, m, product(other, t->length), 5);
}

/* The shape that some tiers take in squares of 2 by 2 outputs. */
static void try_3x3(trial *t) {
    const bool wide = t->length < 40 && trial_one_in(t, 2);
    qnt_layer_spec spec = {.groups = 1, .kernel = {3, 3}, .strides = {1, 1}, .dilations = {1, 1}};
    spec.input_channels = 16 + (t->length > 1000 ? t->length / 10 : t->length / 4);
    spec.output_channels = 1 + trial_below(t, wide ? 170 : t->length > 1000 ? 2 : 20);
    const size_t rows = 1 + trial_below(t, wide || t->length > 1000 ? 2 : 5);
    const size_t columns = 1 + trial_below(t, wide || t->length > 1000 ? 3 : 7);
    layer_convolve(t, &spec, rows, columns, 5);
}

static void try_windows_of_pairs(trial *t) {
    qnt_layer_spec spec = {.groups = trial_one_in(t, 4) ? 2 : 1, .kernel = {2, 3}};
    spec.input_channels = spec.groups * (t->length > 1000 ? 80 + t->length % 20 : 11 + t->length / 20);
    spec.output_channels = spec.groups * (16 + trial_below(t, 20));
    choose_pairs(t, &spec);
    const size_t rows = 1 + trial_below(t, 3);
    layer_convolve(t, &spec, rows, 1 + trial_below(t, 7), 7);
}

void case_conv(trial *t) {
    if (tries_pairs(t)) {
        try_windows_of_pairs(t);
        return;
    }
    if (trial_one_in(t, 3)) {
        try_3x3(t);
        return;
    }
    const bool deep = t->length > 1000;
    qnt_layer_spec spec = {.groups = !deep && trial_one_in(t, 4) ? 2 + trial_below(t, 2) : 1};
    spec.kernel[0] = 1 + trial_below(t, 3);
    spec.kernel[1] = 1 + trial_below(t, 5);
    spec.input_channels = spec.groups * (1 + t->length / (spec.kernel[0] * spec.kernel[1] * spec.groups));
    spec.output_channels = spec.groups * (1 + trial_below(t, deep ? 3 : t->length < 60 ? 70 : 9));
    const size_t rows = 1 + trial_below(t, deep ? 1 : 3);
    const size_t columns = 1 + trial_below(t, t->length > 6000 ? 1 : deep ? 7 : 15);
    layer_convolve(t, &spec, rows, columns, 5);
}

void case_gemm_epilogue(trial *t) {
    const size_t m = 1 + trial_below(t, t->length > 1000 ? 1 : 7);
    const size_t k = 1 + trial_below(t, 4);
    try_product(t, m, product(t->length > 1000 ? t->length / 8 : t->length, k), 1);
}
