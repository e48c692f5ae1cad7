#include "verify/cases/layer.h"

static void try_product(trial *t, size_t m, size_t n, size_t k, size_t sums_in_eight) {
    qnt_layer_spec spec = {.input_channels = k, .output_channels = n, .groups = 1, .kernel = {1, 1}};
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

/* The length is the depth or the width. Long ones cross the limits of what is staged and of a strip. */
void case_gemm(trial *t) {
    const size_t m = 1 + trial_below(t, t->length > 1000 ? 8 : 14);
    const size_t other = 1 + trial_below(t, t->length > 6000 ? 3 : t->length > 1000 ? 12 : 36);
    if (t->length < 6000 && trial_one_in(t, 3))
        try_product(t, m, t->length, other, 5);
    else
        try_product(t, m, other, t->length, 5);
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

void case_conv(trial *t) {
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
    try_product(t, m, t->length > 1000 ? t->length / 8 : t->length, k, 1);
}
