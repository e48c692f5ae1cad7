#include "verify/inputs.h"

/* What quant/range derives from a range, without its special cases: a case cannot call the library. */
typedef struct grid {
    qnt_type type;
    int32_t lowest, highest;
    float min;
    double step;
} grid;

static qnt_type any_type(trial *t) {
    static const qnt_type types[] = {QNT_INT8, QNT_UINT8, QNT_INT16, QNT_UINT16, QNT_INT32};
    return types[trial_below(t, sizeof types / sizeof types[0])];
}

static qnt_type byte_type(trial *t) { return trial_one_in(t, 2) ? QNT_INT8 : QNT_UINT8; }

/* About 2^exponent wide. A step that is a power of two makes exact ties. */
static grid random_grid(trial *t, qnt_type type, int32_t exponent, bool near_zero) {
    const int64_t codes = type == QNT_INT32 ? INT64_C(1) << 32 : qnt_element_size(type) == 2 ? 65536 : 256;
    const int64_t lowest = type == QNT_UINT8 || type == QNT_UINT16 ? 0 : -codes / 2;
    const float width = input_float(t, exponent, exponent);
    const double step = trial_one_in(t, 2)
                            ? width / (double)(codes - 1)
                            : qnt_f32_from_bits(qnt_f32_bits(width) & QNT_F32_INFINITY) / (double)codes;
    double widths_to_min = trial_between(t, -1100, 100) / 1024.0;
    if (!near_zero && trial_one_in(t, 4))
        widths_to_min *= 1 << trial_between(t, 0, 24);
    return (grid){type, (int32_t)lowest, (int32_t)(lowest + codes - 1),
                  qnt_f32_from_f64(widths_to_min * width), step};
}

static grid any_grid(trial *t) {
    const qnt_type type = any_type(t);
    const int32_t exponent = trial_one_in(t, 8)   ? 127
                             : trial_one_in(t, 4) ? trial_between(t, -126, 127)
                                                  : trial_between(t, -8, 8);
    const grid g = random_grid(t, type, exponent, false);
    trial_mention(t, "min", g.min);
    trial_mention(t, "step", g.step);
    return g;
}

static qnt_range_encoder encoder_of(grid g) {
    const double per_unit = 1 / g.step;
    return (qnt_range_encoder){g.type, g.lowest, g.highest, per_unit, qnt_f64_round(g.min * per_unit, true)};
}

static qnt_range_decoder decoder_of(grid g) { return (qnt_range_decoder){g.type, g.lowest, g.min, g.step}; }

/* Rounding thresholds and their neighbours: around zero, around the ends of the range, and across it. */
static const float *reals_for(trial *t, const qnt_range_encoder *to) {
    float *x = trial_aligned_input(t, "x", QNT_FLOAT32, t->length);
    if (trial_one_in(t, 8)) {
        input_reals(t, x, t->length, QNT_FLOAT32);
        return x;
    }
    /* A kernel may redo a whole group for one threshold, so some trials have few. */
    const uint64_t one_in = trial_one_in(t, 2) ? 1 : 32;
    for (size_t i = 0; i < t->length; i++) {
        const int32_t half_steps = trial_one_in(t, one_in) ? trial_between(t, -3, 3) : 0;
        const int32_t code = !trial_one_in(t, 4)  ? trial_between(t, to->lowest, to->highest)
                             : trial_one_in(t, 2) ? to->lowest
                                                  : to->highest;
        const double whole = trial_one_in(t, 8) ? 0 : to->origin + ((double)code - to->lowest);
        const float threshold = qnt_f32_from_f64((whole + half_steps / 2.0) / to->codes_per_unit);
        x[i] = qnt_f32_from_bits(qnt_f32_bits(threshold) + (uint32_t)trial_between(t, -2, 2));
    }
    input_sprinkle_specials(t, x, t->length, QNT_FLOAT32);
    return x;
}

static const void *random_codes(trial *t, qnt_type type) {
    void *codes = trial_input(t, "q", type, t->length);
    input_codes(t, codes, t->length, type);
    return codes;
}

void case_range_quantize_f32(trial *t) {
    const qnt_range_encoder to = encoder_of(any_grid(t));
    const float *x = reals_for(t, &to);
    t->kernels->range_quantize_f32(x, trial_output(t, "q", to.type, t->length), t->length, &to);
}

void case_range_quantize_f32_i64(trial *t) {
    const qnt_range_encoder to = encoder_of(any_grid(t));
    const float *x = reals_for(t, &to);
    /* float64 stands in for int64, which is no qnt_type. */
    t->kernels->range_quantize_f32_i64(x, trial_aligned_output(t, "bits of q", QNT_FLOAT64, t->length),
                                       t->length, &to);
}

void case_range_dequantize_f32(trial *t) {
    qnt_range_decoder from = decoder_of(any_grid(t));
    if (trial_one_in(t, 16))
        from.step = -0.0;
    const void *codes = random_codes(t, from.type);
    t->kernels->range_dequantize_f32(codes, trial_aligned_output(t, "x", QNT_FLOAT32, t->length), t->length,
                                     &from);
}

void case_range_requantize_bytes(trial *t) {
    const qnt_type from_type = byte_type(t);
    const qnt_type to_type = byte_type(t);
    const int32_t exponent = trial_between(t, -8, 8);
    const qnt_range_decoder from = decoder_of(random_grid(t, from_type, exponent, true));
    const qnt_range_encoder to =
        encoder_of(random_grid(t, to_type, exponent + trial_between(t, -1, 1), true));
    const void *codes = random_codes(t, from_type);
    t->kernels->range_requantize_bytes(codes, trial_output(t, "result", to_type, t->length), t->length, &from,
                                       &to);
}

/* Either sign, and any size below 2^bits. */
static int64_t random_i64(trial *t, int32_t bits) {
    const int64_t random = (int64_t)trial_random(t);
    return random >> (63 - trial_between(t, 0, bits));
}

static qnt_range_fixed random_fixed(trial *t) {
    qnt_range_fixed how = {.from = decoder_of(random_grid(t, QNT_INT32, 8, true))};
    how.to = encoder_of(random_grid(t, QNT_UINT8, 8, true));
    const int64_t gain = random_i64(t, 62);
    how.gain = trial_one_in(t, 2) ? trial_between(t, 1 << 23, 1 << 28) : gain < 0 ? ~gain : gain;
    qnt_range_find_safe_codes(&how);
    /* The offset and the origin nearly cancel, or else every code would saturate. */
    how.origin = trial_one_in(t, 2) ? trial_between(t, -300, 50) : random_i64(t, 44);
    const int64_t center = trial_one_in(t, 2) ? trial_between(t, 0, 255 << 16) : random_i64(t, 33);
    how.offset = trial_one_in(t, 16) ? random_i64(t, 61) : how.origin * 65536 + center;
    trial_mention(t, "gain", (double)how.gain);
    trial_mention(t, "offset", (double)how.offset);
    trial_mention(t, "origin", (double)how.origin);
    return how;
}

/* A safe code whose 16.16 value is near a threshold, or near the change of sign. */
static int32_t code_for(trial *t, const qnt_range_fixed *how) {
    const int64_t threshold = how->origin * 65536 + trial_between(t, -4, 516) * 32768;
    const int64_t product =
        qnt_i64_clamp((trial_one_in(t, 8) ? 0 : threshold) - how->offset, INT32_MIN, INT32_MAX);
    const int64_t code = qnt_i64_clamp(product * (INT64_C(1) << 32) / (how->gain | 1), INT32_MIN, INT32_MAX);
    return (int32_t)qnt_i64_clamp(code + trial_between(t, -1, 1), how->safe_min, how->safe_max);
}

void case_range_requantize_fixed(trial *t) {
    const qnt_range_fixed how = random_fixed(t);
    void *codes = trial_input(t, "q", QNT_INT32, t->length);
    input_codes(t, codes, t->length, QNT_INT32);
    const uint64_t keep_one_in = trial_one_in(t, 2) ? 4 : 400;
    for (size_t i = 0; i < t->length; i++) {
        if (!trial_one_in(t, keep_one_in))
            qnt_store_i32(codes, i, code_for(t, &how));
        else if (trial_one_in(t, 4))
            qnt_store_i32(
                codes, i,
                qnt_saturate_i32(trial_one_in(t, 2) ? how.safe_min - INT64_C(1) : how.safe_max + INT64_C(1)));
    }
    t->kernels->range_requantize_fixed(codes, trial_output(t, "result", QNT_UINT8, t->length), t->length,
                                       &how);
}

void case_range_minmax_i32(trial *t) {
    int32_t *codes = trial_aligned_input(t, "q", QNT_INT32, t->length);
    const int32_t least = trial_one_in(t, 2) ? INT32_MIN : 1;
    const int32_t greatest = least < 0 && trial_one_in(t, 2) ? -1 : INT32_MAX;
    for (size_t i = 0; i < t->length; i++)
        codes[i] = trial_between(t, least, greatest);
    int32_t *extremes = trial_aligned_output(t, "min and max", QNT_INT32, 2);
    t->kernels->range_minmax_i32(codes, t->length, &extremes[0], &extremes[1]);
}
