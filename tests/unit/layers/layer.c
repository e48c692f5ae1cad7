/* The layers of quantkern/layers.h. tests/python/test_layers.py compares them with ONNX Runtime. */
#include <pthread.h>
#include <sys/mman.h>

#include "tests/unit/testing.h"

enum { SIDE = 19, CHANNELS = 72, VALUES = SIDE * SIDE * CHANNELS, DEPTH = 9 * CHANNELS };

static uint8_t image[VALUES];
static float reals[CHANNELS * DEPTH], bias[CHANNELS];

__attribute__((constructor)) static void make_data(void) {
    for (size_t i = 0; i < COUNT(image); i++)
        image[i] = (uint8_t)next_random();
    for (size_t i = 0; i < COUNT(reals); i++)
        reals[i] = (float)random_between(-9999, 9999) * 1e-5F;
    for (size_t i = 0; i < COUNT(bias); i++)
        bias[i] = (float)random_between(-999, 999) * 1e-3F;
}

static qnt_layer_spec float_layer(size_t groups) {
    return (qnt_layer_spec){.input_channels = CHANNELS,
                            .output_channels = CHANNELS,
                            .groups = groups,
                            .kernel = {3, 3},
                            .pads = {1, 1, 1, 1},
                            .input_type = QNT_UINT8,
                            .input_scale = 0.05F,
                            .input_zero_point = 120,
                            .weights = reals,
                            .weight_type = QNT_FLOAT32,
                            .bias = bias,
                            .output_scale = 0.07F,
                            .output_zero_point = -5};
}

static void convolve(const qnt_layer_spec *spec, const void *x, size_t height, size_t width, void *y,
                     const qnt_threads *threads) {
    qnt_layer *layer = NULL;
    assert_ok(qnt_layer_create(spec, NULL, 0, &layer));
    assert_ok(qnt_layer_convolve(layer, x, 1, height, width, y, threads));
    qnt_layer_free(layer);
}

static void run(const qnt_layer_spec *spec, void *y, const qnt_threads *threads) {
    convolve(spec, image, SIDE, SIDE, y, threads);
}

/* The same layer, quantized step by step with the rest of the API. */
typedef struct by_hand {
    int8_t weights[CHANNELS * DEPTH];
    float scales[CHANNELS], multipliers[CHANNELS];
    int32_t bias[CHANNELS], q31[CHANNELS], shifts[CHANNELS], sums[VALUES];
} by_hand;

static const by_hand *work_by_hand(const qnt_layer_spec *spec) {
    static by_hand h;
    assert_ok(qnt_quantize_dynamic(&(qnt_tensor){reals, QNT_FLOAT32, 2, {CHANNELS, DEPTH / spec->groups}},
                                   &(qnt_encoding){.scheme = QNT_SYMMETRIC, .granularity = QNT_PER_ROW},
                                   h.scales, NULL, CHANNELS, h.weights, NULL));
    assert_ok(qnt_quantize_bias(bias, h.bias, CHANNELS, spec->input_scale, h.scales, CHANNELS, NULL));
    for (size_t c = 0; c < CHANNELS; c++) {
        assert_ok(
            qnt_requantize_multiplier(spec->input_scale, h.scales[c], spec->output_scale, &h.multipliers[c]));
        assert_ok(qnt_q31_from_real((double)spec->input_scale * h.scales[c] / spec->output_scale, &h.q31[c],
                                    &h.shifts[c]));
    }
    qnt_layer_spec sums = *spec;
    sums.weights = h.weights;
    sums.weight_type = QNT_INT8;
    sums.bias = NULL;
    sums.output_type = QNT_INT32;
    sums.output_zero_point = 0;
    run(&sums, h.sums, NULL);
    return &h;
}

static void check_integer_modes(qnt_layer_spec spec, const by_hand *h) {
    static int8_t y[VALUES], expected[VALUES];
    for (int gemmlowp = 0; gemmlowp < 2; gemmlowp++) {
        /* Real 6 is 86 steps above the zero point. */
        const qnt_requantization how = {QNT_INT8, gemmlowp ? QNT_REQUANTIZE_GEMMLOWP : QNT_REQUANTIZE_FLOAT,
                                        -5,       -5,
                                        81,       -1,
                                        CHANNELS, h->multipliers,
                                        h->q31,   h->shifts,
                                        h->bias,  {0}};
        assert_ok(qnt_requantize(&(qnt_tensor){h->sums, QNT_INT32, 2, {VALUES / CHANNELS, CHANNELS}}, &how,
                                 expected, NULL));
        spec.mode = gemmlowp ? QNT_LAYER_GEMMLOWP : QNT_LAYER_FLOAT;
        spec.activation = QNT_ACTIVATION_RELU6;
        run(&spec, y, three_threads());
        assert_memory_equal(y, expected, sizeof y);
    }
}

static void check_real_bias(qnt_layer_spec spec, const by_hand *h) {
    static int8_t codes[VALUES];
    static float y[VALUES];
    spec.mode = QNT_LAYER_FLOAT_BIAS;
    run(&spec, codes, NULL);
    spec.mode = QNT_LAYER_FLOAT;
    spec.output_type = QNT_FLOAT32;
    spec.output_zero_point = 0;
    spec.activation = QNT_ACTIVATION_RELU;
    run(&spec, y, three_threads());
    for (size_t i = 0; i < VALUES; i++) {
        const float sum = (float)h->sums[i], scale = h->scales[i % CHANNELS], b = bias[i % CHANNELS];
        const float code = sum * scale * (spec.input_scale / spec.output_scale) + (b / spec.output_scale - 5);
        assert_true(codes[i] == fminf(fmaxf(roundf(code), -128), 127));
        assert_true(y[i] == fmaxf(sum * (spec.input_scale * scale) + b, 0));
    }
}

TEST(a_float_layer_equals_its_steps) {
    static const size_t groups[] = {1, 3, 18, CHANNELS};
    for (size_t i = 0; i < COUNT(groups); i++) {
        const qnt_layer_spec spec = float_layer(groups[i]);
        const by_hand *h = work_by_hand(&spec);
        FOR_EACH_TIER {
            check_integer_modes(spec, h);
            check_real_bias(spec, h);
        }
        qnt_layer *layer = NULL;
        assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
        assert_memory_equal(qnt_layer_weight_scales(layer), h->scales, sizeof h->scales);
        assert_int_equal(qnt_layer_saturated_biases(layer), 0);
        qnt_layer_free(layer);
    }
}

TEST(a_huge_bias_saturates_and_is_reported) {
    for (size_t groups = 1; groups <= 2; groups++) {
        const qnt_layer_spec spec = {.input_channels = 2,
                                     .output_channels = 2,
                                     .groups = groups,
                                     .input_scale = 1,
                                     .weights = (const int8_t[]){100, -100, -100, -100},
                                     .weight_scales = (const float[]){1},
                                     .weight_scale_count = 1,
                                     .bias = (const float[]){3e9F, -3e9F},
                                     .output_type = QNT_INT32};
        FOR_EACH_TIER {
            qnt_layer *layer = NULL;
            int32_t y[2];
            assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
            assert_int_equal(qnt_layer_saturated_biases(layer), 2);
            assert_ok(qnt_layer_convolve(layer, (const int8_t[]){9, 1}, 1, 1, 1, y, NULL));
            assert_memory_equal(y, ((int32_t[]){INT32_MAX, INT32_MIN}), sizeof y);
            qnt_layer_free(layer);
        }
    }
}

enum { FEW = 6, FEW_INPUTS = 40 };

/* Channels 1 to 5 of a layer are pruned or tiny. Each gives its bias, which is far larger than its sums. */
static void check_biases_survive(qnt_layer_spec spec, const float *expected, float tolerance) {
    union {
        int8_t codes[FEW];
        int32_t sums[FEW];
        float reals[FEW];
    } y;
    qnt_layer *layer = NULL;
    assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
    assert_ok(qnt_layer_convolve(layer, image, 1, 1, 1, &y, NULL));
    assert_int_equal(qnt_layer_saturated_biases(layer), 0);
    for (size_t c = 1; c < FEW; c++) {
        const double step = (double)spec.input_scale * qnt_layer_weight_scales(layer)[c];
        const double real = spec.output_type == QNT_FLOAT32 ? y.reals[c]
                            : spec.output_type == QNT_INT32 ? y.sums[c] * step
                                                            : y.codes[c] * (double)spec.output_scale;
        assert_true(fabs(real - expected[c]) <= tolerance);
    }
    qnt_layer_free(layer);
}

static void check_every_byte_mode(qnt_layer_spec spec) {
    for (int mode = QNT_LAYER_FLOAT; mode <= QNT_LAYER_FLOAT_BIAS; mode++) {
        spec.mode = (qnt_layer_mode)mode;
        check_biases_survive(spec, spec.bias, 0.6F * spec.output_scale);
    }
}

TEST(weights_that_a_given_scale_rounds_to_zero_keep_their_bias) {
    static const float w[FEW] = {1, 1e-8F, -1e-20F, 1e-5F, 0, 1e-8F};
    static const float biases[FEW] = {0.1F, 0.4F, -1.1F, 0.9F, 0.04F, -0.3F};
    const qnt_layer_spec spec = {.input_channels = 1,
                                 .output_channels = FEW,
                                 .input_scale = 1,
                                 .weights = w,
                                 .weight_type = QNT_FLOAT32,
                                 .weight_scales = &(float){1},
                                 .weight_scale_count = 1,
                                 .bias = biases,
                                 .output_type = QNT_INT8,
                                 .output_scale = 0.01F};
    check_biases_survive(spec, biases, 0.01F);
}

TEST(pruned_and_tiny_channels_keep_their_bias) {
    static const float sizes[FEW] = {1, 0, 1e-8F, 1e-14F, 1e-30F, 0};
    static const float biases[FEW] = {0.1F, 0.37F, -1.1F, 0.9F, 0.04F, -0.3F};
    static const float input_scales[] = {3, 0.02F, 1e-6F};
    for (size_t i = 0; i < 2 * COUNT(input_scales); i++) {
        const size_t groups = i % 2 ? FEW : 1, depth = i % 2 ? 1 : FEW_INPUTS;
        float w[FEW * FEW_INPUTS], scales[FEW];
        int8_t codes[FEW * FEW_INPUTS];
        for (size_t k = 0; k < FEW * depth; k++)
            w[k] = reals[k] * sizes[k / depth];
        assert_ok(qnt_quantize_dynamic(&(qnt_tensor){w, QNT_FLOAT32, 2, {FEW, depth}},
                                       &(qnt_encoding){.scheme = QNT_SYMMETRIC, .granularity = QNT_PER_ROW},
                                       scales, NULL, FEW, codes, NULL));
        FOR_EACH_TIER {
            qnt_layer_spec spec = {.input_channels = groups * depth,
                                   .output_channels = FEW,
                                   .groups = groups,
                                   .input_scale = input_scales[i / 2],
                                   .weights = w,
                                   .weight_type = QNT_FLOAT32,
                                   .bias = biases,
                                   .output_type = QNT_INT32,
                                   .output_scale = 0.01F};
            check_biases_survive(spec, biases, 1e-4F);
            spec.output_type = QNT_FLOAT32;
            check_biases_survive(spec, biases, 1e-4F);
            spec.output_type = QNT_INT8;
            check_every_byte_mode(spec);
            spec.weight_scales = scales;
            spec.weight_scale_count = 1;
            check_every_byte_mode(spec);
            spec.weight_scale_count = FEW;
            check_every_byte_mode(spec);
            spec.weights = codes;
            spec.weight_type = QNT_INT8;
            check_every_byte_mode(spec);
        }
    }
}

/* The bias is three times what int32 holds in the given scale, and the sums are a tenth of it. */
TEST(weights_still_count_beside_a_bias_that_raised_their_scale) {
    enum { K = 20000 };
    static uint8_t w[K], x[K];
    memset(w, 255, sizeof w);
    memset(x, 255, sizeof x);
    const qnt_layer_spec spec = {.input_channels = K,
                                 .output_channels = 1,
                                 .input_type = QNT_UINT8,
                                 .input_scale = 1,
                                 .weights = w,
                                 .weight_type = QNT_UINT8,
                                 .weight_scales = &(float){1e-9F},
                                 .weight_scale_count = 1,
                                 .weight_zero_points = &(int32_t){125},
                                 .weight_zero_point_count = 1,
                                 .bias = &(float){6.4F},
                                 .output_scale = 0.1F};
    qnt_layer *layer = NULL;
    int8_t y = 0;
    assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
    assert_ok(qnt_layer_multiply(layer, x, 1, 0, &y, 0, NULL));
    assert_in_range(y, 70, 71); /* 6.4 + 0.663 */
    qnt_layer_free(layer);
}

/* The image holds one code, and so do the weights. */
static void check_extreme_3x3(size_t inputs, int8_t weight, int32_t weight_zero_point) {
    int8_t *w = memset(malloc(9 * inputs), weight, 9 * inputs);
    uint8_t *x = memset(malloc(16 * inputs), UINT8_MAX, 16 * inputs);
    const qnt_layer_spec spec = {.input_channels = inputs,
                                 .output_channels = 1,
                                 .kernel = {3, 3},
                                 .input_type = QNT_UINT8,
                                 .weights = w,
                                 .weight_zero_points = &weight_zero_point,
                                 .weight_zero_point_count = 1,
                                 .output_type = QNT_INT32};
    qnt_layer *layer = NULL;
    int32_t y[4];
    assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
    assert_ok(qnt_layer_convolve(layer, x, 1, 4, 4, y, NULL));
    for (size_t i = 0; i < COUNT(y); i++)
        assert_true(y[i] == 9 * (int64_t)inputs * UINT8_MAX * (weight - weight_zero_point));
    qnt_layer_free(layer);
    free(w);
    free(x);
}

/* Winograd's form holds four times the sum, which fits int32 up to the first of each pair of depths. */
TEST(a_3x3_is_exact_where_its_shortcut_ends) {
    FOR_EACH_TIER {
        check_extreme_3x3(1827, -128, 0);
        check_extreme_3x3(1828, -128, 0);
        check_extreme_3x3(917, 127, -128);
        check_extreme_3x3(918, 127, -128);
    }
}

TEST(a_compact_layer_is_small_and_the_same) {
    static int8_t y[VALUES], expected[VALUES];
    FOR_EACH_TIER {
        qnt_layer_spec spec = float_layer(1);
        run(&spec, expected, NULL);
        spec.compact = true;
        run(&spec, y, NULL);
        assert_memory_equal(y, expected, sizeof y);
        size_t bytes = 0;
        assert_ok(qnt_layer_size(&spec, &bytes));
        assert_in_range(bytes, COUNT(reals), 2 * COUNT(reals));
    }
}

/* Vector tiers join these groups, into a depth that is packed in several pieces. */
TEST(small_groups_equal_their_own_layers) {
    enum {
        GROUPS = 8,
        INPUTS = 37,
        OUTPUTS = 2,
        WEIGHTS = 9 * INPUTS * OUTPUTS,
        WIDTH = 9,
        PIXELS = 3 * WIDTH
    };
    int32_t zero_points[GROUPS * OUTPUTS], y[PIXELS][GROUPS][OUTPUTS], expected[PIXELS][OUTPUTS];
    for (size_t c = 0; c < COUNT(zero_points); c++)
        zero_points[c] = random_between(-128, 127);
    for (size_t with_zero_points = 0; with_zero_points < 2; with_zero_points++) {
        FOR_EACH_TIER {
            qnt_layer_spec spec = {.input_channels = (size_t)GROUPS * INPUTS,
                                   .output_channels = COUNT(zero_points),
                                   .groups = GROUPS,
                                   .kernel = {3, 3},
                                   .pads = {1, 1, 1, 1},
                                   .input_type = QNT_UINT8,
                                   .input_zero_point = 200,
                                   .weights = image,
                                   .weight_zero_points = with_zero_points ? zero_points : NULL,
                                   .weight_zero_point_count = with_zero_points * COUNT(zero_points),
                                   .output_type = QNT_INT32};
            convolve(&spec, image, 3, WIDTH, y, NULL);
            spec.groups = 1;
            spec.input_channels = INPUTS;
            spec.output_channels = OUTPUTS;
            spec.weight_zero_point_count /= GROUPS;
            for (size_t group = 0; group < GROUPS; group++) {
                uint8_t x[PIXELS][INPUTS];
                for (size_t p = 0; p < PIXELS; p++)
                    memcpy(x[p], image + (p * GROUPS + group) * INPUTS, INPUTS);
                spec.weights = image + group * WEIGHTS;
                spec.weight_zero_points = with_zero_points ? zero_points + group * OUTPUTS : NULL;
                convolve(&spec, x, 3, WIDTH, expected, NULL);
                for (size_t p = 0; p < PIXELS; p++)
                    assert_memory_equal(y[p][group], expected[p], sizeof expected[p]);
            }
        }
    }
}

/* ThreadSanitizer keeps its own large state on a thread's stack. */
enum { THREADS = 3, STACK_BYTES = 1 << 22, PAINT = 0xC3 };

typedef struct worker {
    pthread_t thread;
    const qnt_layer *layer;
    uint8_t *stack;
    const uint8_t *frame;
    qnt_status status;
    int8_t y[VALUES];
} worker;

static void *work(void *argument) {
    worker *w = argument;
    w->frame = __builtin_frame_address(0);
    w->status = qnt_layer_convolve(w->layer, image, 1, SIDE, SIDE, w->y, NULL);
    return NULL;
}

static void start_worker(worker *w, const qnt_layer *layer) {
    w->layer = layer;
    w->stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    memset(w->stack, PAINT, STACK_BYTES);
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, w->stack, STACK_BYTES), 0);
    assert_int_equal(pthread_create(&w->thread, &attributes, work, w), 0);
    pthread_attr_destroy(&attributes);
}

static size_t finish_worker(worker *w) {
    pthread_join(w->thread, NULL);
    const uint8_t *deepest = w->stack;
    while (*deepest == PAINT)
        deepest++;
    const size_t stack_used = (size_t)(w->frame - deepest);
    munmap(w->stack, STACK_BYTES);
    return stack_used;
}

TEST(threads_share_a_layer_on_small_stacks) {
    static worker workers[THREADS];
    static int8_t expected[VALUES];
    /* One for each kind of kernel. The last one's codes are small enough for kernels/gemm/split.h. */
    qnt_layer_spec specs[] = {float_layer(1), float_layer(CHANNELS), float_layer(2), float_layer(2)};
    specs[3].weight_scales = &(float){0.1F / 70};
    specs[3].weight_scale_count = 1;
    for (size_t kind = 0; kind < COUNT(specs); kind++) {
        const qnt_layer_spec spec = specs[kind];
        run(&spec, expected, NULL);
        FOR_EACH_TIER {
            qnt_layer *layer = NULL;
            assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
            for (size_t i = 0; i < THREADS; i++)
                start_worker(&workers[i], layer);
            for (size_t i = 0; i < THREADS; i++) {
                assert_in_range(finish_worker(&workers[i]), 1, 65535);
                assert_ok(workers[i].status);
                assert_memory_equal(workers[i].y, expected, sizeof expected);
            }
            qnt_layer_free(layer);
        }
    }
}

#define assert_refused(change, error)                                      \
    do {                                                                   \
        qnt_layer_spec spec = float_layer(1);                              \
        qnt_layer *layer = NULL;                                           \
        change;                                                            \
        assert_int_equal(qnt_layer_create(&spec, NULL, 0, &layer), error); \
        assert_null(layer);                                                \
    } while (0)

TEST(bad_specs_are_named) {
    static const float not_finite[CHANNELS] = {[CHANNELS - 1] = NAN};
    static const int32_t codes[CHANNELS];
    assert_refused(spec.groups = 5, QNT_ERROR_SHAPE);
    assert_refused(spec.input_channels = 0, QNT_ERROR_SHAPE);
    assert_refused(spec.kernel[0] = SIZE_MAX, QNT_ERROR_TOO_LARGE);
    assert_refused(spec.dilations[1] = SIZE_MAX / 2, QNT_ERROR_TOO_LARGE);
    assert_refused(spec.pads[3] = SIZE_MAX, QNT_ERROR_TOO_LARGE);
    assert_refused(spec.input_channels = SIZE_MAX / 2, QNT_ERROR_TOO_LARGE);
    assert_refused(spec.input_channels = 7311, QNT_ERROR_DEPTH);
    assert_refused(spec.input_type = QNT_INT16, QNT_ERROR_TYPE);
    assert_refused(spec.weight_type = QNT_INT4, QNT_ERROR_TYPE);
    assert_refused(spec.output_type = QNT_FLOAT16, QNT_ERROR_TYPE);
    assert_refused(spec.input_scale = 0, QNT_ERROR_SCALE);
    assert_refused(spec.output_scale = INFINITY, QNT_ERROR_SCALE);
    assert_refused(spec.input_zero_point = 256, QNT_ERROR_ZERO_POINT);
    assert_refused(spec.output_zero_point = 128, QNT_ERROR_ZERO_POINT);
    assert_refused(spec.qmin = 1, QNT_ERROR_LIMITS);
    assert_refused(spec.weights = NULL, QNT_ERROR_NULL);
    assert_refused(spec.weight_scales = bias, QNT_ERROR_COUNT);
    assert_refused(spec.weight_type = QNT_INT8, QNT_ERROR_COUNT);
    assert_refused(spec.bias = not_finite, QNT_ERROR_RANGE);
    assert_refused(spec.bias_codes = codes, QNT_ERROR_OPTION);
    assert_refused(spec.weight_order = 3, QNT_ERROR_OPTION);
    assert_refused(spec.mode = 3, QNT_ERROR_OPTION);
    assert_refused(spec.reserved[7] = 1, QNT_ERROR_OPTION);
    assert_refused((spec.groups = CHANNELS, spec.kernel[0] = spec.kernel[1] = 1, spec.weights = not_finite),
                   QNT_ERROR_EMPTY);
    assert_refused((spec.output_channels = spec.kernel[0] = spec.kernel[1] = 1, spec.weights = not_finite),
                   QNT_ERROR_RANGE);
    static const float huge[CHANNELS] = {1e38F};
    assert_refused((spec.input_scale = 1e-30F, spec.bias = huge), QNT_ERROR_RANGE);
}

TEST(impossible_images_are_refused) {
    qnt_layer_spec spec = float_layer(1);
    spec.pads[1] = spec.pads[3] = 0;
    qnt_layer *layer = NULL;
    assert_ok(qnt_layer_create(&spec, NULL, 0, &layer));
    size_t height = 77, width = 77;
    int8_t y[CHANNELS];
    assert_int_equal(qnt_layer_output_size(layer, 5, 2, &height, &width), QNT_ERROR_SHAPE);
    assert_int_equal(qnt_layer_output_size(layer, 0, 3, &height, &width), QNT_ERROR_SHAPE);
    assert_int_equal(qnt_layer_output_size(layer, SIZE_MAX, 3, &height, &width), QNT_ERROR_TOO_LARGE);
    assert_true(height == 77 && width == 77);
    assert_int_equal(qnt_layer_convolve(layer, image, SIZE_MAX / 4, 1, 3, y, NULL), QNT_ERROR_TOO_LARGE);
    assert_int_equal(qnt_layer_convolve(layer, image, 1, 1, 3, NULL, NULL), QNT_ERROR_NULL);
    assert_int_equal(qnt_layer_multiply(layer, image, 1, 0, y, 0, NULL), QNT_ERROR_SHAPE);
    assert_ok(qnt_layer_convolve(layer, NULL, 0, 1, 3, NULL, NULL));
    qnt_layer_free(layer);
}
