/* What the gemm and depthwise cases share: a random layer of a given shape, packed for the tier on trial. */
#ifndef VERIFY_CASES_LAYER_H
#define VERIFY_CASES_LAYER_H

#include "quant/layers/layer.h"
#include "verify/inputs.h"

static inline qnt_type layer_byte_type(trial *t) { return trial_one_in(t, 2) ? QNT_INT8 : QNT_UINT8; }

static inline int32_t layer_code(trial *t, qnt_type type) {
    const int32_t code =
        trial_one_in(t, 3) ? UINT8_MAX * trial_between(t, 0, 1) : trial_between(t, 0, UINT8_MAX);
    return type == QNT_INT8 ? code + INT8_MIN : code;
}

/* At times all one extreme, which is what makes a narrow partial sum overflow. */
static inline void *layer_codes(trial *t, const char *name, qnt_type type, size_t n) {
    void *codes = trial_input(t, name, type, n);
    if (trial_one_in(t, 6))
        memset(codes, layer_code(t, type), n);
    else
        input_codes(t, codes, n, type);
    return codes;
}

static inline void layer_choose_weights(trial *t, qnt_layer_spec *spec, size_t depth) {
    const size_t channels = spec->output_channels;
    spec->weight_type = trial_one_in(t, 4) ? QNT_UINT8 : QNT_INT8;
    spec->weight_order = QNT_OHWI;
    spec->weights = layer_codes(t, "weights", spec->weight_type, channels * depth);
    int32_t *zero_points = trial_aligned_input(t, "weight zero points", QNT_INT32, channels);
    for (size_t c = 0; c < channels; c++)
        zero_points[c] = layer_code(t, spec->weight_type);
    if (trial_one_in(t, 4)) {
        spec->weight_zero_points = zero_points;
        spec->weight_zero_point_count = channels;
    }
}

/* Most scales spread the outputs over the codes, and powers of two among them make ties. Returns the memory
 * for bias codes. */
static inline int32_t *layer_choose_scaling(trial *t, qnt_layer_spec *spec, size_t depth) {
    const size_t channels = spec->output_channels;
    const bool extreme = trial_one_in(t, 8), huge_bias = trial_one_in(t, 10), ties = trial_one_in(t, 3);
    int32_t exponent = -6;
    for (size_t rest = depth; rest > 3; rest /= 4)
        exponent--;
    float *scales = trial_aligned_input(t, "weight scales", QNT_FLOAT32, channels);
    int32_t *codes = trial_aligned_input(t, "bias codes", QNT_INT32, channels);
    float *reals = trial_aligned_input(t, "bias", QNT_FLOAT32, channels);
    for (size_t c = 0; c < channels; c++) {
        const float scale = extreme ? input_scale(t, true) : input_float(t, exponent - 2, exponent);
        scales[c] = ties ? qnt_f32_from_bits(qnt_f32_bits(scale) & QNT_F32_INFINITY) : scale;
        codes[c] = trial_between(t, -9999, 9999);
        if (huge_bias)
            codes[c] = codes[c] < 0 ? INT32_MIN - codes[c] : INT32_MAX - codes[c];
        reals[c] = (float)codes[c] * 0x1p-8F;
    }
    spec->input_scale = ties ? 1 : input_float(t, -1, 0);
    spec->output_scale = ties ? 1 : input_float(t, -1, 0);
    spec->weight_scales = scales;
    spec->weight_scale_count = channels;
    if (trial_one_in(t, 2))
        spec->bias = reals;
    else
        spec->bias_codes = codes;
    return codes;
}

/* The sum itself shows every wrong bit, so it comes up most where the epilogue is not what is on trial. */
static inline void layer_choose_output(trial *t, qnt_layer_spec *spec, size_t sums_in_eight) {
    const size_t kind = trial_below(t, 8);
    spec->output_type = kind < sums_in_eight ? QNT_INT32 : kind == 7 ? QNT_FLOAT32 : layer_byte_type(t);
    if (spec->output_type != QNT_INT32 && trial_one_in(t, 3))
        spec->activation = trial_one_in(t, 2) ? QNT_ACTIVATION_RELU : QNT_ACTIVATION_RELU6;
    if (!qnt_is_byte_type(spec->output_type))
        return;
    spec->mode = trial_one_in(t, 3) ? QNT_LAYER_FLOAT : (qnt_layer_mode)trial_below(t, 3);
    spec->output_zero_point = layer_code(t, spec->output_type);
    if (trial_one_in(t, 4)) {
        const int32_t a = layer_code(t, spec->output_type);
        const int32_t b = layer_code(t, spec->output_type);
        spec->qmin = a < b ? a : b;
        spec->qmax = a < b ? b : a;
    }
}

/* Given a real bias, the layer would mend the extreme scales that its kernels are to be tried on. */
static inline void layer_code_bias(qnt_layer_spec *spec, int32_t *codes) {
    if (!spec->bias || !qnt_is_byte_type(spec->output_type) || spec->mode == QNT_LAYER_FLOAT_BIAS)
        return;
    size_t saturated = 0;
    for (size_t c = 0; c < spec->output_channels; c++)
        codes[c] = qnt_bias_code(spec->bias[c], spec->input_scale, spec->weight_scales[c], &saturated);
    spec->bias = NULL;
    spec->bias_codes = codes;
}

/* Completes a spec that has its shape, with no extent left 0 that stands for 1. It may have its weights. */
static inline const qnt_layer *layer_build(trial *t, qnt_layer_spec *spec, size_t sums_in_eight) {
    const size_t depth = spec->kernel[0] * spec->kernel[1] * spec->input_channels / spec->groups;
    spec->input_type = layer_byte_type(t);
    spec->input_zero_point = layer_code(t, spec->input_type);
    if (!spec->weights)
        layer_choose_weights(t, spec, depth);
    int32_t *bias_codes = layer_choose_scaling(t, spec, depth);
    layer_choose_output(t, spec, sums_in_eight);
    layer_code_bias(spec, bias_codes);
    trial_mention(t, "depth", (double)depth);
    trial_mention(t, "output channels", (double)spec->output_channels);
    trial_mention(t, "mode", spec->mode);
    size_t bytes = 0;
    qnt_layer *layer = NULL;
    if (qnt_measure_layer(t->kernels, spec, &bytes) != QNT_OK ||
        qnt_build_layer(t->kernels, spec, trial_scratch(t, "layer", bytes), bytes, &layer) != QNT_OK)
        __builtin_trap();
    return layer;
}

/* Chooses what is not yet set of one axis, and returns an extent that gives about `outputs`. */
static inline size_t layer_choose_axis(trial *t, qnt_layer_spec *spec, size_t axis, size_t outputs) {
    if (spec->strides[axis] == 0) {
        spec->strides[axis] = trial_one_in(t, 3) ? 2 + trial_below(t, 2) : 1;
        spec->dilations[axis] = trial_one_in(t, 5) ? 2 + trial_below(t, 2) : 1;
    }
    const size_t reach = (spec->kernel[axis] - 1) * spec->dilations[axis] + 1;
    spec->pads[axis] = trial_below(t, qnt_min_size(reach, 3) + 1);
    spec->pads[axis + 2] = trial_below(t, qnt_min_size(reach, 2) + 1);
    const size_t padded = reach + (outputs - 1) * spec->strides[axis] + trial_below(t, spec->strides[axis]);
    const size_t pads = spec->pads[axis] + spec->pads[axis + 2];
    return padded > pads ? padded - pads : 1;
}

static inline void layer_convolve(trial *t, qnt_layer_spec *spec, size_t rows, size_t columns,
                                  size_t sums_in_eight) {
    const size_t batch = trial_one_in(t, 5) ? 2 : 1;
    const size_t height = layer_choose_axis(t, spec, 0, rows);
    const size_t width = layer_choose_axis(t, spec, 1, columns);
    trial_mention(t, "kernel height", (double)spec->kernel[0]);
    trial_mention(t, "kernel width", (double)spec->kernel[1]);
    trial_mention(t, "groups", (double)spec->groups);
    trial_mention(t, "height", (double)height);
    trial_mention(t, "width", (double)width);
    const qnt_layer *layer = layer_build(t, spec, sums_in_eight);
    if (qnt_layer_output_size(layer, height, width, &rows, &columns) != QNT_OK)
        __builtin_trap();
    const void *x = layer_codes(t, "x", spec->input_type, batch * height * width * spec->input_channels);
    void *y = trial_output(t, "y", spec->output_type, batch * rows * columns * spec->output_channels);
    if (qnt_layer_convolve(layer, x, batch, height, width, y, NULL) != QNT_OK)
        __builtin_trap();
}

#endif
