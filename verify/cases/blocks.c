#include "verify/inputs.h"

static size_t random_block_length(trial *t) {
    const size_t length = trial_one_in(t, 3) ? 1 + trial_below(t, 100) : (size_t)4 << trial_below(t, 6);
    trial_mention(t, "block", (double)length);
    return length;
}

/* Enough for several batches at the widest tier, even when the trial is short. */
static size_t block_count(const trial *t, size_t length) { return t->length % 41 + t->length / length; }

void case_minmax_blocks_f32(trial *t) {
    const size_t length = random_block_length(t), blocks = block_count(t, length);
    void *x = input_of_reals(t, "x", QNT_FLOAT32, blocks * length);
    if (blocks > 0 && trial_one_in(t, 3)) {
        const size_t start = trial_below(t, blocks) * length;
        const float fill = qnt_f32_from_bits((uint32_t)input_special(t, QNT_FLOAT32));
        for (size_t i = 0; i < length; i++)
            qnt_store_f32(x, start + i, fill);
    }
    float *mins = trial_aligned_output(t, "mins", QNT_FLOAT32, blocks);
    t->kernels->minmax_blocks_f32(x, blocks, length, mins,
                                  trial_aligned_output(t, "maxs", QNT_FLOAT32, blocks));
}

static qnt_tile tile_of_blocks(trial *t, qnt_type code) {
    const int32_t lowest = code == QNT_INT8 ? INT8_MIN : 0, highest = lowest + UINT8_MAX;
    qnt_tile tile = {.columns = random_block_length(t), .rule = {.qmin = lowest, .qmax = highest}};
    tile.rows = qnt_divide_up(t->length, tile.columns);
    if (trial_one_in(t, 2)) {
        tile.rule.qmin = trial_between(t, lowest, highest - 1);
        tile.rule.qmax = trial_between(t, tile.rule.qmin + 1, highest);
    }
    tile.rule.ties_away = trial_one_in(t, 4);
    tile.rule.reciprocal = trial_one_in(t, 4);
    tile.beyond_cache = trial_one_in(t, 3);
    const bool extreme = trial_one_in(t, 5);
    float *scales = trial_aligned_input(t, "scales", QNT_FLOAT32, tile.rows);
    int32_t *zero_points = trial_aligned_input(t, "zero_points", QNT_INT32, tile.rows);
    for (size_t row = 0; row < tile.rows; row++) {
        scales[row] = input_scale(t, extreme);
        zero_points[row] = trial_between(t, lowest, highest);
    }
    tile.scales = scales;
    tile.zero_points = trial_one_in(t, 3) ? NULL : zero_points;
    return tile;
}

static void try_quantize_blocks(trial *t, qnt_tile_fn *kernel, qnt_type code) {
    const qnt_tile tile = tile_of_blocks(t, code);
    const void *x = input_tile_reals(t, &tile, QNT_BY_ROW, QNT_FLOAT32);
    kernel(x, trial_output(t, "q", code, tile.rows * tile.columns), &tile);
}

static void try_dequantize_blocks(trial *t, qnt_tile_fn *kernel, qnt_type code) {
    const qnt_tile tile = tile_of_blocks(t, code);
    const size_t n = tile.rows * tile.columns;
    void *q = trial_input(t, "q", code, n);
    input_codes(t, q, n, code);
    kernel(q, trial_output(t, "x", QNT_FLOAT32, n), &tile);
}

#define DEFINE_BLOCKS_CASES(suffix, code)                                             \
    void case_quantize_blocks_f32_##suffix(trial *t) {                                \
        try_quantize_blocks(t, t->kernels->quantize_blocks_f32_##suffix, code);       \
    }                                                                                 \
    void case_dequantize_blocks_##suffix##_f32(trial *t) {                            \
        try_dequantize_blocks(t, t->kernels->dequantize_blocks_##suffix##_f32, code); \
    }
QNT_BLOCKS_CODE_TYPES(DEFINE_BLOCKS_CASES)
