#include "verify/inputs.h"

/* Makes some float32 values lie halfway between two neighbours of the 16-bit type. */
static void plant_ties(trial *t, void *x, size_t n, qnt_type to) {
    for (size_t i = trial_below(t, 3); i < n; i += 3) {
        const uint32_t half_step = to == QNT_BFLOAT16 ? 1U << 15 : 1U << trial_between(t, 12, 22);
        const uint32_t bits = (uint32_t)qnt_load_i32(x, i);
        qnt_store_i32(x, i, (int32_t)((bits & ~(2 * half_step - 1)) | half_step));
    }
}

static void try_convert(trial *t, qnt_convert_fn *kernel, qnt_type from, qnt_type to) {
    void *x = input_of_reals(t, "x", from, t->length);
    if (qnt_element_size(to) == 2)
        plant_ties(t, x, t->length, to);
    kernel(x, trial_output(t, "y", to, t->length), t->length);
}

#define DEFINE_CONVERT_CASE(pair, from, to) \
    void case_convert_##pair(trial *t) { try_convert(t, t->kernels->convert_##pair, from, to); }
QNT_CONVERT_PAIRS(DEFINE_CONVERT_CASE)
