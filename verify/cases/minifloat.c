#include "verify/inputs.h"

/* Half of the time by row, short rows that may be a power of two long, as blocks are. */
static qnt_tile minifloat_tile(trial *t, qnt_layout layout) {
    qnt_tile tile = {.rows = 1 + trial_below(t, 3), .columns = t->length};
    if (layout == QNT_BY_ROW && trial_one_in(t, 2)) {
        tile.columns = (size_t)2 << trial_below(t, 7);
        tile.columns += trial_one_in(t, 4) ? trial_below(t, 20) : 0;
        tile.rows = qnt_divide_up(t->length, tile.columns);
    }
    trial_mention(t, "rows", (double)tile.rows);
    trial_mention(t, "columns", (double)tile.columns);
    input_tile_scales(t, layout, &tile);
    return tile;
}

/* Within two floats of halfway between two codes, or of a code, or of the point past the largest. */
static float near_threshold(trial *t, float scale, qnt_minifloat format) {
    const int32_t code = trial_between(t, 0, format.largest_code);
    const int32_t field = code >> format.mantissa_bits, binade = field > 0 ? field - 1 : 0;
    const int64_t half_steps = 2 * (code - (binade << format.mantissa_bits)) + !trial_one_in(t, 4);
    const float step =
        qnt_f32_power_of_two(qnt_minifloat_least_exponent(format) + binade - format.mantissa_bits);
    const float value = input_multiple(scale, half_steps, trial_between(t, -2, 2)) * step;
    return trial_one_in(t, 2) ? value : -value;
}

static void try_quantize_minifloat(trial *t, qnt_tile_fn *kernel, qnt_layout layout, qnt_minifloat format) {
    const qnt_tile tile = minifloat_tile(t, layout);
    const size_t n = tile.rows * tile.columns;
    void *x = trial_input(t, "x", QNT_FLOAT32, n);
    if (trial_one_in(t, 3)) {
        input_reals(t, x, n, QNT_FLOAT32);
    } else {
        for (size_t i = 0; i < n; i++)
            qnt_store_f32(
                x, i,
                near_threshold(t, tile.scales[layout == QNT_BY_ROW ? i / tile.columns : i % tile.columns],
                               format));
        input_sprinkle_specials(t, x, n, QNT_FLOAT32);
    }
    kernel(x, trial_output(t, "q", QNT_UINT8, n), &tile);
}

static void try_dequantize_minifloat(trial *t, qnt_tile_fn *kernel, qnt_layout layout) {
    const qnt_tile tile = minifloat_tile(t, layout);
    const size_t n = tile.rows * tile.columns;
    void *q = trial_input(t, "q", QNT_UINT8, n);
    input_bytes(t, q, n);
    kernel(q, trial_output(t, "x", QNT_FLOAT32, n), &tile);
}

#define DEFINE_MINIFLOAT_CASES(type, format)                                                       \
    void case_quantize_f32_##type(trial *t) {                                                      \
        try_quantize_minifloat(t, t->kernels->quantize_f32_##type, QNT_BY_ROW, format);            \
    }                                                                                              \
    void case_quantize_columns_f32_##type(trial *t) {                                              \
        try_quantize_minifloat(t, t->kernels->quantize_columns_f32_##type, QNT_BY_COLUMN, format); \
    }                                                                                              \
    void case_dequantize_##type##_f32(trial *t) {                                                  \
        try_dequantize_minifloat(t, t->kernels->dequantize_##type##_f32, QNT_BY_ROW);              \
    }                                                                                              \
    void case_dequantize_columns_##type##_f32(trial *t) {                                          \
        try_dequantize_minifloat(t, t->kernels->dequantize_columns_##type##_f32, QNT_BY_COLUMN);   \
    }
QNT_MINIFLOAT_TYPES(DEFINE_MINIFLOAT_CASES)
