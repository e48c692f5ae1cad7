/* quantkern/requantize.h */
#include <float.h>

#include "tests/unit/field_cases.h"

enum { FIELD_LENGTH = 64 };

static double number_in(const json_t *object, const char *key) {
    return json_number_value(json_object_get(object, key));
}

static double item_in(const json_t *object, const char *key, size_t i) {
    return json_number_value(json_array_get(json_object_get(object, key), i));
}

TEST(field_case_rounds_once) {
    json_t *c = field_case("requantize-rounds-once");
    const size_t n = json_array_size(json_object_get(c, "acc"));
    int32_t acc[FIELD_LENGTH];
    assert_in_range(n, 1, FIELD_LENGTH);
    for (size_t i = 0; i < n; i++)
        acc[i] = (int32_t)item_in(c, "acc", i);
    FOR_EACH_TIER {
        int8_t q[FIELD_LENGTH] = {0};
        assert_ok(qnt_requantize_i32_i8(acc, q, n, (float)number_in(c, "multiplier"),
                                        (int32_t)number_in(c, "zero_point")));
        for (size_t i = 0; i < n; i++)
            assert_int_equal(q[i], (int32_t)item_in(json_object_get(c, "expected"), "q", i));
    }
    json_decref(c);
}

TEST(field_case_bias_saturates_and_never_wraps) {
    json_t *c = field_case("bias-beyond-int32");
    const json_t *expected = json_object_get(c, "expected");
    const float weight_scale = (float)number_in(c, "w_scale"), multiplier = 0x1p-25F;
    const int32_t acc[] = {INT32_MAX, INT32_MIN, 1, 0};
    const int8_t sums[] = {64, -64, 64, 0};
    float bias[COUNT(acc)];
    for (size_t i = 0; i < COUNT(bias); i++)
        bias[i] = (float)item_in(c, "bias", i);
    FOR_EACH_TIER {
        int32_t q[COUNT(acc)] = {0};
        size_t saturated = 0;
        assert_ok(qnt_quantize_bias(bias, q, COUNT(q), (float)number_in(c, "x_scale"), &weight_scale, 1,
                                    &saturated));
        assert_int_equal(saturated, (size_t)number_in(expected, "saturated"));
        for (size_t i = 0; i < COUNT(q); i++)
            assert_int_equal(q[i], (int32_t)item_in(expected, "q", i));
        int8_t codes[COUNT(acc)] = {0};
        const qnt_requantization how = {.count = 1, .multipliers = &multiplier, .bias = q};
        assert_ok(qnt_requantize(&(qnt_tensor){acc, QNT_INT32, 1, {COUNT(acc)}}, &how, codes, NULL));
        assert_memory_equal(codes, sums, sizeof sums);
    }
    json_decref(c);
}

TEST(bias_rounds_to_even_and_counts_nan) {
    const float bias[] = {0.5F, 3, -10, NAN, -0x1p31F}, scales[] = {2, 4, 8, 1, 2};
    const int32_t expected[] = {0, 2, -2, 0, INT32_MIN};
    FOR_EACH_TIER {
        int32_t q[] = {7, 7, 7, 7, 7};
        size_t saturated = 0;
        assert_ok(qnt_quantize_bias(bias, q, COUNT(q), 0.5F, scales, COUNT(q), &saturated));
        assert_memory_equal(q, expected, sizeof q);
        assert_int_equal(saturated, 1);
    }
}

static void assert_q31(double real, int32_t q31, int32_t shift) {
    int32_t found_q31 = -1, found_shift = -1;
    assert_ok(qnt_q31_from_real(real, &found_q31, &found_shift));
    assert_int_equal(found_q31, q31);
    assert_int_equal(found_shift, shift);
}

TEST(q31_is_the_rounded_mantissa) {
    assert_q31(0, 0, 0);
    assert_q31(1, 1 << 30, 1);
    assert_q31(1 - 0x1p-33, 1 << 30, 1);
    assert_q31(0.5 + 0x1p-32, (1 << 30) + 1, 0);
    assert_q31(0x1p-32, 1 << 30, -31);
    assert_q31(0x1.fp-33, 0, 0);
    assert_q31(DBL_MAX, INT32_MAX, 30);
    for (int i = 0; i < 10000; i++) {
        const double mantissa = 0.5 + (double)(next_random() >> 12) * 0x1.fffp-54;
        const int32_t shift = random_between(-31, 30);
        assert_q31(ldexp(mantissa, shift), (int32_t)llround(mantissa * 0x1p31), shift);
    }
}

TEST(multiplier_stays_a_scale) {
    float m = 0;
    assert_ok(qnt_requantize_multiplier(0.1F, 0.3F, 0.7F, &m));
    assert_true(m == 0.1F * 0.3F / 0.7F);
    assert_ok(qnt_requantize_multiplier(FLT_MAX, FLT_MAX, 1, &m));
    assert_true(m == FLT_MAX);
    assert_ok(qnt_requantize_multiplier(FLT_MIN, FLT_MIN, 1, &m));
    assert_true(m == FLT_MIN);
}

static void *random_integers(size_t n, int32_t least, int32_t greatest) {
    int32_t *values = malloc(n * sizeof *values);
    for (size_t i = 0; i < n; i++)
        values[i] = random_between(least, greatest);
    return values;
}

/* Written with libm and exact doubles, apart from the kernels' formulas. The Q31 values have 17 bits. */
static int8_t model(int32_t acc, const qnt_requantization *how, size_t channel) {
    const size_t c = how->count == 1 ? 0 : channel;
    const int32_t sum = acc + (how->bias ? how->bias[channel] : 0);
    const double scaled =
        how->mode == QNT_REQUANTIZE_FLOAT
            ? rintf((float)sum * how->multipliers[c])
            : round(ldexp(floor(ldexp((double)sum * how->q31[c], -31) + 0.5), how->shifts[c]));
    return (int8_t)fmin(fmax(scaled + how->zero_point, how->qmin), how->qmax);
}

static void check_tensor(const qnt_tensor *acc, const qnt_requantization *how) {
    const size_t n = acc->dims[0] * acc->dims[1] * acc->dims[2];
    int8_t *expected = malloc(n), *codes = malloc(n);
    for (size_t i = 0; i < n; i++)
        expected[i] = model(((const int32_t *)acc->data)[i], how, i / acc->dims[2] % acc->dims[1]);
    FOR_EACH_TIER {
        for (int threaded = 0; threaded < 2; threaded++) {
            memset(codes, INT8_MAX, n);
            assert_ok(qnt_requantize(acc, how, codes, threaded ? three_threads() : NULL));
            assert_int_equal(memcmp(codes, expected, n), 0);
        }
    }
    free(expected);
    free(codes);
}

/* The shapes fall on both sides of each limit at which a tensor is cut up differently. */
TEST(every_channel_gets_its_parameters) {
    static const size_t shapes[][3] = {
        {1, 1, 1},    {1, 5, 1},   {7, 1, 300},   {50000, 3, 1}, {600, 255, 1}, {600, 256, 1}, {2, 700, 1},
        {40, 411, 9}, {9, 3, 127}, {9, 130, 128}, {1, 3, 70001}, {2, 2000, 70}, {33, 5, 2}};
    for (size_t s = 0; s < COUNT(shapes); s++) {
        const size_t *dims = shapes[s], channels = dims[1];
        int32_t *acc = random_integers(dims[0] * channels * dims[2], -20000, 20000);
        int32_t *bias = random_integers(channels, -9000, 9000), *shifts = random_integers(channels, -9, -6);
        int32_t *q31 = random_integers(channels, 1 << 16, (1 << 17) - 1);
        float *multipliers = malloc(channels * sizeof *multipliers);
        for (size_t c = 0; c < channels; c++)
            multipliers[c] = ldexpf((float)(q31[c] <<= 14), shifts[c] - 31);
        for (unsigned form = 0; form < 8; form++) {
            const qnt_requantization how = {.mode = form & 1,
                                            .zero_point = -5,
                                            .qmin = -100,
                                            .qmax = 120,
                                            .axis = s % 2 ? 1 : -2,
                                            .count = form & 2 ? channels : 1,
                                            .multipliers = multipliers,
                                            .q31 = q31,
                                            .shifts = shifts,
                                            .bias = form & 4 ? bias : NULL};
            check_tensor(&(qnt_tensor){acc, QNT_INT32, 3, {dims[0], channels, dims[2]}}, &how);
        }
        free(acc), free(bias), free(shifts), free(q31), free(multipliers);
    }
}

TEST(huge_products_saturate) {
    int32_t acc[70];
    uint8_t q[COUNT(acc)];
    const float multipliers[] = {0x1.fffffep-1F, 1, FLT_MAX};
    for (size_t i = 0; i < COUNT(acc); i++)
        acc[i] = i % 2 ? INT32_MAX : INT32_MIN;
    FOR_EACH_TIER {
        for (size_t m = 0; m < COUNT(multipliers); m++) {
            assert_ok(qnt_requantize_i32_u8(acc, q, COUNT(q), multipliers[m], 200));
            for (size_t i = 0; i < COUNT(q); i++)
                assert_int_equal(q[i], i % 2 ? 255 : 0);
        }
    }
}

/* With and without the parameters that need a saturating add. */
TEST(bias_meets_the_largest_accumulators) {
    int32_t acc[64];
    int8_t q[COUNT(acc)];
    for (size_t i = 0; i < COUNT(acc); i++)
        acc[i] = i % 2 ? INT32_MAX : INT32_MIN;
    FOR_EACH_TIER {
        for (int32_t form = 0; form < 8; form++) {
            const int32_t shift = form & 1 ? -20 : -24, q31 = 1 << 30, bias = form & 2 ? INT32_MIN : -5;
            const float multiplier = ldexpf(0.5F, shift);
            const qnt_requantization how = {.mode = form >> 2,
                                            .count = 1,
                                            .multipliers = &multiplier,
                                            .q31 = &q31,
                                            .shifts = &shift,
                                            .bias = &bias};
            assert_ok(qnt_requantize(&(qnt_tensor){acc, QNT_INT32, 2, {1, COUNT(acc)}}, &how, q, NULL));
            assert_int_equal(q[0], form & 1 ? -128 : -64);
            assert_int_equal(q[1], form & 2 ? 0 : form & 1 ? 127 : 64);
        }
    }
}

TEST(bad_arguments_leave_the_output_alone) {
    static const int32_t acc[6], q31[] = {1, 1, -1}, shifts[] = {31, -32, 0};
    static const float good[] = {1, 1, 1}, bad[] = {0, -1, NAN, INFINITY, 0x1p-127F, 1, 1, 0};
    static const struct {
        qnt_status status;
        qnt_requantization how;
    } cases[] = {
        {QNT_ERROR_TYPE, {.type = QNT_INT16, .count = 1, .multipliers = good}},
        {QNT_ERROR_OPTION, {.mode = 2, .count = 1, .multipliers = good}},
        {QNT_ERROR_OPTION, {.count = 1, .multipliers = good, .reserved = {0, 0, 0, 1}}},
        {QNT_ERROR_ZERO_POINT, {.zero_point = 128, .count = 1, .multipliers = good}},
        {QNT_ERROR_LIMITS, {.qmin = 2, .qmax = 1, .count = 1, .multipliers = good}},
        {QNT_ERROR_LIMITS, {.type = QNT_UINT8, .qmin = -1, .qmax = 1, .count = 1, .multipliers = good}},
        {QNT_ERROR_AXIS, {.axis = 2, .count = 3, .multipliers = good}},
        {QNT_ERROR_AXIS, {.axis = INT32_MIN, .count = 1, .multipliers = good, .bias = acc}},
        {QNT_ERROR_COUNT, {.count = 3, .multipliers = good}},
        {QNT_ERROR_COUNT, {.multipliers = good}},
        {QNT_ERROR_NULL, {.count = 1}},
        {QNT_ERROR_NULL, {.mode = QNT_REQUANTIZE_GEMMLOWP, .count = 1, .q31 = q31}},
        {QNT_ERROR_SCALE, {.axis = 1, .count = 3, .multipliers = bad + 5}},
        {QNT_ERROR_SCALE, {.mode = QNT_REQUANTIZE_GEMMLOWP, .count = 1, .q31 = q31, .shifts = shifts}},
        {QNT_ERROR_SCALE, {.mode = QNT_REQUANTIZE_GEMMLOWP, .count = 1, .q31 = q31, .shifts = shifts + 1}},
        {QNT_ERROR_SCALE,
         {.mode = QNT_REQUANTIZE_GEMMLOWP, .count = 1, .q31 = q31 + 2, .shifts = shifts + 2}},
    };
    const int32_t before[] = {0x55555555, 0x55555555, 0x55555555};
    int32_t out[COUNT(before)];
    memcpy(out, before, sizeof out);
    for (size_t i = 0; i < COUNT(cases); i++)
        assert_int_equal(qnt_requantize(&(qnt_tensor){acc, QNT_INT32, 2, {2, 3}}, &cases[i].how, out, NULL),
                         cases[i].status);
    for (size_t i = 0; i < 5; i++) {
        assert_int_equal(qnt_requantize_i32_i8(acc, (int8_t *)out, 6, bad[i], 0), QNT_ERROR_SCALE);
        assert_int_equal(qnt_quantize_bias(good, out, 3, bad[i], good, 3, NULL), QNT_ERROR_SCALE);
        assert_int_equal(qnt_quantize_bias(good, out, 3, 1, bad + i, 1, NULL), QNT_ERROR_SCALE);
    }
    assert_int_equal(qnt_requantize_i32_u8(acc, (uint8_t *)out, 6, 1, -1), QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_quantize_bias(&(float){1}, &(int32_t){0}, 1, 0.02F, &(float){1e-10F}, 1, NULL),
                     QNT_ERROR_RANGE);
    assert_int_equal(qnt_quantize_bias(good, out, 3, 1, good, 2, NULL), QNT_ERROR_COUNT);
    assert_int_equal(qnt_q31_from_real(-1, &out[0], &out[1]), QNT_ERROR_SCALE);
    assert_int_equal(qnt_q31_from_real(NAN, &out[0], &out[1]), QNT_ERROR_SCALE);
    assert_memory_equal(out, before, sizeof out);
}

TEST(empty_arrays_need_no_buffers) {
    const float one = 1;
    FOR_EACH_TIER {
        assert_ok(qnt_requantize_i32_i8(NULL, NULL, 0, 1, 0));
        assert_ok(qnt_requantize(&(qnt_tensor){NULL, QNT_INT32, 2, {3, 0}}, &(qnt_requantization){.axis = 1},
                                 NULL, NULL));
        assert_ok(qnt_quantize_bias(NULL, NULL, 0, 1, NULL, 0, NULL));
        assert_ok(qnt_quantize_bias(NULL, NULL, 0, 1, &one, 1, NULL));
    }
}
