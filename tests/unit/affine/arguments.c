/* A bad argument gets its own status and leaves the outputs alone; odd but valid ones work. */
#include <float.h>

#include "tests/unit/testing.h"

static const float values[6] = {-1, 2, 3, 4, 5, 6};
static const qnt_tensor matrix = {values, QNT_FLOAT32, 2, {2, 3}};
static const float ones[3] = {1, 1, 1};
static const float bad_scales[] = {0, -0.0F, -1, FLT_MIN / 2, INFINITY, NAN};

static void assert_all_refuse(qnt_tensor x, qnt_encoding encoding, size_t count, qnt_status expected) {
    struct {
        float scales[6], reals[6];
        int32_t zero_points[6], codes[6];
    } out, before;
    memset(&out, 0x5A, sizeof out);
    before = out;
    assert_int_equal(qnt_minmax(&x, &encoding, out.scales, out.reals, count, NULL), expected);
    assert_int_equal(qnt_choose_params(&x, &encoding, out.scales, out.zero_points, count, NULL), expected);
    assert_int_equal(qnt_quantize(&x, &encoding, ones, NULL, count, out.codes, NULL), expected);
    assert_int_equal(qnt_quantize_dynamic(&x, &encoding, out.scales, out.zero_points, count, out.codes, NULL),
                     expected);
    assert_int_equal(qnt_fake_quantize(&x, &encoding, ones, NULL, count, out.reals, NULL), expected);
    x.type = x.type == QNT_FLOAT32 ? encoding.type : QNT_FLOAT32;
    assert_int_equal(qnt_dequantize(&x, &encoding, ones, NULL, count, QNT_FLOAT32, out.reals, NULL),
                     expected);
    assert_memory_equal(&out, &before, sizeof out);
}

TEST(bad_tensors_are_refused) {
    const qnt_encoding plain = {0};
    assert_all_refuse((qnt_tensor){NULL, QNT_FLOAT32, 1, {6}}, plain, 1, QNT_ERROR_NULL);
    assert_all_refuse((qnt_tensor){values, QNT_INT32, 1, {6}}, plain, 1, QNT_ERROR_TYPE);
    assert_all_refuse((qnt_tensor){values, (qnt_type)-1, 1, {6}}, plain, 1, QNT_ERROR_TYPE);
    assert_all_refuse((qnt_tensor){values, QNT_FLOAT32, 9, {6}}, plain, 1, QNT_ERROR_SHAPE);
    assert_all_refuse((qnt_tensor){values, QNT_FLOAT32, 2, {SIZE_MAX / 2, 4}}, plain, 1, QNT_ERROR_TOO_LARGE);
    assert_int_equal(qnt_quantize(NULL, NULL, ones, NULL, 1, (int8_t[6]){0}, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_quantize(&matrix, NULL, ones, NULL, 1, NULL, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_quantize(&matrix, NULL, NULL, NULL, 1, (int8_t[6]){0}, NULL), QNT_ERROR_NULL);
}

TEST(bad_encodings_are_refused) {
    assert_all_refuse(matrix, (qnt_encoding){.type = QNT_FLOAT16}, 1, QNT_ERROR_TYPE);
    assert_all_refuse(matrix, (qnt_encoding){.type = (qnt_type)99}, 1, QNT_ERROR_TYPE);
    assert_all_refuse(matrix, (qnt_encoding){.granularity = QNT_PER_AXIS, .axis = 2}, 1, QNT_ERROR_AXIS);
    assert_all_refuse(matrix, (qnt_encoding){.granularity = QNT_PER_AXIS, .axis = -3}, 1, QNT_ERROR_AXIS);
    assert_all_refuse(matrix, (qnt_encoding){.granularity = QNT_PER_AXIS, .axis = 1}, 2, QNT_ERROR_COUNT);
    assert_all_refuse(matrix, (qnt_encoding){.granularity = QNT_PER_BLOCK}, 1, QNT_ERROR_BLOCK);
    assert_all_refuse(matrix, (qnt_encoding){.qmin = 5, .qmax = 4}, 1, QNT_ERROR_LIMITS);
    assert_all_refuse(matrix, (qnt_encoding){.qmax = 128}, 1, QNT_ERROR_LIMITS);
    assert_all_refuse(matrix, (qnt_encoding){.scheme = QNT_SYMMETRIC, .qmin = 1, .qmax = 9}, 1,
                      QNT_ERROR_LIMITS);
    assert_all_refuse(matrix, (qnt_encoding){.scheme = (qnt_scheme)2}, 1, QNT_ERROR_OPTION);
    assert_all_refuse(matrix, (qnt_encoding){.granularity = (qnt_granularity)4}, 1, QNT_ERROR_OPTION);
    assert_all_refuse(matrix, (qnt_encoding){.ties = (qnt_ties)2}, 1, QNT_ERROR_OPTION);
    assert_all_refuse(matrix, (qnt_encoding){.reserved = {0, 0, 0, 1}}, 1, QNT_ERROR_OPTION);
}

TEST(bad_parameters_are_refused_before_any_output) {
    const qnt_encoding by_column = {.granularity = QNT_PER_AXIS, .axis = -1};
    int8_t q[6] = {0};
    float x[6] = {0};
    for (size_t i = 0; i < COUNT(bad_scales); i++) {
        assert_int_equal(qnt_quantize_f32_i8(values, q, 6, bad_scales[i], 0), QNT_ERROR_SCALE);
        assert_int_equal(qnt_dequantize_i8_f32(q, x, 6, bad_scales[i], 1), QNT_ERROR_SCALE);
        assert_int_equal(qnt_quantize(&matrix, &by_column, (float[]){1, 1, bad_scales[i]}, NULL, 3, q, NULL),
                         QNT_ERROR_SCALE);
    }
    assert_int_equal(qnt_quantize_f32_i8(values, q, 6, 1, 128), QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_quantize_f32_u8(values, (uint8_t *)q, 6, 1, -1), QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_dequantize_u8_f32((uint8_t *)q, x, 6, 1, 256), QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_quantize(&matrix, &by_column, ones, (int32_t[]){0, 0, -129}, 3, q, NULL),
                     QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_quantize_dynamic(&matrix, NULL, x, NULL, 1, q, NULL), QNT_ERROR_NULL);
    assert_memory_equal(q, (int8_t[6]){0}, sizeof q);
    assert_memory_equal(x, (float[6]){0}, sizeof x);
}

TEST(short_forms_give_known_answers) {
    const float x[] = {-1000, -1.25F, 0.75F, NAN, INFINITY};
    int8_t q[5];
    uint8_t u[5];
    float back[5], min = 0, max = 0;
    assert_ok(qnt_quantize_f32_i8(x, q, 5, 0.5F, 1));
    assert_memory_equal(q, ((int8_t[]){-128, -1, 3, 1, 127}), 5);
    assert_ok(qnt_quantize_f32_u8(x, u, 5, 0.5F, 200));
    assert_memory_equal(u, ((uint8_t[]){0, 198, 202, 200, 255}), 5);
    assert_ok(qnt_dequantize_i8_f32(q, back, 5, 0.5F, 1));
    assert_memory_equal(back, ((float[]){-64.5F, -1, 1, 0, 63}), sizeof back);
    assert_ok(qnt_dequantize_u8_f32(u, back, 5, 0.5F, 200));
    assert_memory_equal(back, ((float[]){-100, -1, 1, 0, 27.5F}), sizeof back);
    assert_ok(qnt_minmax_f32(x, 5, &min, &max));
    assert_int_equal(qnt_minmax_f32(x + 3, 2, &min, &max), QNT_ERROR_EMPTY);
    assert_true(min == -1000 && max == 0.75F);
    assert_ok(qnt_minmax_f32((float[]){-0.0F}, 1, &min, &max));
    assert_false(signbit(min) || signbit(max));
}

/* Every way to put a 0 in a shape, under every granularity and axis. */
TEST(tensors_without_elements_need_no_buffers) {
    assert_ok(qnt_quantize_f32_i8(NULL, NULL, 0, 1, 0));
    for (size_t shape = 0; shape < 27; shape++) {
        const qnt_tensor x = {NULL, QNT_FLOAT32, 3, {shape % 3, shape / 3 % 3, shape / 9}};
        for (int choice = 0; choice < 12 && x.dims[0] * x.dims[1] * x.dims[2] == 0; choice++) {
            const qnt_encoding encoding = {
                .granularity = (qnt_granularity)(choice % 4), .axis = choice / 4, .block = 2};
            float scales[4] = {1, 1, 1, 1};
            size_t count = 0;
            assert_ok(qnt_group_count(&x, &encoding, &count));
            assert_in_range(count, 0, 4);
            assert_ok(qnt_quantize(&x, &encoding, scales, NULL, count, NULL, NULL));
            assert_int_equal(qnt_quantize_dynamic(&x, &encoding, scales, (int32_t[4]){0}, count, NULL, NULL),
                             count ? QNT_ERROR_EMPTY : QNT_OK);
        }
    }
}

TEST(rank_0_is_one_element) {
    const qnt_tensor scalar = {&values[1], QNT_FLOAT32, 0, {0}};
    const qnt_encoding symmetric = {.scheme = QNT_SYMMETRIC, .granularity = QNT_PER_ROW};
    float scale = 0;
    int8_t q = 0;
    assert_ok(qnt_quantize_dynamic(&scalar, &symmetric, &scale, NULL, 1, &q, NULL));
    assert_true(scale == 2.0F / 127 && q == 127);
}

TEST(conversion_rounds_to_even_and_keeps_float64_finite) {
    const double wide[] = {1e300, -INFINITY, 1 + 0x1p-11, 1 + 0x3p-11, -NAN};
    const qnt_tensor x = {wide, QNT_FLOAT64, 1, {5}};
    uint32_t single[5];
    uint16_t half[5];
    assert_ok(qnt_convert(&x, QNT_FLOAT32, single, NULL));
    assert_memory_equal(single, ((uint32_t[]){0x7F7FFFFF, 0xFF800000, 0x3F801000, 0x3F803000, 0x7FC00000}),
                        sizeof single);
    assert_ok(qnt_convert(&x, QNT_FLOAT16, half, NULL));
    assert_memory_equal(half, ((uint16_t[]){0x7C00, 0xFC00, 0x3C00, 0x3C02, 0x7E00}), sizeof half);
    assert_int_equal(qnt_convert(&x, QNT_INT8, half, NULL), QNT_ERROR_TYPE);
}
