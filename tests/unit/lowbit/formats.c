/* What the outside oracles leave open for low-bit and block formats: threads, bounds, errors, non-finite
 * data. */
#include "tests/unit/testing.h"
#include "verify/inputs.h"

static const qnt_type code_types[] = {
    QNT_INT4,        QNT_UINT4,         QNT_INT2,  QNT_UINT2, QNT_INT8, QNT_INT32, QNT_FLOAT8_E4M3FN,
    QNT_FLOAT8_E5M2, QNT_FLOAT4_E2M1FN, QNT_MXFP8, QNT_MXFP4, QNT_Q8_0, QNT_Q4_0};
enum { CODE_TYPES = COUNT(code_types), BLOCK = 32 };

/* cmocka's allocator fills memory with a pattern, and checks when freeing it that nothing overran. */
typedef struct outcome {
    size_t groups, code_bytes, real_bytes;
    float *scales;
    int32_t *zero_points;
    uint8_t *codes, *restored;
} outcome;

/* Also checks that each call of two steps equals those steps. */
static outcome round_trip(const qnt_tensor *x, const qnt_encoding *encoding, const qnt_threads *threads) {
    outcome o = {0};
    size_t n = 0;
    assert_ok(qnt_element_count(x, &n));
    assert_ok(qnt_group_count(x, encoding, &o.groups));
    assert_ok(qnt_storage_size(encoding->type, n, &o.code_bytes));
    assert_ok(qnt_storage_size(x->type, n, &o.real_bytes));
    o.scales = test_malloc(o.groups * sizeof(float));
    o.zero_points = test_malloc(o.groups * sizeof(int32_t));
    o.codes = test_malloc(o.code_bytes);
    o.restored = test_malloc(o.real_bytes);
    assert_ok(qnt_quantize_dynamic(x, encoding, o.scales, o.zero_points, o.groups, o.codes, threads));
    qnt_tensor codes = *x;
    codes.data = o.codes;
    codes.type = encoding->type;
    assert_ok(
        qnt_dequantize(&codes, encoding, o.scales, o.zero_points, o.groups, x->type, o.restored, threads));

    float *scales = test_calloc(o.groups, sizeof(float));
    int32_t *zero_points = test_calloc(o.groups, sizeof(int32_t));
    uint8_t *again = test_calloc(o.code_bytes, 1);
    assert_ok(qnt_choose_params(x, encoding, scales, zero_points, o.groups, threads));
    assert_ok(qnt_quantize(x, encoding, scales, zero_points, o.groups, again, threads));
    assert_int_equal(memcmp(scales, o.scales, o.groups * sizeof(float)), 0);
    assert_int_equal(memcmp(zero_points, o.zero_points, o.groups * sizeof(int32_t)), 0);
    assert_int_equal(memcmp(again, o.codes, o.code_bytes), 0);

    qnt_tensor copy = *x;
    void *in_place = memcpy(test_malloc(o.real_bytes), x->data, o.real_bytes);
    copy.data = in_place;
    assert_ok(qnt_fake_quantize(&copy, encoding, scales, zero_points, o.groups, in_place, threads));
    assert_int_equal(memcmp(in_place, o.restored, o.real_bytes), 0);
    test_free(in_place);
    test_free(again);
    test_free(zero_points);
    test_free(scales);
    return o;
}

static void release(outcome o) {
    test_free(o.scales);
    test_free(o.zero_points);
    test_free(o.codes);
    test_free(o.restored);
}

static qnt_tensor random_tensor(trial *t, qnt_type code, size_t most_elements) {
    static const size_t extents[] = {1, 2, 3, 7, 16, 33, 64, 96, 131, 255, 256, 1001};
    qnt_tensor x = {.type = (qnt_type)(QNT_FLOAT32 + trial_below(t, 4)), .rank = 3};
    size_t line = 0;
    do {
        x.dims[1] = extents[trial_below(t, COUNT(extents))];
        x.dims[2] = extents[trial_below(t, COUNT(extents))];
        x.dims[2] = qnt_type_describe(code)->block ? qnt_divide_up(x.dims[2], BLOCK) * BLOCK : x.dims[2];
        line = x.dims[1] * x.dims[2];
    } while (line > most_elements);
    x.dims[0] = most_elements / line;
    void *data = test_malloc(x.dims[0] * line * qnt_element_size(x.type));
    for (size_t i = 0; i < x.dims[0] * line; i++)
        qnt_store_real(data, i, x.type, (float)trial_between(t, -3000, 4000) / 256);
    x.data = data;
    return x;
}

static qnt_encoding random_encoding(trial *t, qnt_type code) {
    static const size_t blocks[] = {1, 3, 7, 16, 32, 48, 128, 255, 300};
    qnt_encoding encoding = {.type = code};
    encoding.scheme = (qnt_scheme)trial_below(t, 2);
    encoding.granularity = trial_one_in(t, 2) ? QNT_PER_BLOCK : (qnt_granularity)trial_below(t, 4);
    encoding.axis = trial_one_in(t, 2) ? -1 : trial_between(t, 0, 2);
    encoding.block = blocks[trial_below(t, COUNT(blocks))];
    return encoding;
}

TEST(calls_agree_with_their_steps_and_stay_in_bounds) {
    trial t = {.random_state = 1};
    for (size_t i = 0; i < (size_t)60 * CODE_TYPES; i++) {
        const qnt_encoding encoding = random_encoding(&t, code_types[i % CODE_TYPES]);
        const qnt_tensor x = random_tensor(&t, encoding.type, BLOCK + trial_below(&t, 12000));
        release(round_trip(&x, &encoding, NULL));
        test_free((void *)x.data);
    }
}

/* Tasks that met inside a byte of codes would race, or clear each other's bits. */
TEST(threads_change_nothing) {
    trial t = {.random_state = 2};
    for (size_t i = 0; i < (size_t)5 * CODE_TYPES; i++) {
        const qnt_encoding encoding = random_encoding(&t, code_types[i % CODE_TYPES]);
        const qnt_tensor x = random_tensor(&t, encoding.type, 300001);
        const outcome alone = round_trip(&x, &encoding, NULL),
                      shared = round_trip(&x, &encoding, three_threads());
        assert_int_equal(memcmp(alone.scales, shared.scales, alone.groups * sizeof(float)), 0);
        assert_int_equal(memcmp(alone.codes, shared.codes, alone.code_bytes), 0);
        assert_int_equal(memcmp(alone.restored, shared.restored, alone.real_bytes), 0);
        release(alone);
        release(shared);
        test_free((void *)x.data);
    }
}

TEST(empty_tensors_need_no_memory) {
    const qnt_tensor x = {NULL, QNT_FLOAT32, 2, {0, BLOCK}};
    for (size_t i = 0; i < CODE_TYPES; i++) {
        const qnt_encoding encoding = {
            .type = code_types[i], .granularity = QNT_PER_BLOCK, .axis = 1, .block = 16};
        const qnt_tensor codes = {NULL, encoding.type, 2, {0, BLOCK}};
        assert_ok(qnt_quantize_dynamic(&x, &encoding, NULL, NULL, 0, NULL, NULL));
        assert_ok(qnt_dequantize(&codes, &encoding, NULL, NULL, 0, QNT_FLOAT16, NULL, NULL));
    }
}

TEST(non_finite_values_do_not_sway_a_block) {
    static const struct {
        qnt_type type;
        float peak, of_nan, of_infinity, of_minus_infinity;
    } examples[] = {{QNT_Q8_0, 127, 0, 127, -127},
                    {QNT_Q4_0, -8, 0, 7, -8},
                    {QNT_Q4_0, 8, 0, 8, -7},
                    {QNT_MXFP4, 4, 0, 6, -6},
                    {QNT_MXFP8, 256, NAN, 448, -448},
                    {QNT_INT4, 7, 0, 7, -7},
                    {QNT_FLOAT8_E5M2, 57344, NAN, 57344, -57344}};
    for (size_t i = 0; i < COUNT(examples); i++) {
        const float values[2 * BLOCK] = {-NAN, INFINITY, -INFINITY, examples[i].peak, 3};
        const float expected[] = {examples[i].of_nan, examples[i].of_infinity, examples[i].of_minus_infinity,
                                  examples[i].peak, 3};
        const qnt_encoding encoding = {
            .type = examples[i].type, .scheme = QNT_SYMMETRIC, .granularity = QNT_PER_BLOCK, .block = BLOCK};
        const outcome o =
            round_trip(&(qnt_tensor){values, QNT_FLOAT32, 1, {(size_t)2 * BLOCK}}, &encoding, NULL);
        for (size_t k = 0; k < COUNT(expected); k++) {
            const float got = qnt_load_f32(o.restored, k);
            assert_true(got == expected[k] || (isnan(expected[k]) && qnt_f32_bits(got) == QNT_F32_QUIET_NAN));
        }
        release(o);
    }
}

TEST(a_block_without_a_finite_value_is_an_error) {
    enum { BLOCKS = 19 };
    float values[BLOCKS * BLOCK] = {0}, scales[BLOCKS];
    int32_t zero_points[BLOCKS], codes[BLOCKS * BLOCK];
    const qnt_tensor x = {values, QNT_FLOAT32, 2, {BLOCKS, BLOCK}};
    for (size_t empty = 0; empty < BLOCKS; empty++) {
        for (size_t i = 0; i < (size_t)BLOCKS * BLOCK; i++)
            values[i] = i / BLOCK != empty ? 1 : i % 2 ? NAN : -INFINITY;
        for (size_t i = 0; i < CODE_TYPES; i++) {
            const qnt_encoding encoding = {.type = code_types[i], .granularity = QNT_PER_ROW};
            size_t count = 0;
            assert_ok(qnt_group_count(&x, &encoding, &count));
            assert_int_equal(qnt_quantize_dynamic(&x, &encoding, scales, zero_points, count, codes, NULL),
                             QNT_ERROR_EMPTY);
        }
    }
}

TEST(a_block_scale_that_overflows_is_an_error) {
    enum { N = 4200 * BLOCK }; /* more than one task */
    static const struct {
        qnt_type type;
        float too_large;
    } limits[] = {{QNT_Q8_0, 8321040}, {QNT_Q8_0, -8321040}, {QNT_Q4_0, 524160}, {QNT_Q4_0, -524160}};
    static const size_t places[] = {0, 1000, N - 1};
    static float values[N], out[N];
    const qnt_tensor x = {values, QNT_FLOAT32, 1, {N}};
    for (size_t i = 0; i < COUNT(limits); i++) {
        const qnt_encoding encoding = {.type = limits[i].type};
        for (size_t k = 0; k < COUNT(places); k++) {
            float *value = &values[places[k]];
            *value = limits[i].too_large;
            assert_int_equal(qnt_quantize(&x, &encoding, NULL, NULL, 0, out, NULL), QNT_ERROR_SCALE);
            assert_int_equal(qnt_quantize_dynamic(&x, &encoding, NULL, NULL, 0, out, three_threads()),
                             QNT_ERROR_SCALE);
            assert_int_equal(qnt_fake_quantize(&x, &encoding, NULL, NULL, 0, out, NULL), QNT_ERROR_SCALE);
            *value = nextafterf(*value, 0);
            assert_ok(qnt_fake_quantize(&x, &encoding, NULL, NULL, 0, out, NULL));
            assert_true(fabsf(out[places[k]] / *value - 1) < 0.001F);
            *value = 0;
        }
    }
}

TEST(the_error_of_a_round_trip_is_measured_over_finite_values) {
    float x[37] = {3, NAN, [20] = -INFINITY, [36] = -0x1p20F},
          restored[37] = {1, 5, [20] = 7, [36] = -0x1.00002p20F};
    qnt_round_trip_error error;
    restored[9] = 0.5F;
    assert_ok(qnt_measure_error_f32(x, restored, 37, &error));
    assert_true(error.signal == 9 + 0x1p40 && error.noise == 8.25 && error.largest == 2 &&
                error.non_finite == 2);
    x[0] = FLT_MAX;
    restored[0] = -FLT_MAX;
    assert_ok(qnt_measure_error_f32(x, restored, 1, &error));
    assert_true(error.largest == 2.0 * FLT_MAX && error.noise == 4 * error.signal);
    restored[9] = NAN;
    assert_ok(qnt_measure_error_f32(x, restored, 37, &error));
    assert_true(error.noise == INFINITY && error.largest == INFINITY);
    assert_ok(qnt_measure_error_f32(NULL, NULL, 0, &error));
    assert_true(error.signal == 0 && error.noise == 0 && error.largest == 0);
    assert_int_equal(qnt_measure_error_f32(x, NULL, 1, &error), QNT_ERROR_NULL);
}

/* Expects a refusal that writes nothing. */
static void expect_refusal(qnt_status expected, qnt_encoding encoding, size_t length, float scale,
                           int32_t zero_point, size_t count) {
    static const float values[2 * BLOCK] = {1, 2, 3};
    static const uint8_t zeros[4 * BLOCK];
    uint8_t codes[4 * BLOCK] = {0};
    const qnt_tensor x = {values, QNT_FLOAT32, 2, {BLOCK / length, length}};
    assert_int_equal(qnt_quantize(&x, &encoding, &scale, &zero_point, count, codes, NULL), expected);
    assert_memory_equal(codes, zeros, sizeof codes);
}

TEST(what_a_format_cannot_hold_is_refused) {
    expect_refusal(QNT_ERROR_ZERO_POINT, (qnt_encoding){.type = QNT_INT4}, BLOCK, 1, 8, 1);
    expect_refusal(QNT_ERROR_ZERO_POINT, (qnt_encoding){.type = QNT_UINT2}, BLOCK, 1, 4, 1);
    expect_refusal(QNT_ERROR_ZERO_POINT, (qnt_encoding){.type = QNT_FLOAT8_E4M3FN}, BLOCK, 1, 1, 1);
    expect_refusal(QNT_ERROR_LIMITS, (qnt_encoding){.type = QNT_UINT4, .qmax = 16}, BLOCK, 1, 0, 1);
    expect_refusal(QNT_ERROR_LIMITS, (qnt_encoding){.type = QNT_FLOAT8_E5M2, .qmin = -5, .qmax = 5}, BLOCK, 1,
                   0, 1);
    expect_refusal(QNT_ERROR_OPTION, (qnt_encoding){.type = QNT_FLOAT4_E2M1FN, .ties = QNT_TIES_AWAY}, BLOCK,
                   1, 0, 1);
    expect_refusal(QNT_ERROR_OPTION, (qnt_encoding){.type = QNT_Q8_0, .reciprocal = true}, BLOCK, 1, 0, 0);
    expect_refusal(QNT_ERROR_SCALE, (qnt_encoding){.type = QNT_MXFP4}, BLOCK, 3, 0, 1);
    expect_refusal(QNT_ERROR_SCALE, (qnt_encoding){.type = QNT_MXFP8}, BLOCK, 0x1p-127F, 0, 1);
    expect_refusal(QNT_ERROR_COUNT, (qnt_encoding){.type = QNT_Q4_0}, BLOCK, 1, 0, 1);
    expect_refusal(QNT_ERROR_BLOCK, (qnt_encoding){.type = QNT_Q4_0}, BLOCK / 2, 1, 0, 0);
    expect_refusal(QNT_ERROR_BLOCK, (qnt_encoding){.type = QNT_MXFP8}, BLOCK / 2, 1, 0, 1);
    float scale = 0;
    assert_int_equal(qnt_params_from_range(0, 1, &(qnt_encoding){.type = QNT_Q8_0}, &scale, NULL),
                     QNT_ERROR_TYPE);
}
