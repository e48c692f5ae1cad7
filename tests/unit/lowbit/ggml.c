/* What llama.cpp leaves open for its block types: errors, threads and odd shapes. */
#include "quantkern.h"
#include "support/pool.h"
#include "tests/unit/testing.h"
#include "verify/inputs.h"

enum { LONG_BLOCK = 256, ROW = 3 * LONG_BLOCK, ROWS = 3, N = ROWS * ROW };

#define FOR_EACH_GGML_TYPE(type)                             \
    for (qnt_type type = 0; qnt_type_describe(type); type++) \
        if (qnt_type_describe(type)->kind == QNT_KIND_SELF_SCALED)

static void fill(float *values, size_t n, int32_t least) {
    trial t = {.random_state = n};
    for (size_t i = 0; i < n; i++)
        values[i] = (float)trial_between(&t, least, 4000) / 1024;
}

static qnt_status quantize(qnt_type type, const float *values, const float *importance) {
    static uint8_t blocks[2 * N];
    const qnt_tensor x = {values, QNT_FLOAT32, 2, {ROWS, ROW}};
    return qnt_quantize_weighted(&x, &(qnt_encoding){.type = type}, importance, importance ? ROW : 0, blocks,
                                 NULL);
}

TEST(non_finite_values_are_refused_before_overflow) {
    static const float bad[] = {NAN, INFINITY, -INFINITY};
    float values[N], importance[ROW];
    fill(importance, ROW, 1);
    FOR_EACH_GGML_TYPE(type) {
        for (size_t k = 0; k < 3 && type != QNT_Q8_0; k++) {
            fill(values, N, -4000);
            values[k == 0 ? N - 1 : 300 * k] = bad[k];
            values[1] = k == 0 ? 1e30F : 1;
            assert_int_equal(quantize(type, values, importance), QNT_ERROR_NOT_FINITE);
            if (type != QNT_Q4_0)
                assert_int_equal(quantize(type, values, NULL), QNT_ERROR_NOT_FINITE);
        }
    }
}

/* In ggml, the largest of these turn into NaN inside a search, and from there into zeros. */
TEST(a_large_value_comes_back_or_is_refused) {
    float values[N], restored[N], importance[ROW];
    const qnt_tensor x = {values, QNT_FLOAT32, 2, {ROWS, ROW}};
    fill(values, N, -4000);
    fill(importance, ROW, 1);
    FOR_EACH_GGML_TYPE(type) {
        for (int exponent = 15; exponent < 128; exponent += exponent < 32 ? 1 : 19) {
            values[N - 2] = ldexpf(exponent % 2 ? 1 : -1, exponent);
            const qnt_status status =
                qnt_fake_quantize(&x, &(qnt_encoding){.type = type}, NULL, NULL, 0, restored, NULL);
            if (status == QNT_OK)
                assert_true(fabsf(restored[N - 2] / values[N - 2] - 1) < 0.1F);
            else
                assert_true(status == QNT_ERROR_SCALE && exponent > 15);
            if (exponent > 28)
                assert_int_equal(quantize(type, values, importance), QNT_ERROR_SCALE);
        }
    }
}

TEST(bad_importance_is_refused) {
    float values[N], importance[ROW];
    uint8_t blocks[N];
    const qnt_tensor x = {values, QNT_FLOAT32, 2, {ROWS, ROW}},
                     short_rows = {values, QNT_FLOAT32, 2, {ROWS, 96}};
    const qnt_encoding q4_k = {.type = QNT_Q4_K};
    fill(values, N, -4000);
    fill(importance, ROW, 0);
    assert_int_equal(qnt_quantize_weighted(&x, &q4_k, importance, ROW - 1, blocks, NULL), QNT_ERROR_COUNT);
    assert_int_equal(qnt_quantize_weighted(&x, &q4_k, NULL, ROW, blocks, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_quantize_weighted(&x, &q4_k, importance, ROW, NULL, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_quantize_weighted(&x, NULL, importance, ROW, blocks, NULL), QNT_ERROR_TYPE);
    assert_int_equal(qnt_quantize_weighted(&short_rows, &q4_k, importance, 96, blocks, NULL),
                     QNT_ERROR_BLOCK);
    assert_int_equal(quantize(QNT_MXFP4, values, importance), QNT_ERROR_TYPE);
    importance[ROW - 1] = -1;
    assert_int_equal(quantize(QNT_Q4_K, values, importance), QNT_ERROR_OPTION);
    importance[5] = NAN;
    assert_int_equal(quantize(QNT_Q4_K, values, importance), QNT_ERROR_NOT_FINITE);
    for (size_t i = 0; i < ROW; i++)
        importance[i] = FLT_MAX;
    assert_int_equal(quantize(QNT_Q6_K, values, importance), QNT_ERROR_SCALE);
}

TEST(empty_tensors_need_no_memory) {
    const float importance[LONG_BLOCK] = {0};
    const qnt_tensor no_rows = {NULL, QNT_FLOAT32, 2, {0, LONG_BLOCK}},
                     no_columns = {NULL, QNT_FLOAT32, 2, {3, 0}};
    FOR_EACH_GGML_TYPE(type) {
        const qnt_encoding encoding = {.type = type};
        assert_int_equal(qnt_quantize_weighted(&no_rows, &encoding, importance, LONG_BLOCK, NULL, NULL),
                         QNT_OK);
        assert_int_equal(qnt_quantize_weighted(&no_columns, &encoding, importance, 0, NULL, NULL), QNT_OK);
    }
}

/* The rows do not divide a task, and some weights depend on the whole row. */
TEST(threads_give_what_each_row_gives_alone) {
    enum { LONG_ROW = 11 * LONG_BLOCK, MANY = 50 };
    static const qnt_type types[] = {QNT_Q5_0, QNT_Q3_K, QNT_IQ4_XS};
    static float values[MANY * LONG_ROW], importance[LONG_ROW];
    qnt_threads threads = pool_start(3);
    fill(values, (size_t)MANY * LONG_ROW, -4000);
    fill(importance, LONG_ROW, 0);
    for (size_t k = 0; k < sizeof types / sizeof types[0]; k++) {
        const qnt_encoding encoding = {.type = types[k]};
        const qnt_tensor x = {values, QNT_FLOAT32, 2, {MANY, LONG_ROW}};
        size_t bytes = 0;
        assert_int_equal(qnt_storage_size(types[k], LONG_ROW, &bytes), QNT_OK);
        uint8_t *all = test_malloc(MANY * bytes), *one = test_malloc(bytes);
        assert_int_equal(qnt_quantize_weighted(&x, &encoding, importance, LONG_ROW, all, &threads), QNT_OK);
        for (size_t row = 0; row < MANY; row++) {
            const qnt_tensor alone = {values + row * LONG_ROW, QNT_FLOAT32, 1, {LONG_ROW}};
            assert_int_equal(qnt_quantize_weighted(&alone, &encoding, importance, LONG_ROW, one, NULL),
                             QNT_OK);
            assert_memory_equal(one, all + row * bytes, bytes);
        }
        test_free(one);
        test_free(all);
    }
    pool_stop(&threads);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(non_finite_values_are_refused_before_overflow),
        cmocka_unit_test(a_large_value_comes_back_or_is_refused),
        cmocka_unit_test(bad_importance_is_refused),
        cmocka_unit_test(empty_tensors_need_no_memory),
        cmocka_unit_test(threads_give_what_each_row_gives_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
