#include "verify/inputs.h"

void input_bytes(trial *t, void *data, size_t bytes) {
    uint64_t bits = 0;
    for (size_t i = 0; i < bytes; i++, bits >>= 8) {
        bits = i % 8 ? bits : trial_random(t);
        qnt_store_u8(data, i, (uint8_t)bits);
    }
}

static int32_t lowest_code(qnt_type type) {
    return type == QNT_INT8 ? INT8_MIN : type == QNT_INT16 ? INT16_MIN : type == QNT_INT32 ? INT32_MIN : 0;
}

static int32_t highest_code(qnt_type type) {
    const size_t size = qnt_element_size(type);
    return size == 1 ? lowest_code(type) + UINT8_MAX : size == 2 ? lowest_code(type) + UINT16_MAX : INT32_MAX;
}

static int32_t extreme_code(trial *t, qnt_type type) {
    const int32_t inward = trial_between(t, 0, 1);
    return trial_one_in(t, 2) ? lowest_code(type) + inward : highest_code(type) - inward;
}

void input_codes(trial *t, void *data, size_t n, qnt_type type) {
    input_bytes(t, data, n * qnt_element_size(type));
    const size_t step = trial_one_in(t, 8) ? 1 : 11;
    for (size_t i = trial_below(t, step); i < n; i += step)
        qnt_store_code(data, i, type, extreme_code(t, type));
}

float input_float(trial *t, int32_t least_exponent, int32_t greatest_exponent) {
    const uint32_t exponent = (uint32_t)(127 + trial_between(t, least_exponent, greatest_exponent));
    return qnt_f32_from_bits(exponent << 23 | (uint32_t)trial_below(t, 1 << 23));
}

uint64_t input_special(trial *t, qnt_type type) {
    const unsigned width = 8 * (unsigned)qnt_element_size(type);
    const unsigned mantissa = type == QNT_FLOAT64   ? 52
                              : type == QNT_FLOAT32 ? 23
                              : type == QNT_FLOAT16 ? 10
                                                    : 7;
    const uint64_t sign = (uint64_t)1 << (width - 1), least_normal = (uint64_t)1 << mantissa;
    const uint64_t infinity = sign - least_normal;
    const uint64_t magnitudes[] = {0,
                                   1,
                                   least_normal - 1,
                                   least_normal,
                                   infinity - 1,
                                   infinity,
                                   infinity,
                                   infinity + 1,
                                   infinity + least_normal / 2,
                                   sign - 1};
    const uint64_t magnitude = magnitudes[trial_below(t, sizeof magnitudes / sizeof magnitudes[0])];
    return trial_one_in(t, 2) ? magnitude | sign : magnitude;
}

float input_scale(trial *t, bool extreme) {
    const uint32_t bits = qnt_f32_bits(extreme ? input_float(t, -126, 127) : input_float(t, -12, 5));
    switch (trial_below(t, 8)) {
    case 0: return qnt_f32_from_bits(bits & 0xFF800000); /* a power of two makes every threshold a tie */
    case 1: return qnt_f32_from_bits(bits & 0xFFFF0000);
    case 2: return qnt_f32_from_bits(bits | 0x007FFFFF);
    case 3: return !extreme ? qnt_f32_from_bits(bits) : bits & 1 ? FLT_MIN : FLT_MAX;
    default: return qnt_f32_from_bits(bits);
    }
}

float input_multiple(float scale, int64_t half_steps, int32_t ulps) {
    if (half_steps == 0)
        return 0;
    const uint32_t bits = qnt_f32_bits(scale);
    const uint64_t product =
        ((bits & 0x7FFFFF) | 0x800000) * (uint64_t)(half_steps < 0 ? -half_steps : half_steps);
    const int excess = 64 - __builtin_clzll(product) - 24;
    const int64_t mantissa = (int64_t)((product + (((uint64_t)1 << excess) >> 1)) >> excess);
    /* The mantissa's leading 1 adds one to the exponent, and the half takes one off. */
    const int64_t magnitude = ((int64_t)(bits >> 23) + excess - 2) * (1 << 23) + mantissa + ulps;
    return qnt_f32_from_bits((uint32_t)qnt_i64_clamp(magnitude, 0, QNT_F32_INFINITY) |
                             (half_steps < 0 ? QNT_F32_SIGN : 0));
}

static void store_bits(void *data, size_t i, qnt_type type, uint64_t bits) {
    for (size_t byte = 0; byte < qnt_element_size(type); byte++)
        qnt_store_u8(qnt_target_at(data, i, type), byte, (uint8_t)(bits >> 8 * byte));
}

void input_store(trial *t, void *data, size_t i, qnt_type type, float value) {
    const uint32_t bits = qnt_f32_bits(value), magnitude = bits & ~QNT_F32_SIGN;
    if (type == QNT_FLOAT16) {
        const int64_t half = qnt_i64_clamp((int64_t)(magnitude >> 13) - ((127 - 15) << 10), 0, 0x7C00);
        qnt_store_u16(data, i, (uint16_t)((bits >> 16 & 0x8000) | (uint32_t)half));
    } else if (type == QNT_BFLOAT16) {
        qnt_store_u16(data, i, (uint16_t)(bits >> 16));
    } else if (type == QNT_FLOAT64) {
        const uint64_t tie = 1 << 28, low_bits = trial_one_in(t, 4) ? tie : trial_below(t, 2 * tie);
        const uint64_t wide =
            magnitude ? ((uint64_t)magnitude << 29) + ((uint64_t)(1023 - 127) << 52) + low_bits : 0;
        store_bits(data, i, type, (uint64_t)(bits & QNT_F32_SIGN) << 32 | wide);
    } else {
        qnt_store_f32(data, i, value);
    }
}

void input_sprinkle_specials(trial *t, void *data, size_t n, qnt_type type) {
    const size_t amounts[] = {0, 0, 0, 0, 1, 1, n / 50 + 1, 2 * n};
    const size_t amount = amounts[trial_below(t, 8)];
    for (size_t done = 0; done < amount && n > 0; done++) {
        const size_t i = trial_below(t, n);
        store_bits(data, i, type, input_special(t, type));
    }
}

void input_reals(trial *t, void *data, size_t n, qnt_type type) {
    enum { MIXED, POSITIVE, NEGATIVE, HALF_ZEROS, TINY, ANY_BITS, KINDS };
    const size_t kind = trial_below(t, KINDS);
    if (kind == ANY_BITS)
        input_bytes(t, data, n * qnt_element_size(type));
    for (size_t i = 0; i < n && kind != ANY_BITS; i++) {
        const uint32_t magnitude =
            qnt_f32_bits(kind == TINY ? input_float(t, -127, -120) : input_float(t, -16, 8));
        const bool coin = trial_one_in(t, 2);
        if (kind == HALF_ZEROS)
            input_store(t, data, i, type, qnt_f32_from_bits(coin ? magnitude : magnitude << 31));
        else
            input_store(t, data, i, type,
                        qnt_f32_from_bits(kind == NEGATIVE || (kind != POSITIVE && coin)
                                              ? magnitude | QNT_F32_SIGN
                                              : magnitude));
    }
    input_sprinkle_specials(t, data, n, type);
}

void *input_of_reals(trial *t, const char *name, qnt_type type, size_t n) {
    void *data = trial_input(t, name, type, n);
    input_reals(t, data, n, type);
    return data;
}

static qnt_code_rule input_rule(trial *t, qnt_type code) {
    qnt_code_rule rule = {lowest_code(code), highest_code(code), false, false};
    const size_t limits = trial_below(t, 6);
    if (limits == 0) {
        rule.qmin++;
    } else if (limits == 1) {
        rule.qmin = trial_between(t, rule.qmin, rule.qmax);
        rule.qmax = trial_between(t, rule.qmin, rule.qmax);
    }
    rule.ties_away = trial_one_in(t, 4);
    rule.reciprocal = trial_one_in(t, 4);
    trial_mention(t, "qmin", rule.qmin);
    trial_mention(t, "qmax", rule.qmax);
    trial_mention(t, "ties_away", rule.ties_away);
    trial_mention(t, "reciprocal", rule.reciprocal);
    return rule;
}

static void input_tile_shape(trial *t, qnt_layout layout, qnt_tile *tile) {
    tile->columns = t->length;
    tile->rows = layout == QNT_BY_COLUMN ? 1 + trial_below(t, 6)
                 : trial_one_in(t, 3)    ? 1 + trial_below(t, 3)
                                         : 1;
    if (t->length > 1000 && trial_one_in(t, 3)) {
        tile->columns = 1 + trial_below(t, 80);
        tile->rows = t->length > 10000 ? 1100 : t->length / tile->columns;
    }
    trial_mention(t, "rows", (double)tile->rows);
    trial_mention(t, "columns", (double)tile->columns);
}

size_t input_tile_scales(trial *t, qnt_layout layout, qnt_tile *tile) {
    const size_t groups = layout == QNT_BY_ROW ? tile->rows : tile->columns;
    const bool extreme = trial_one_in(t, 5);
    float *scales = trial_aligned_input(t, "scales", QNT_FLOAT32, groups);
    for (size_t group = 0; group < groups; group++)
        scales[group] = input_scale(t, extreme);
    tile->scales = scales;
    return groups;
}

qnt_tile input_tile(trial *t, qnt_layout layout, qnt_type code) {
    qnt_tile tile = {.rule = input_rule(t, code)};
    input_tile_shape(t, layout, &tile);
    tile.beyond_cache = trial_one_in(t, 3);
    const size_t groups = input_tile_scales(t, layout, &tile);
    if (!trial_one_in(t, 4)) {
        int32_t *zero_points = trial_aligned_input(t, "zero_points", QNT_INT32, groups);
        for (size_t group = 0; group < groups; group++)
            zero_points[group] = trial_one_in(t, 4) ? extreme_code(t, code)
                                                    : trial_between(t, lowest_code(code), highest_code(code));
        tile.zero_points = zero_points;
    }
    if (groups == 1) {
        trial_mention(t, "scale", tile.scales[0]);
        trial_mention(t, "zero_point", qnt_tile_zero_point(&tile, 0));
    }
    return tile;
}

void *input_tile_reals(trial *t, const qnt_tile *tile, qnt_layout layout, qnt_type real) {
    const size_t n = tile->rows * tile->columns;
    void *x = trial_input(t, "x", real, n);
    const bool thresholds = !trial_one_in(t, 3);
    /* From two codes below the lowest to two above the highest. */
    const int64_t codes = (int64_t)tile->rule.qmax - tile->rule.qmin + 5;
    const int64_t start = (int64_t)(trial_random(t) >> 1) % codes;
    for (size_t row = 0, i = 0; row < tile->rows; row++) {
        for (size_t column = 0; column < tile->columns; column++, i++) {
            const size_t group = layout == QNT_BY_ROW ? row : column;
            const int64_t turn = thresholds ? start + (int64_t)i / 5 : (int64_t)(trial_random(t) >> 1);
            const int64_t steps =
                (int64_t)tile->rule.qmin - 2 + turn % codes - qnt_tile_zero_point(tile, group);
            const int32_t ulps = thresholds ? (int32_t)(i % 5) - 2 : trial_between(t, -(1 << 22), 1 << 22);
            input_store(t, x, i, real, input_multiple(tile->scales[group], 2 * steps + 1, ulps));
        }
    }
    input_sprinkle_specials(t, x, n, real);
    return x;
}
