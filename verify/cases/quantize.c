#include "verify/inputs.h"

static void try_quantize(trial *t, qnt_tile_fn *kernel, qnt_layout layout, qnt_type real, qnt_type code) {
    const qnt_tile tile = input_tile(t, layout, code);
    const void *x = input_tile_reals(t, &tile, layout, real);
    kernel(x, trial_output(t, "q", code, tile.rows * tile.columns), &tile);
}

#define DEFINE_QUANTIZE_CASES(pair, real, code)                                          \
    void case_quantize_##pair(trial *t) {                                                \
        try_quantize(t, t->kernels->quantize_##pair, QNT_BY_ROW, real, code);            \
    }                                                                                    \
    void case_quantize_columns_##pair(trial *t) {                                        \
        try_quantize(t, t->kernels->quantize_columns_##pair, QNT_BY_COLUMN, real, code); \
    }
QNT_QUANTIZE_8_BIT_PAIRS(DEFINE_QUANTIZE_CASES)
QNT_QUANTIZE_WIDE_PAIRS(DEFINE_QUANTIZE_CASES)
