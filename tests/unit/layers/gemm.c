/* The matrix products of quantkern/layers.h */
#include "quant/layers/layer.h"
#include "tests/unit/field_cases.h"
#include "verify/known_answers/run.h"

TEST(field_cases_pass) {
    const char *const ids[] = {"u8s8-pair-saturation", "s8s8-minus-128", "pad-with-zero-point"};
    for (size_t i = 0; i < COUNT(ids); i++) {
        failure why;
        json_t *fields = field_case(ids[i]);
        FOR_EACH_TIER {
            if (!known_answer_holds(fields, &why))
                fail_msg("%s on %s: %s", ids[i], qnt_isa(), why.message);
        }
        json_decref(fields);
    }
}

static void *random_bytes(size_t n) {
    uint8_t *bytes = malloc(n);
    for (size_t i = 0; i < n; i++)
        bytes[i] = (uint8_t)next_random();
    return bytes;
}

static void check_extreme(size_t depth, int8_t weight, int32_t weight_zero_point, uint8_t code) {
    enum { ROWS = 7, COLUMNS = 5 };
    int8_t *w = memset(malloc(COLUMNS * depth), weight, COLUMNS * depth);
    uint8_t *a = memset(malloc(ROWS * depth), code, ROWS * depth);
    qnt_weights_spec spec = {
        w, QNT_INT8, COLUMNS, depth, .zero_points = &weight_zero_point, .zero_point_count = 1};
    qnt_weights *packed = NULL;
    assert_ok(qnt_weights_pack(&spec, NULL, 0, &packed));
    int32_t c[ROWS * COLUMNS];
    assert_ok(qnt_gemm_u8_i32(a, ROWS, UINT8_MAX - code, packed, c));
    for (size_t i = 0; i < COUNT(c); i++)
        assert_true(c[i] == (int64_t)depth * (2 * code - UINT8_MAX) * (weight - weight_zero_point));
    qnt_weights_free(packed);
    spec.k++;
    assert_int_equal(qnt_weights_pack(&spec, NULL, 0, &packed), QNT_ERROR_DEPTH);
    free(w);
    free(a);
}

TEST(the_greatest_depth_is_exact_and_the_next_is_refused) {
    FOR_EACH_TIER {
        check_extreme(65793, -128, 0, 255);
        check_extreme(65793, -128, 0, 0);
        check_extreme(33025, 127, -128, 255);
        check_extreme(33025, -128, 127, 255);
    }
}

TEST(strides_and_threads_change_nothing) {
    enum { N = 333, K = 1500, A_STRIDE = K + 3, W_STRIDE = N + 1, C_STRIDE = N + 2, ZERO_POINT = -9 };
    static const size_t row_counts[] = {1, 29};
    const int8_t *a = random_bytes((size_t)29 * A_STRIDE);
    const uint8_t *w = random_bytes((size_t)K * W_STRIDE);
    int32_t zero_points[N];
    for (size_t n = 0; n < N; n++)
        zero_points[n] = random_between(0, 255);
    static int32_t expected[29][C_STRIDE], c[29][C_STRIDE];
    for (size_t i = 0; i < COUNT(c) * N; i++) {
        for (size_t k = 0; k < K; k++)
            expected[i / N][i % N] +=
                (a[i / N * A_STRIDE + k] - ZERO_POINT) * (w[k * W_STRIDE + i % N] - zero_points[i % N]);
    }
    FOR_EACH_TIER {
        qnt_weights *packed = NULL;
        assert_ok(qnt_weights_pack(
            &(qnt_weights_spec){w, QNT_UINT8, N, K, true, W_STRIDE, zero_points, N, {0}}, NULL, 0, &packed));
        for (size_t i = 0; i < 2 * COUNT(row_counts); i++) {
            memset(c, 0, sizeof c);
            assert_ok(qnt_gemm(a, QNT_INT8, row_counts[i / 2], A_STRIDE, ZERO_POINT, packed, c[0], C_STRIDE,
                               i % 2 ? three_threads() : NULL));
            assert_memory_equal(c, expected, row_counts[i / 2] * sizeof c[0]);
        }
        qnt_weights_free(packed);
    }
    free((void *)a);
    free((void *)w);
}

/* Against plain sums. Rows of extreme codes come between random ones. */
static void check_product(const qnt_weights *packed, const int8_t *w, size_t m, size_t n, size_t k,
                          qnt_type type, const qnt_threads *threads) {
    const int32_t offset = type == QNT_INT8 ? 128 : 0, zero_point = random_between(0, 255);
    uint8_t *a = random_bytes(m * k);
    for (size_t row = 0; row < m; row += 2)
        memset(a + row * k, (row % 6 == 4 ? 0 : 255) ^ offset, k);
    int32_t *c = malloc(m * n * sizeof *c);
    assert_ok(qnt_gemm(a, type, m, 0, zero_point - offset, packed, c, 0, threads));
    for (size_t i = 0; i < m * n; i++) {
        int32_t sum = 0;
        for (size_t j = 0; j < k; j++)
            sum += ((a[i / n * k + j] ^ offset) - zero_point) * w[i % n * k + j];
        if (c[i] != sum)
            fail_msg("%s, %zu by %zu by %zu: output %zu is %d, not %d", qnt_isa(), m, n, k, i, c[i], sum);
    }
    free(a);
    free(c);
}

/* On avx2, the word after the panels says whether they are those of kernels/gemm/split.h. */
static void check_choice(const qnt_weights *packed, size_t n, size_t k, bool split) {
    const uint8_t *after = packed->layer.filter.weights + qnt_divide_up(n, 16) * 16 * qnt_divide_up(k, 4) * 4;
    if (strcmp(qnt_isa(), "avx2") == 0)
        assert_int_equal(*(const size_t *)(const void *)after, split);
}

/* The lists of split_pack.h hold one move for 32 weights. Every column here takes its share, or one. */
TEST(pairs_at_the_edge_of_int16_are_exact_on_both_sides_of_the_choice) {
    enum { N = 16, K = 128, PAIRS = N * K / 2, ROOM = N * K / 32 };
    static const int8_t fitting[][2] = {{64, 64}, {127, 1}, {1, 127}, {-128, 0}, {-1, -127}, {127, -128}};
    static const int8_t beyond[][2] = {{64, 65}, {127, 2}, {-128, -1}, {-1, -128}, {127, 127}, {-128, -128}};
    static const size_t counts[] = {0, 1, N, ROOM - 1, ROOM, ROOM + 1, PAIRS};
    for (size_t i = 0; i < COUNT(counts) * COUNT(beyond); i++) {
        const size_t count = counts[i / COUNT(beyond)], kind = i % COUNT(beyond);
        int8_t w[N * K];
        for (size_t pair = 0; pair < PAIRS; pair++)
            memcpy(w + pair % N * K + pair / N * 21 % (K / 2) * 2, (pair < count ? beyond : fitting)[kind],
                   2);
        FOR_EACH_TIER {
            qnt_weights *packed = NULL;
            assert_ok(qnt_weights_pack_i8(w, N, K, &packed));
            check_choice(packed, N, K, count <= ROOM);
            check_product(packed, w, 1, N, K, QNT_UINT8, NULL);
            check_product(packed, w, 15, N, K, kind % 2 ? QNT_INT8 : QNT_UINT8, NULL);
            qnt_weights_free(packed);
        }
    }
}

/* Bell-shaped weights, but for one column whose pairs all move. The shape leaves a part of every unit. */
TEST(weights_like_real_ones_are_exact_for_any_rows) {
    enum { N = 341, K = 1031 };
    static const size_t row_counts[] = {1, 2, 3, 4, 9, 17, 30};
    static int8_t w[N * K];
    for (size_t i = 0; i < COUNT(w); i++) {
        const int32_t sum = random_between(-42, 42) + random_between(-42, 42) + random_between(-42, 42);
        w[i] = (int8_t)(i / K == 70 ? -128 : sum);
    }
    FOR_EACH_TIER {
        qnt_weights *packed = NULL;
        assert_ok(qnt_weights_pack_i8(w, N, K, &packed));
        check_choice(packed, N, K, true);
        for (size_t i = 0; i < COUNT(row_counts); i++)
            check_product(packed, w, row_counts[i], N, K, i % 2 ? QNT_INT8 : QNT_UINT8,
                          i % 3 ? NULL : three_threads());
        qnt_weights_free(packed);
    }
}

TEST(weights_outlive_their_source_and_a_change_of_tier) {
    FOR_EACH_TIER {
        int8_t w[] = {1, 2, 3, -4, 5, -128};
        const qnt_weights_spec spec = {.data = w, .n = 2, .k = 3};
        size_t bytes = 0;
        assert_ok(qnt_weights_size(&spec, &bytes));
        char *memory = malloc(bytes + 1);
        qnt_weights *packed = NULL;
        assert_int_equal(qnt_weights_pack(&spec, memory + 1, bytes - 1, &packed), QNT_ERROR_BUFFER);
        assert_null(packed);
        assert_ok(qnt_weights_pack(&spec, memory + 1, bytes, &packed));
        memset(w, 0, sizeof w);
        for (size_t other = 0; qnt_supported_isa(other); other++) {
            assert_ok(qnt_set_isa(qnt_supported_isa(other)));
            int32_t c[2];
            assert_ok(qnt_gemm_i8_i32((const int8_t[]){11, 2, -1}, 1, 1, packed, c));
            assert_memory_equal(c, ((int32_t[]){6, 221}), sizeof c);
        }
        qnt_weights_free(packed);
        free(memory);
    }
}

TEST(empty_extents_work) {
    FOR_EACH_TIER {
        qnt_weights *shallow = NULL, *narrow = NULL;
        assert_ok(qnt_weights_pack_i8(NULL, 2, 0, &shallow));
        assert_ok(qnt_weights_pack_i8(NULL, 0, 2, &narrow));
        int32_t c[4] = {7, 7, 7, 7};
        assert_ok(qnt_gemm_u8_i32(NULL, 0, 3, shallow, NULL));
        assert_ok(qnt_gemm_u8_i32((const uint8_t[]){1, 2}, 1, 3, narrow, NULL));
        assert_ok(qnt_gemm_u8_i32(NULL, 2, 3, shallow, c));
        assert_memory_equal(c, (int32_t[4]){0}, sizeof c);
        qnt_weights_free(shallow);
        qnt_weights_free(narrow);
    }
}

TEST(bad_arguments_are_named_and_write_nothing) {
    const int8_t w[4] = {0};
    const uint8_t a[4] = {0};
    qnt_weights *packed = NULL;
    assert_int_equal(qnt_weights_pack_i8(NULL, 2, 2, &packed), QNT_ERROR_NULL);
    assert_int_equal(qnt_weights_pack_i8(w, 2, 2, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_weights_pack_i8(w, SIZE_MAX / 2, 4, &packed), QNT_ERROR_TOO_LARGE);
    assert_int_equal(qnt_weights_pack(&(qnt_weights_spec){w, QNT_INT16, 2, .k = 2}, NULL, 0, &packed),
                     QNT_ERROR_TYPE);
    assert_int_equal(qnt_weights_pack(&(qnt_weights_spec){w, QNT_INT8, 2, 2, .stride = 1}, NULL, 0, &packed),
                     QNT_ERROR_SHAPE);
    assert_null(packed);
    assert_ok(qnt_weights_pack_i8(w, 2, 2, &packed));
    int32_t c[4] = {7, 7, 7, 7};
    assert_int_equal(qnt_gemm_u8_i32(a, 2, -1, packed, c), QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_gemm_i8_i32(w, 2, 128, packed, c), QNT_ERROR_ZERO_POINT);
    assert_int_equal(qnt_gemm_u8_i32(NULL, 2, 0, packed, c), QNT_ERROR_NULL);
    assert_int_equal(qnt_gemm_u8_i32(a, 2, 0, NULL, c), QNT_ERROR_NULL);
    assert_int_equal(qnt_gemm_u8_i32(a, SIZE_MAX / 8, 0, packed, c), QNT_ERROR_TOO_LARGE);
    assert_int_equal(qnt_gemm(a, QNT_UINT8, 2, 0, 0, packed, c, 1, NULL), QNT_ERROR_SHAPE);
    assert_int_equal(qnt_gemm(a, QNT_FLOAT32, 2, 0, 0, packed, c, 0, NULL), QNT_ERROR_TYPE);
    assert_memory_equal(c, ((int32_t[]){7, 7, 7, 7}), sizeof c);
    qnt_weights_free(packed);
}
