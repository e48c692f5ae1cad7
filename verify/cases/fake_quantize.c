#include "verify/inputs.h"

static void try_fake_quantize(trial *t, qnt_tile_fn *kernel, qnt_layout layout) {
    static const qnt_type codes[] = {QNT_INT8, QNT_UINT8, QNT_INT8, QNT_UINT8, QNT_INT16, QNT_UINT16};
    const qnt_tile tile = input_tile(t, layout, codes[trial_below(t, sizeof codes / sizeof codes[0])]);
    const size_t n = tile.rows * tile.columns;
    const void *x = input_tile_reals(t, &tile, layout, QNT_FLOAT32);
    void *y = trial_output(t, "y", QNT_FLOAT32, n);
    const bool in_place = trial_one_in(t, 4);
    trial_mention(t, "in_place", in_place);
    kernel(in_place ? memcpy(y, x, n * sizeof(float)) : x, y, &tile);
}

void case_fake_quantize_f32(trial *t) { try_fake_quantize(t, t->kernels->fake_quantize_f32, QNT_BY_ROW); }

void case_fake_quantize_columns_f32(trial *t) {
    try_fake_quantize(t, t->kernels->fake_quantize_columns_f32, QNT_BY_COLUMN);
}
