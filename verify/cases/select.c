#include "verify/inputs.h"

void case_select_bounds_f32(trial *t) {
    void *x = input_of_reals(t, "x", QNT_FLOAT32, t->length);
    const size_t block = trial_one_in(t, 3) ? 1 + trial_below(t, 200) : (size_t)16 << trial_below(t, 6);
    trial_mention(t, "block", (double)block);
    float *mins = trial_aligned_output(t, "mins", QNT_FLOAT32, qnt_divide_up(t->length, block));
    float *maxs = trial_aligned_output(t, "maxs", QNT_FLOAT32, qnt_divide_up(t->length, block));
    trial_result(t, "finite", t->kernels->select_bounds_f32(x, t->length, block, mins, maxs));
}

/* Mostly one of the values, so that some tie with it. */
static float pick_bound(trial *t, const void *x, float otherwise) {
    if (t->length == 0 || trial_one_in(t, 5))
        return otherwise;
    const float value = qnt_load_f32(x, trial_below(t, t->length));
    return qnt_f32_is_nan(value) ? otherwise : value;
}

void case_select_filter_f32(trial *t) {
    void *x = input_of_reals(t, "x", QNT_FLOAT32, t->length);
    const float one = pick_bound(t, x, -INFINITY);
    const float other = pick_bound(t, x, INFINITY);
    qnt_band *band = trial_aligned_output(t, "band", QNT_FLOAT64, sizeof *band / sizeof(double));
    *band = (qnt_band){one < other ? one : other, one < other ? other : one, 1, 2, 3, 4};
    trial_mention(t, "low", band->low);
    trial_mention(t, "high", band->high);
    float *kept = trial_aligned_output(t, "kept", QNT_FLOAT32, t->length);
    const size_t count = t->kernels->select_filter_f32(x, t->length, band, kept);
    trial_result(t, "count", count);
    for (size_t unspecified = count; unspecified < t->length; unspecified++)
        kept[unspecified] = 0;
}
