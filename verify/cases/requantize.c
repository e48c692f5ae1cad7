#include "verify/inputs.h"

static qnt_code_limits random_limits(trial *t) {
    const int32_t lowest = trial_one_in(t, 2) ? INT8_MIN : 0;
    qnt_code_limits to = {trial_between(t, lowest, lowest + UINT8_MAX), lowest, lowest + UINT8_MAX};
    if (trial_one_in(t, 4))
        to.zero_point = 0;
    if (trial_one_in(t, 2)) {
        to.qmin = trial_between(t, to.qmin, to.qmax);
        to.qmax = trial_between(t, to.qmin, to.qmax);
    }
    trial_mention(t, "zero point", to.zero_point);
    trial_mention(t, "qmin", to.qmin);
    trial_mention(t, "qmax", to.qmax);
    return to;
}

/* An accumulator at or beside a rounding threshold of the codes, or one that tries the extremes. */
static int32_t accumulator_for(trial *t, double multiplier, int32_t bias) {
    if (trial_one_in(t, 8)) {
        const int32_t extreme = trial_one_in(t, 2) ? INT32_MIN : INT32_MAX;
        return extreme ^ (int32_t)trial_below(t, trial_one_in(t, 2) ? 3 : INT32_MAX);
    }
    const double threshold =
        trial_between(t, -600, 600) / 2.0 / (multiplier > 0x1p-40 ? multiplier : 0x1p-40);
    return qnt_saturate_i32((int64_t)threshold + trial_between(t, -2, 2) - bias);
}

static void give_bias(trial *t, qnt_requantize_params *params, size_t count) {
    int32_t *bias = trial_aligned_input(t, "bias", QNT_INT32, count);
    input_codes(t, bias, count, QNT_INT32);
    const int shift = trial_one_in(t, 2) ? 16 : 0;
    for (size_t i = 0; i < count; i++) {
        bias[i] >>= shift;
        while (!params->extreme && !qnt_is_moderate_bias(bias[i]))
            bias[i] >>= 1;
    }
    params->bias = bias;
}

static float random_float(trial *t) {
    static const float edges[] = {0x1p-22F, 0x1p-21F, 0x1.fffffep-1F, 1};
    if (trial_one_in(t, 8))
        return edges[trial_below(t, sizeof edges / sizeof edges[0])];
    const uint32_t bits =
        qnt_f32_bits(trial_one_in(t, 16) ? input_float(t, -126, 127) : input_float(t, -26, 3));
    /* A short mantissa makes exact ties. */
    return qnt_f32_from_bits(trial_one_in(t, 2) ? bits : bits & 0xFFC00000);
}

static void give_floats(trial *t, qnt_requantize_params *params, size_t count) {
    float *multipliers = trial_aligned_input(t, "multiplier", QNT_FLOAT32, count);
    for (size_t i = 0; i < count; i++) {
        do
            multipliers[i] = random_float(t);
        while (!params->extreme && !qnt_is_moderate_float(multipliers[i]));
    }
    params->multipliers = multipliers;
}

static qnt_q31 random_q31(trial *t) {
    static const int32_t edges[] = {0, 1, 1 << 30, 1 << 30, 3 << 29, INT32_MAX};
    const int32_t multiplier = trial_one_in(t, 2) ? edges[trial_below(t, sizeof edges / sizeof edges[0])]
                                                  : trial_between(t, 1 << 30, INT32_MAX);
    if (!trial_one_in(t, 3))
        return (qnt_q31){multiplier, trial_between(t, trial_one_in(t, 2) ? -4 : QNT_Q31_MIN_SHIFT, 0)};
    const int32_t shift = trial_between(t, 1, QNT_Q31_MAX_SHIFT);
    return (qnt_q31){multiplier >> trial_between(t, 0, shift), shift};
}

static void give_q31(trial *t, qnt_requantize_params *params, size_t count) {
    int32_t *q31 = trial_aligned_input(t, "q31", QNT_INT32, count);
    int32_t *shifts = trial_aligned_input(t, "shift", QNT_INT32, count);
    for (size_t i = 0; i < count; i++) {
        qnt_q31 by = random_q31(t);
        while (!params->extreme && !qnt_is_moderate_q31(by))
            by = random_q31(t);
        q31[i] = by.multiplier;
        shifts[i] = by.shift;
    }
    params->q31 = q31;
    params->shifts = shifts;
}

static double real_multiplier(const qnt_requantize_params *params, size_t c) {
    return params->q31 ? params->q31[c] / (double)(INT64_C(1) << (31 - params->shifts[c]))
                       : params->multipliers[c];
}

static void try_requantize(trial *t, qnt_requantize_kernel *kernel, bool q31, bool channels) {
    const size_t n = t->length;
    const size_t count = channels ? n : 1;
    qnt_requantize_params params = {.to = random_limits(t)};
    params.extreme = trial_one_in(t, 2);
    if (trial_one_in(t, 2))
        give_bias(t, &params, count);
    (q31 ? give_q31 : give_floats)(t, &params, count);
    void *acc = trial_input(t, "acc", QNT_INT32, n);
    for (size_t i = 0; i < n; i++) {
        const size_t c = channels ? i : 0;
        qnt_store_i32(acc, i,
                      accumulator_for(t, real_multiplier(&params, c), params.bias ? params.bias[c] : 0));
    }
    kernel(acc, trial_output(t, "q", params.to.qmin < 0 ? QNT_INT8 : QNT_UINT8, n), n, &params);
}

void case_requantize_float(trial *t) { try_requantize(t, t->kernels->requantize_float, false, false); }
void case_requantize_float_channels(trial *t) {
    try_requantize(t, t->kernels->requantize_float_channels, false, true);
}
void case_requantize_q31(trial *t) { try_requantize(t, t->kernels->requantize_q31, true, false); }
void case_requantize_q31_channels(trial *t) {
    try_requantize(t, t->kernels->requantize_q31_channels, true, true);
}

/* A tie, the first value past int32, or a value of any size. */
static float bias_for(trial *t, float scale) {
    if (trial_one_in(t, 2)) {
        const int64_t half_steps = trial_one_in(t, 4) ? (int64_t)trial_between(t, -1, 1) * (INT64_C(1) << 32)
                                                      : trial_between(t, -9999, 9999);
        return input_multiple(scale, half_steps, trial_between(t, -1, 1));
    }
    const float magnitude = input_float(t, -40, 20);
    return trial_one_in(t, 2) ? magnitude : -magnitude;
}

void case_quantize_bias(trial *t) {
    const size_t n = t->length;
    const bool per_channel = trial_one_in(t, 2);
    const bool extreme = trial_one_in(t, 8);
    const float x_scale = trial_one_in(t, 2) ? 1 : input_scale(t, extreme);
    float *scales = trial_aligned_input(t, "weight scale", QNT_FLOAT32, per_channel ? n : 1);
    for (size_t i = 0; i < (per_channel ? n : 1); i++)
        scales[i] = input_scale(t, extreme);
    float *bias = trial_aligned_input(t, "bias", QNT_FLOAT32, n);
    for (size_t i = 0; i < n; i++)
        bias[i] = bias_for(t, scales[per_channel ? i : 0]);
    input_sprinkle_specials(t, bias, n, QNT_FLOAT32);
    trial_mention(t, "input scale", x_scale);
    int32_t *codes = trial_aligned_output(t, "q", QNT_INT32, n);
    trial_result(t, "saturated", t->kernels->quantize_bias(bias, codes, n, x_scale, scales, per_channel));
}
