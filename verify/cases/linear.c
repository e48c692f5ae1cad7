#include "quant/linear/linear.h"
#include "kernels/ggml/layout.h"
#include "verify/inputs.h"

/* At times all one byte: with a constant x, that is what makes a narrow partial sum overflow. */
static uint8_t *linear_bytes(trial *t, size_t bytes, bool extreme) {
    static const uint8_t extremes[] = {0x00, 0xFF, 0x80, 0x7F, 0x88, 0x77};
    uint8_t *data = trial_input(t, "weights", QNT_UINT8, bytes);
    if (extreme)
        memset(data, extremes[trial_below(t, sizeof extremes)], bytes);
    else
        input_bytes(t, data, bytes);
    return data;
}

/* Any finite float16 if `wild`, and otherwise one near 2^-6. */
static void linear_put_scale(trial *t, uint8_t *at, bool wild) {
    const size_t magnitude = wild ? trial_below(t, 0x7C00) : 0x2000 + trial_below(t, 0x1000);
    qnt_store_u16(at, 0, (uint16_t)(magnitude | (trial_one_in(t, 2) ? 0x8000 : 0)));
}

static void linear_choose_blocks(trial *t, qnt_linear_spec *spec, bool extreme, bool wild) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(spec->weight_type);
    const size_t blocks = spec->n * spec->k / qnt_type_describe(spec->weight_type)->block;
    uint8_t *data = linear_bytes(t, blocks * layout->bytes, extreme);
    for (size_t b = 0; b < blocks; b++) {
        linear_put_scale(t, data + b * layout->bytes + layout->scale_at, wild);
        if (layout->offset_at)
            linear_put_scale(t, data + b * layout->bytes + layout->offset_at, wild);
    }
    spec->weights = data;
}

static void linear_choose_codes(trial *t, qnt_linear_spec *spec, bool extreme, bool wild) {
    const qnt_type type = spec->weight_type;
    spec->weights = linear_bytes(t, qnt_divide_up(spec->n * spec->k, type == QNT_INT8 ? 1 : 2), extreme);
    spec->scale_count = spec->n * spec->k / spec->group;
    float *scales = trial_aligned_input(t, "scales", QNT_FLOAT32, spec->scale_count);
    int32_t *zero_points = trial_aligned_input(t, "zero points", QNT_INT32, spec->scale_count);
    for (size_t i = 0; i < spec->scale_count; i++) {
        scales[i] = input_scale(t, wild);
        zero_points[i] =
            (extreme ? 15 * trial_between(t, 0, 1) : trial_between(t, 0, 15)) - (type == QNT_INT4 ? 8 : 0);
    }
    spec->scales = scales;
    spec->zero_points = type != QNT_INT8 && !trial_one_in(t, 4) ? zero_points : NULL;
}

/* Few trials are large, and each in one direction: past a batch of rows, past the widest strip of columns,
 * or, at the greatest lengths, past the depth that is unpacked at once. Returns the number of rows. */
static size_t linear_choose_shape(trial *t, qnt_linear_spec *spec) {
    size_t block = qnt_type_describe(spec->weight_type)->block;
    const bool deep = t->length > 1000, tall = !deep && trial_one_in(t, 40),
               wide = !deep && !tall && trial_one_in(t, 16);
    if (block == 0) {
        const size_t any = deep ? 2100 + t->length % 97 : 1 + t->length % (tall || wide ? 40 : 300);
        block = spec->group = trial_one_in(t, 2) ? any : 32U << trial_below(t, 3);
    }
    const size_t blocks = tall || wide ? 1
                          : deep       ? qnt_divide_up(2100, block)
                                       : 1 + trial_below(t, block > 128 ? 2 : 4);
    spec->k = blocks * block;
    spec->n = 1 + trial_below(t, wide ? 300 : deep || tall ? 3 : block > 128 ? 10 : 36);
    return tall ? 49 + trial_below(t, 7) : 1 + trial_below(t, wide || deep || block > 128 ? 7 : 14);
}

static qnt_type linear_real_type(trial *t) {
    return !trial_one_in(t, 3) ? QNT_FLOAT32 : trial_one_in(t, 2) ? QNT_FLOAT16 : QNT_BFLOAT16;
}

/* Multiples of a half, up to 127, are ties wherever a block holds 127 itself. */
static const void *linear_inputs(trial *t, qnt_type type, size_t count, bool extreme) {
    void *x = trial_input(t, "x", type, count);
    const size_t kind = trial_below(t, 3);
    for (size_t i = 0; (extreme || kind == 0) && i < count; i++) {
        const int32_t halves =
            extreme ? (kind == 0 || (kind == 1 && i & 2) ? -254 : 254) : trial_between(t, -300, 300);
        input_store(t, x, i, type, 0.5F * (float)qnt_i64_clamp(halves, -254, 254));
    }
    if (!extreme && kind != 0)
        input_reals(t, x, count, type);
    return x;
}

void case_linear(trial *t) {
    static const qnt_type types[] = {QNT_Q4_0, QNT_Q8_0, QNT_Q4_K, QNT_Q5_K,
                                     QNT_Q6_K, QNT_INT8, QNT_INT4, QNT_UINT4};
    static const qnt_type widened[] = {QNT_Q5_0, QNT_IQ4_NL, QNT_Q3_K};
    qnt_linear_spec spec = {.weight_type =
                                trial_one_in(t, 10) ? widened[trial_below(t, 3)] : types[trial_below(t, 8)]};
    const size_t m = linear_choose_shape(t, &spec);
    const bool extreme = trial_one_in(t, 4), wild = trial_one_in(t, 8);
    (spec.group ? linear_choose_codes : linear_choose_blocks)(t, &spec, extreme, wild);
    float *bias = trial_aligned_input(t, "bias", QNT_FLOAT32, spec.n);
    for (size_t c = 0; c < spec.n; c++)
        bias[c] = (float)trial_between(t, -9999, 9999) * 0x1p-8F;
    spec.bias = trial_one_in(t, 2) ? bias : NULL;
    trial_mention(t, "weight type", spec.weight_type);
    trial_mention(t, "m", (double)m);
    trial_mention(t, "n", (double)spec.n);
    trial_mention(t, "k", (double)spec.k);
    trial_mention(t, "group", (double)spec.group);

    size_t bytes = 0;
    qnt_linear *linear = NULL;
    if (qnt_measure_linear(t->kernels, &spec, &bytes) != QNT_OK ||
        qnt_build_linear(t->kernels, &spec, trial_scratch(t, "linear", bytes), bytes, NULL, &linear) !=
            QNT_OK ||
        qnt_linear_workspace_size(linear, m, &bytes) != QNT_OK)
        __builtin_trap();
    const qnt_type x_type = linear_real_type(t), y_type = linear_real_type(t);
    const size_t x_stride = spec.k + (trial_one_in(t, 3) ? trial_below(t, 9) : 0);
    const size_t y_stride = spec.n + (trial_one_in(t, 3) ? trial_below(t, 9) : 0);
    const void *x = linear_inputs(t, x_type, (m - 1) * x_stride + spec.k, extreme);
    const size_t outputs = (m - 1) * y_stride + spec.n;
    void *y = memset(trial_output(t, "y", y_type, outputs), 0x5A, outputs * qnt_element_size(y_type));
    void *workspace = trial_scratch(t, "workspace", bytes);
    if (qnt_linear_run(linear, x, x_type, m, x_stride, y, y_type, y_stride, workspace, bytes, NULL) != QNT_OK)
        __builtin_trap();
}
