/* The layer of quantkern/linear.h. tests/python/test_linear.py holds it to its formula. */
#include <pthread.h>
#include <sys/mman.h>

#include "tests/unit/testing.h"

enum { M = 61, N = 150, K = 768 };

static const qnt_type types[] = {QNT_Q4_0, QNT_Q8_0,  QNT_Q4_K, QNT_Q5_K, QNT_Q6_K,  QNT_INT8,
                                 QNT_INT4, QNT_UINT4, QNT_Q5_0, QNT_Q3_K, QNT_IQ4_NL};

static float w[N * K], x[M * K], bias[N];
static uint8_t workspace[3 * M * K];

__attribute__((constructor)) static void make_data(void) {
    for (size_t i = 0; i < COUNT(w); i++)
        w[i] = (float)random_between(-9999, 9999) * 1e-5F;
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = (float)random_between(-9999, 9999) * (i % 50 ? 1e-4F : 3e-3F);
    for (size_t i = 0; i < COUNT(bias); i++)
        bias[i] = (float)random_between(-999, 999) * 1e-3F;
}

static qnt_linear_spec from_reals(qnt_type type) {
    return (qnt_linear_spec){
        .n = N, .k = K, .weights = w, .weight_type = QNT_FLOAT32, .quantize_to = type, .bias = bias};
}

static qnt_linear *create(qnt_linear_spec spec, const qnt_threads *threads) {
    qnt_linear *linear = NULL;
    assert_ok(qnt_linear_create(&spec, NULL, 0, threads, &linear));
    return linear;
}

static void run(const qnt_linear *linear, const float *rows, size_t m, float *y, const qnt_threads *threads) {
    assert_ok(qnt_linear_f32(linear, rows, m, y, workspace, sizeof workspace, threads));
}

/* Runs the tasks backwards, and counts them. */
static void backwards(void *context, size_t count, qnt_task *task, void *job) {
    *(size_t *)context = count;
    while (count--)
        task(job, count, 0);
}

TEST(a_row_has_the_same_bits_in_any_batch_on_any_threads_and_tier) {
    static float expected[M * N], y[M * N];
    size_t tasks = 0;
    const qnt_threads many = {backwards, &tasks, 50};
    for (size_t i = 0; i < COUNT(types); i++) {
        FOR_EACH_TIER {
            qnt_linear *linear = create(from_reals(types[i]), tier % 2 ? three_threads() : NULL);
            if (tier == 0)
                run(linear, x, M, expected, NULL);
            for (size_t m = 1; m <= M; m += tier == 0 ? 30 : m < 13 ? 1 : 12) {
                const size_t first = random_below(M - m + 1);
                run(linear, x + first * K, m, y, m == M ? &many : m % 2 ? three_threads() : NULL);
                assert_memory_equal(y, expected + first * N, m * N * sizeof *y);
            }
            assert_true(tasks > 3);
            qnt_linear_free(linear);
        }
    }
}

TEST(threads_split_one_row) {
    enum { WIDE = 4096, DEEP = 256 };
    static float y[WIDE], expected[WIDE], scales[WIDE];
    static int8_t codes[WIDE * DEEP];
    for (size_t i = 0; i < COUNT(codes); i++)
        codes[i] = (int8_t)next_random();
    for (size_t i = 0; i < WIDE; i++)
        scales[i] = 0.01F;
    qnt_linear *linear =
        create((qnt_linear_spec){WIDE, DEEP, codes, .scales = scales, .scale_count = WIDE}, NULL);
    size_t tasks = 0;
    run(linear, x, 1, expected, NULL);
    run(linear, x, 1, y, &(qnt_threads){backwards, &tasks, 2});
    assert_true(tasks >= 2);
    assert_memory_equal(y, expected, sizeof y);
    qnt_linear_free(linear);
}

TEST(halves_are_converted_and_gaps_left_alone) {
    enum { ROWS = 7, GAP = 5 };
    static uint16_t narrow[ROWS * (K + GAP)], y[ROWS * (N + GAP)], expected[ROWS * N];
    static float widened[ROWS * K], reals[ROWS * N];
    FOR_EACH_TIER {
        qnt_linear *linear = create(from_reals(QNT_Q4_0), NULL);
        for (qnt_type type = QNT_FLOAT16; type <= QNT_BFLOAT16; type++) {
            memset(narrow, 0xFF, sizeof narrow);
            memset(y, 0x5A, sizeof y);
            for (size_t r = 0; r < ROWS; r++) {
                uint16_t *row = narrow + r * (K + GAP);
                assert_ok(qnt_convert(&(qnt_tensor){x + r * K, QNT_FLOAT32, 1, {K}}, type, row, NULL));
                assert_ok(qnt_convert(&(qnt_tensor){row, type, 1, {K}}, QNT_FLOAT32, widened + r * K, NULL));
            }
            run(linear, widened, ROWS, reals, NULL);
            assert_ok(qnt_convert(&(qnt_tensor){reals, QNT_FLOAT32, 2, {ROWS, N}}, type, expected, NULL));
            assert_ok(qnt_linear_run(linear, narrow, type, ROWS, K + GAP, y, type, N + GAP, workspace + 1,
                                     sizeof workspace - 1, NULL));
            for (size_t i = 0; i < COUNT(y); i++)
                assert_int_equal(y[i],
                                 i % (N + GAP) < N ? expected[i / (N + GAP) * N + i % (N + GAP)] : 0x5A5A);
        }
        qnt_linear_free(linear);
    }
}

TEST(packed_weights_are_at_most_a_tenth_larger) {
    for (size_t i = 0; i < 8; i++) {
        qnt_linear_spec spec = from_reals(types[i]);
        spec.n = spec.k = 1024;
        size_t stored = 0, packed = 0;
        assert_ok(qnt_storage_size(types[i], spec.n * spec.k, &stored));
        if (types[i] == QNT_INT4 || types[i] == QNT_UINT4)
            stored += spec.n * spec.k / 32 * (sizeof(float) + sizeof(int32_t));
        FOR_EACH_TIER {
            assert_ok(qnt_linear_size(&spec, &packed));
            assert_true(packed * 10 <= stored * 11);
        }
    }
}

TEST(the_longest_groups_do_not_overflow) {
    enum { BYTES = 132104, NIBBLES = 1127288 };
    static uint8_t codes[NIBBLES / 2 + 1];
    static float ones[NIBBLES];
    for (size_t i = 0; i < NIBBLES; i++)
        ones[i] = -127;
    for (int nibbles = 0; nibbles < 2; nibbles++) {
        const size_t k = nibbles ? NIBBLES : BYTES;
        memset(codes, nibbles ? 0xFF : 0x80, sizeof codes);
        qnt_linear_spec spec = {
            1, k, codes, nibbles ? QNT_UINT4 : QNT_INT8, .group = k, .scales = &(float){1}, .scale_count = 1};
        FOR_EACH_TIER {
            qnt_linear *linear = create(spec, NULL);
            size_t bytes = 0;
            float y = 0;
            assert_ok(qnt_linear_workspace_size(linear, 1, &bytes));
            void *room = malloc(bytes);
            assert_ok(qnt_linear_f32(linear, ones, 1, &y, room, bytes, NULL));
            assert_true(y == (float)((double)k * -127 * (nibbles ? 15 : -128)));
            free(room);
            qnt_linear_free(linear);
        }
        spec.k = spec.group = k + 1;
        assert_int_equal(qnt_linear_size(&spec, &(size_t){0}), QNT_ERROR_DEPTH);
    }
}

static void *run_on_thread(void *linear) {
    static float y[M * N];
    const qnt_status status = qnt_linear_f32(linear, x, M, y, workspace, sizeof workspace, NULL);
    return status == QNT_OK ? __builtin_frame_address(0) : NULL;
}

TEST(running_takes_under_64_kib_of_stack) {
    enum { STACK = 1 << 22, PAINT = 0xC3 }; /* ThreadSanitizer keeps its own large state there */
    FOR_EACH_TIER {
        qnt_linear *linear = create(from_reals(QNT_Q4_0), NULL);
        uint8_t *stack = mmap(NULL, STACK, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        memset(stack, PAINT, STACK);
        pthread_attr_t attributes;
        pthread_t thread;
        void *frame = NULL;
        pthread_attr_init(&attributes);
        assert_int_equal(pthread_attr_setstack(&attributes, stack, STACK), 0);
        assert_int_equal(pthread_create(&thread, &attributes, run_on_thread, linear), 0);
        pthread_join(thread, &frame);
        pthread_attr_destroy(&attributes);
        const uint8_t *deepest = stack;
        while (*deepest == PAINT)
            deepest++;
        assert_in_range((uintptr_t)frame - (uintptr_t)deepest, 1, 65535);
        munmap(stack, STACK);
        qnt_linear_free(linear);
    }
}

TEST(empty_shapes_work) {
    float y[2 * N];
    FOR_EACH_TIER {
        for (size_t i = 0; i < COUNT(types); i++) {
            qnt_linear *linear =
                create((qnt_linear_spec){.n = N, .weight_type = types[i], .bias = bias}, NULL);
            assert_ok(qnt_linear_f32(linear, NULL, 2, y, NULL, 0, NULL));
            assert_memory_equal(y + N, bias, sizeof bias);
            assert_ok(qnt_linear_f32(linear, NULL, 0, NULL, NULL, 0, NULL));
            qnt_linear_free(linear);
            linear = create((qnt_linear_spec){.k = K, .weight_type = types[i]}, NULL);
            run(linear, x, 2, NULL, NULL);
            qnt_linear_free(linear);
        }
    }
}

#define assert_refused(start, change, error)                                                   \
    do {                                                                                       \
        qnt_linear_spec spec = start;                                                          \
        qnt_linear *refused = NULL;                                                            \
        change;                                                                                \
        assert_int_equal(qnt_linear_create(&spec, NULL, 0, three_threads(), &refused), error); \
        assert_null(refused);                                                                  \
    } while (0)

TEST(bad_weights_are_named) {
    static const float not_finite[N] = {[31] = INFINITY};
    const qnt_linear_spec reals = from_reals(QNT_Q4_K);
    assert_refused(reals, spec.quantize_to = QNT_Q2_K, QNT_ERROR_TYPE);
    assert_refused(reals, spec.weight_type = QNT_MXFP4, QNT_ERROR_TYPE);
    assert_refused(reals, spec.weight_type = 999, QNT_ERROR_TYPE);
    assert_refused(reals, spec.weight_type = QNT_Q4_0, QNT_ERROR_OPTION);
    assert_refused(reals, spec.k = 288, QNT_ERROR_BLOCK);
    assert_refused(reals, spec.group = 32, QNT_ERROR_BLOCK);
    assert_refused(reals, spec.n = SIZE_MAX / 2, QNT_ERROR_TOO_LARGE);
    assert_refused(reals, spec.weights = NULL, QNT_ERROR_NULL);
    assert_refused(reals, spec.scales = bias, QNT_ERROR_OPTION);
    assert_refused(reals, spec.bias = not_finite, QNT_ERROR_RANGE);
    assert_refused(reals, spec.reserved[7] = 1, QNT_ERROR_OPTION);
    assert_refused(from_reals(QNT_Q4_0), (spec.n = 1, spec.k = 32, spec.weights = not_finite),
                   QNT_ERROR_RANGE);
    assert_refused(from_reals(QNT_Q4_0), (spec.n = 1, spec.k = 32, spec.weights = (float[32]){1e9F}),
                   QNT_ERROR_SCALE);

    const qnt_linear_spec codes = {1, 32, x, QNT_INT4, .scales = &(float){1}, .scale_count = 1};
    assert_refused(codes, spec.group = 16, QNT_ERROR_COUNT);
    assert_refused(codes, spec.group = 5, QNT_ERROR_BLOCK);
    assert_refused(codes, spec.scales = NULL, QNT_ERROR_NULL);
    assert_refused(codes, spec.scales = not_finite + 31, QNT_ERROR_SCALE);
    assert_refused(codes, spec.zero_points = &(int32_t){8}, QNT_ERROR_ZERO_POINT);
    assert_refused(codes, (spec.weight_type = QNT_INT8, spec.zero_points = &(int32_t){1}),
                   QNT_ERROR_ZERO_POINT);

    qnt_linear *linear = NULL;
    assert_int_equal(qnt_linear_pack(x, QNT_INT8, 1, 32, &linear), QNT_ERROR_TYPE);
    assert_int_equal(qnt_linear_pack(x, QNT_Q4_1, 1, 32, &linear), QNT_ERROR_TYPE);
    assert_int_equal(qnt_linear_pack((uint8_t[18]){0, 0x7E}, QNT_Q4_0, 1, 32, &linear), QNT_ERROR_SCALE);
    assert_int_equal(qnt_linear_pack((uint8_t[144]){0, 0, 0, 0xFC}, QNT_Q4_K, 1, 256, &linear),
                     QNT_ERROR_SCALE);
    assert_int_equal(qnt_linear_create(&codes, workspace, 100, NULL, &linear), QNT_ERROR_BUFFER);
    assert_null(linear);
}

TEST(bad_calls_leave_the_output_alone) {
    qnt_linear *linear = create(from_reals(QNT_Q8_0), NULL);
    float y[2 * N] = {7};
    size_t bytes = 0;
    assert_int_equal(qnt_linear_workspace_size(linear, SIZE_MAX / 4, &bytes), QNT_ERROR_TOO_LARGE);
    assert_ok(qnt_linear_workspace_size(linear, 2, &bytes));
    assert_int_equal(qnt_linear_f32(linear, x, 2, y, workspace, bytes - 1, NULL), QNT_ERROR_BUFFER);
    assert_int_equal(qnt_linear_f32(linear, x, 2, y, NULL, bytes, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_linear_f32(linear, NULL, 2, y, workspace, bytes, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_linear_f32(NULL, x, 2, y, workspace, bytes, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_linear_run(linear, x, QNT_FLOAT64, 2, 0, y, QNT_FLOAT32, 0, workspace, bytes, NULL),
                     QNT_ERROR_TYPE);
    assert_int_equal(
        qnt_linear_run(linear, x, QNT_FLOAT32, 2, 0, y, QNT_FLOAT32, N - 1, workspace, bytes, NULL),
        QNT_ERROR_SHAPE);
    assert_true(y[0] == 7);
    qnt_linear_free(linear);
}
