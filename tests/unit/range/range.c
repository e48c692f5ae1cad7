/* quantkern/range.h. The exact values are checked by verify/vectors/tinydnn.json. */
#include <float.h>

#include "kernels/scalar.h"
#include "tests/unit/testing.h"

/* Long enough to be cut into tasks. */
enum { LONG = 2 * 128 * 1024 + 77, SHORT = 1100 };

static const qnt_type types[] = {QNT_INT8, QNT_UINT8, QNT_INT16, QNT_UINT16, QNT_INT32};
static const float ends[][2] = {
    {-1, 1}, {0, 6}, {-3, -2.5F}, {2, 2}, {-FLT_MAX, FLT_MAX}, {0, 0x1p-149F}, {0x1p24F, 0x1p24F + 2}};

static int32_t codes[LONG], results[LONG], others[LONG];
static float reals[LONG];

static void fill_codes(size_t n) {
    for (size_t i = 0; i < n; i++)
        codes[i] = (int32_t)next_random();
}

static qnt_code_range range_of(size_t type, size_t pair) {
    return (qnt_code_range){types[type], ends[pair][0], ends[pair][1]};
}

static void check_against_values(qnt_code_range from, qnt_code_range to) {
    static int64_t unclamped[SHORT];
    const qnt_type_info *info = qnt_type_describe(to.type);
    assert_ok(qnt_range_dequantize(codes, reals, SHORT, from, NULL));
    assert_ok(qnt_range_quantize(reals, others, SHORT, to, NULL));
    assert_ok(qnt_range_quantize_unclamped(reals, unclamped, SHORT, to, NULL));
    assert_ok(qnt_range_requantize(codes, results, SHORT, from, to, QNT_PATH_FLOAT, NULL));
    for (size_t i = 0; i < SHORT; i += 7) {
        float x = 0;
        int32_t code = 0;
        assert_ok(qnt_range_dequantize_value(qnt_load_code(codes, i, from.type), from, &x));
        assert_ok(qnt_range_requantize_value(qnt_load_code(codes, i, from.type), from, to, &code));
        assert_int_equal(qnt_f32_bits(reals[i]), qnt_f32_bits(x));
        assert_int_equal(qnt_load_code(others, i, to.type), code);
        assert_int_equal(qnt_load_code(results, i, to.type), code);
        assert_int_equal(qnt_i64_clamp(unclamped[i], info->min, info->max), code);
    }
}

TEST(arrays_equal_single_values_for_every_pair) {
    const size_t ranges = COUNT(types) * COUNT(ends);
    fill_codes(SHORT);
    FOR_EACH_TIER {
        for (size_t from = 0; from < ranges; from++) {
            for (size_t to = 0; to < ranges; to++)
                check_against_values(range_of(from % COUNT(types), from / COUNT(types)),
                                     range_of(to % COUNT(types), to / COUNT(types)));
        }
    }
}

TEST(threads_change_nothing) {
    fill_codes(LONG);
    for (size_t type = 0; type < COUNT(types); type++) {
        const qnt_code_range from = range_of(type, 0), to = range_of((type + 1) % COUNT(types), 1);
        const size_t bytes = LONG * qnt_element_size(to.type);
        assert_ok(qnt_range_requantize(codes, results, LONG, from, to, QNT_PATH_FLOAT, NULL));
        assert_ok(qnt_range_requantize(codes, memset(others, 1, bytes), LONG, from, to, QNT_PATH_FLOAT,
                                       three_threads()));
        assert_int_equal(memcmp(results, others, bytes), 0);
        assert_ok(qnt_range_dequantize(codes, reals, LONG, from, three_threads()));
        assert_ok(qnt_range_quantize(reals, memset(others, 1, bytes), LONG, to, three_threads()));
        assert_int_equal(memcmp(results, others, bytes), 0);
    }
}

TEST(shrink_finds_the_extremes_of_any_task) {
    const qnt_code_range from = {QNT_INT32, -0x1p31F, 0x1p31F};
    for (size_t i = 0; i < LONG; i++)
        codes[i] = random_between(-999, 999);
    codes[LONG / 2] = -4096;
    codes[LONG - 1] = 8192;
    for (qnt_range_path path = QNT_PATH_FLOAT; path <= QNT_PATH_FIXED; path++) {
        qnt_code_range alone, threaded;
        const qnt_shrink_options options = {.path = path};
        assert_ok(qnt_range_shrink(codes, (uint8_t *)results, LONG, from, &options, &alone, NULL));
        assert_ok(qnt_range_shrink(codes, memset(others, 1, sizeof others), LONG, from, &options, &threaded,
                                   three_threads()));
        assert_true(alone.min == -4095.5F && alone.max == 8192.5F);
        assert_memory_equal(&alone, &threaded, sizeof alone);
        assert_int_equal(memcmp(results, others, LONG), 0);
    }
}

TEST(bad_ranges_leave_the_output_alone) {
    static const struct {
        qnt_status status;
        qnt_code_range range;
    } cases[] = {{QNT_ERROR_RANGE, {QNT_INT32, 1, 0}},        {QNT_ERROR_RANGE, {QNT_INT32, NAN, 1}},
                 {QNT_ERROR_RANGE, {QNT_INT32, 0, INFINITY}}, {QNT_ERROR_TYPE, {QNT_INT4, 0, 1}},
                 {QNT_ERROR_TYPE, {QNT_FLOAT32, 0, 1}},       {QNT_ERROR_TYPE, {(qnt_type)255, 0, 1}}};
    const qnt_code_range wide = {QNT_INT32, -1, 1}, byte = {QNT_UINT8, -1, 1};
    const int64_t before[] = {-1, -1};
    int64_t storage[] = {-1, -1};
    void *out = storage;
    for (size_t i = 0; i < COUNT(cases); i++) {
        const qnt_code_range bad = cases[i].range;
        const qnt_status statuses[] = {qnt_range_quantize(reals, out, 2, bad, NULL),
                                       qnt_range_quantize_unclamped(reals, out, 2, bad, NULL),
                                       qnt_range_dequantize(codes, out, 2, bad, NULL),
                                       qnt_range_requantize(codes, out, 2, bad, byte, QNT_PATH_FLOAT, NULL),
                                       qnt_range_requantize(codes, out, 2, wide, bad, QNT_PATH_FIXED, NULL),
                                       qnt_range_shrink(codes, out, 2, bad, NULL, out, NULL),
                                       qnt_range_quantize_value(0, bad, out),
                                       qnt_range_dequantize_value(0, bad, out),
                                       qnt_range_requantize_value(0, byte, bad, out),
                                       qnt_range_step(bad, out),
                                       qnt_range_of_product(byte, bad, QNT_INT32, out)};
        for (size_t call = 0; call < COUNT(statuses); call++)
            assert_int_equal(statuses[call], cases[i].status);
    }
    const qnt_code_range vast = {QNT_UINT8, -FLT_MAX, FLT_MAX};
    assert_int_equal(qnt_range_of_product(vast, vast, QNT_INT32, out), QNT_ERROR_RANGE);
    assert_int_equal(qnt_range_requantize(codes, out, 2, byte, byte, QNT_PATH_FIXED, NULL), QNT_ERROR_TYPE);
    assert_int_equal(qnt_range_requantize(codes, out, 2, wide, byte, 2, NULL), QNT_ERROR_OPTION);
    assert_int_equal(qnt_range_shrink(codes, out, 0, wide, NULL, out, NULL), QNT_ERROR_EMPTY);
    assert_int_equal(qnt_range_shrink(codes, out, 2, wide, &(qnt_shrink_options){.path = 2}, out, NULL),
                     QNT_ERROR_OPTION);
    assert_int_equal(qnt_range_dequantize_value(256, byte, out), QNT_ERROR_CODE);
    assert_int_equal(qnt_range_quantize(NULL, out, 2, byte, NULL), QNT_ERROR_NULL);
    assert_memory_equal(storage, before, sizeof storage);
}

TEST(empty_arrays_need_no_buffers) {
    const qnt_code_range wide = {QNT_INT32, -1, 1}, byte = {QNT_UINT8, -1, 1};
    assert_ok(qnt_range_quantize(NULL, NULL, 0, byte, NULL));
    assert_ok(qnt_range_dequantize(NULL, NULL, 0, byte, NULL));
    assert_ok(qnt_range_requantize(NULL, NULL, 0, wide, byte, QNT_PATH_FIXED, NULL));
}
