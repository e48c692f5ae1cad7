#include "verify/inputs.h"

static void try_dequantize(trial *t, qnt_tile_fn *kernel, qnt_layout layout, qnt_type code, qnt_type real) {
    const qnt_tile tile = input_tile(t, layout, code);
    const size_t n = tile.rows * tile.columns;
    void *q = trial_input(t, "q", code, n);
    input_codes(t, q, n, code);
    /* Streaming stores need whole elements to be aligned. */
    void *x = tile.beyond_cache ? trial_aligned_output(t, "x", real, n) : trial_output(t, "x", real, n);
    kernel(q, x, &tile);
}

#define DEFINE_DEQUANTIZE_CASES(pair, code, real)                                            \
    void case_dequantize_##pair(trial *t) {                                                  \
        try_dequantize(t, t->kernels->dequantize_##pair, QNT_BY_ROW, code, real);            \
    }                                                                                        \
    void case_dequantize_columns_##pair(trial *t) {                                          \
        try_dequantize(t, t->kernels->dequantize_columns_##pair, QNT_BY_COLUMN, code, real); \
    }
QNT_DEQUANTIZE_PAIRS(DEFINE_DEQUANTIZE_CASES)
