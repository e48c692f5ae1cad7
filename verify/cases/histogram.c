#include "verify/inputs.h"

void case_histogram_f32(trial *t) {
    void *x = trial_input(t, "x", QNT_FLOAT32, t->length);
    input_reals(t, x, t->length, QNT_FLOAT32);
    uint32_t *bins = trial_aligned_output(t, "bins", QNT_INT32, t->length);
    const size_t count = t->kernels->histogram_f32(x, t->length, bins);
    trial_result(t, "count", count);
    for (size_t unspecified = count; unspecified < t->length; unspecified++)
        bins[unspecified] = 0;
}
