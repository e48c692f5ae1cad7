#include "verify/inputs.h"

static qnt_params_rule random_rule(trial *t, bool minifloat) {
    static const qnt_params_rule rules[] = {{.qmin = -448, .qmax = 448},
                                            {.qmin = -57344, .qmax = 57344},
                                            {.qmin = -6, .qmax = 6},
                                            {.qmin = -128, .qmax = 127},
                                            {.qmax = 255, .middle = 128},
                                            {.qmin = -8, .qmax = 7},
                                            {.qmax = 3, .middle = 2},
                                            {.qmin = 5, .qmax = 200, .middle = 128},
                                            {.qmax = 65535, .middle = 32768},
                                            {.qmin = INT32_MIN, .qmax = INT32_MAX},
                                            {.qmin = -16777217, .qmax = 16777219}};
    const size_t minifloat_rules = 3;
    qnt_params_rule rule =
        rules[trial_below(t, minifloat ? minifloat_rules : sizeof rules / sizeof rules[0])];
    rule.keep_range = trial_one_in(t, 3);
    rule.ties_away = trial_one_in(t, 3);
    trial_mention(t, "qmin", rule.qmin);
    trial_mention(t, "qmax", rule.qmax);
    trial_mention(t, "keep_range", rule.keep_range);
    trial_mention(t, "ties_away", rule.ties_away);
    return rule;
}

static float random_end(trial *t) {
    float end;
    switch (trial_below(t, 6)) {
    case 0: end = qnt_f32_from_bits((uint32_t)input_special(t, QNT_FLOAT32)); break;
    case 1: end = input_float(t, 125, 127); break; /* the width may overflow */
    case 2: end = input_float(t, -126, -110); break;
    default: end = input_float(t, -4, 4);
    }
    end = qnt_f32_is_finite(end) ? end : 0;
    return trial_one_in(t, 2) ? end : -end;
}

static void try_params(trial *t, qnt_params_fn *kernel, bool minifloat) {
    const size_t n = t->length;
    const qnt_params_rule rule = random_rule(t, minifloat);
    float *mins = trial_aligned_input(t, "mins", QNT_FLOAT32, n);
    float *maxs = trial_aligned_input(t, "maxs", QNT_FLOAT32, n);
    for (size_t i = 0; i < n; i++) {
        const float a = random_end(t);
        /* A range about 0 puts the zero point on a tie. */
        const float b = trial_one_in(t, 8) ? a : trial_one_in(t, 4) ? -a : random_end(t);
        mins[i] = a < b ? a : b;
        maxs[i] = a < b ? b : a;
    }
    if (n > 0 && trial_one_in(t, 3)) {
        const size_t empty = trial_below(t, n);
        mins[empty] = INFINITY;
        maxs[empty] = -INFINITY;
    }
    float *scales = trial_aligned_output(t, "scales", QNT_FLOAT32, n);
    int32_t *zero_points = trial_one_in(t, 5) ? NULL : trial_aligned_output(t, "zero_points", QNT_INT32, n);
    trial_result(t, "none_empty", kernel(mins, maxs, n, &rule, scales, zero_points));
}

void case_params_symmetric(trial *t) { try_params(t, t->kernels->params_symmetric, false); }
void case_params_asymmetric(trial *t) { try_params(t, t->kernels->params_asymmetric, false); }
void case_params_microscaled(trial *t) { try_params(t, t->kernels->params_microscaled, true); }
