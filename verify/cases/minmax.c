#include "verify/inputs.h"

static void try_minmax(trial *t, qnt_minmax_fn *kernel, qnt_layout layout, qnt_type real) {
    const size_t most_rows = t->length > 1000 ? 3 : layout == QNT_BY_COLUMN ? 20 : t->length < 70 ? 40 : 3;
    qnt_minmax_tile tile = {.rows = 1 + trial_below(t, most_rows), .columns = t->length, .stride = t->length};
    tile.stride += trial_one_in(t, 3) ? trial_below(t, 9) : 0;
    trial_mention(t, "rows", (double)tile.rows);
    trial_mention(t, "columns", (double)tile.columns);
    trial_mention(t, "stride", (double)tile.stride);

    const size_t n = (tile.rows - 1) * tile.stride + tile.columns;
    void *x = input_of_reals(t, "x", real, n);

    const size_t groups = layout == QNT_BY_ROW ? tile.rows : tile.columns;
    tile.mins = trial_aligned_output(t, "mins", QNT_FLOAT32, groups);
    tile.maxs = trial_aligned_output(t, "maxs", QNT_FLOAT32, groups);
    const bool continued = trial_one_in(t, 4);
    for (size_t group = 0; group < groups; group++) {
        const float earlier = input_float(t, -8, 8);
        tile.mins[group] = continued ? earlier : INFINITY;
        tile.maxs[group] = continued ? earlier : -INFINITY;
    }
    kernel(x, &tile);
}

static void try_count_nonfinite(trial *t, qnt_count_fn *kernel, qnt_type real) {
    void *x = input_of_reals(t, "x", real, t->length);
    trial_result(t, "count", kernel(x, t->length));
}

#define DEFINE_MINMAX_CASES(suffix, real)                                                                 \
    void case_minmax_##suffix(trial *t) { try_minmax(t, t->kernels->minmax_##suffix, QNT_BY_ROW, real); } \
    void case_minmax_columns_##suffix(trial *t) {                                                         \
        try_minmax(t, t->kernels->minmax_columns_##suffix, QNT_BY_COLUMN, real);                          \
    }                                                                                                     \
    void case_count_nonfinite_##suffix(trial *t) {                                                        \
        try_count_nonfinite(t, t->kernels->count_nonfinite_##suffix, real);                               \
    }
QNT_MINMAX_TYPES(DEFINE_MINMAX_CASES)
