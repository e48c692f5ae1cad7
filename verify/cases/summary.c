#include "verify/inputs.h"

static void try_summarize(trial *t, qnt_summarize_fn *kernel, qnt_type real) {
    void *x = input_of_reals(t, "x", real, t->length);
    qnt_summary *summary = trial_aligned_output(t, "summary", QNT_FLOAT64, sizeof *summary / sizeof(double));
    *summary = (qnt_summary){.min = INFINITY, .max = -INFINITY};
    const size_t first_call = trial_one_in(t, 3) ? trial_below(t, t->length + 1) : 0;
    trial_mention(t, "length of the first call", (double)first_call);
    kernel(x, first_call, summary);
    kernel(qnt_source_at(x, first_call, real), t->length - first_call, summary);
}

void case_summarize_f32(trial *t) { try_summarize(t, t->kernels->summarize_f32, QNT_FLOAT32); }
void case_summarize_f64(trial *t) { try_summarize(t, t->kernels->summarize_f64, QNT_FLOAT64); }

void case_summarize_columns(trial *t) {
    static const qnt_type reals[] = {QNT_FLOAT32, QNT_FLOAT16, QNT_BFLOAT16};
    qnt_column_summaries s = {.real = reals[trial_below(t, 3)], .columns = t->length % 150};
    s.rows = 1 + trial_below(t, 10);
    s.stride = s.columns + trial_below(t, 3);
    trial_mention(t, "rows", (double)s.rows);
    trial_mention(t, "stride", (double)s.stride);
    const void *x = input_of_reals(t, "x", s.real, (s.rows - 1) * s.stride + s.columns);
    s.sums = trial_aligned_output(t, "sums", QNT_FLOAT64, s.columns);
    s.mins = trial_aligned_output(t, "mins", QNT_FLOAT32, s.columns);
    s.maxs = trial_aligned_output(t, "maxs", QNT_FLOAT32, s.columns);
    s.finite = trial_aligned_output(t, "finite", QNT_INT32, s.columns);
    const bool continued = trial_one_in(t, 4);
    for (size_t column = 0; column < s.columns; column++) {
        const float earlier = input_float(t, -8, 8);
        s.sums[column] = continued ? earlier : 0;
        s.mins[column] = continued ? earlier : INFINITY;
        s.maxs[column] = continued ? earlier : -INFINITY;
        s.finite[column] = continued;
    }
    t->kernels->summarize_columns(x, &s);
}

void case_sum_errors_f32(trial *t) {
    void *x = trial_input(t, "x", QNT_FLOAT32, t->length);
    void *restored = trial_input(t, "restored", QNT_FLOAT32, t->length);
    input_reals(t, x, t->length, QNT_FLOAT32);
    input_reals(t, restored, t->length, QNT_FLOAT32);
    qnt_error_sums *sums = trial_aligned_output(t, "sums", QNT_FLOAT64, sizeof *sums / sizeof(double));
    *sums = (qnt_error_sums){0};
    t->kernels->sum_errors_f32(x, restored, t->length, sums);
}
