/* The general form against a model that handles one element at a time, on seeded shapes and encodings. */
#include "tests/unit/testing.h"
#include "verify/inputs.h"

typedef struct example {
    qnt_tensor x;
    qnt_encoding encoding;
    const qnt_threads *threads;
    size_t n, groups;
    float *values;    /* x as float32 */
    size_t *group_of; /* each element's */
    double qmin, qmax, middle;
} example;

static void run_backwards(void *context, size_t count, qnt_task *task, void *job) {
    (void)context;
    while (count-- > 0)
        task(job, count, count % 3);
}

static void find_groups(example *e) {
    const qnt_tensor *x = &e->x;
    const size_t axis =
        (size_t)(e->encoding.axis < 0 ? e->encoding.axis + (int32_t)x->rank : e->encoding.axis);
    for (size_t i = 0; i < e->n; i++) {
        size_t group = 0, indices[QNT_MAX_RANK] = {0};
        for (size_t d = x->rank, rest = i; d-- > 0; rest /= x->dims[d])
            indices[d] = rest % x->dims[d];
        for (size_t d = 0; d < x->rank; d++) {
            const size_t index = indices[d], block = d == axis ? e->encoding.block : 1;
            if (e->encoding.granularity == QNT_PER_AXIS && d == axis)
                group = index;
            else if (e->encoding.granularity == QNT_PER_ROW && d + 1 < x->rank)
                group = group * x->dims[d] + index;
            else if (e->encoding.granularity == QNT_PER_BLOCK)
                group = group * ((x->dims[d] + block - 1) / block) + index / block;
        }
        e->group_of[i] = group;
        e->groups = group < e->groups ? e->groups : group + 1;
    }
}

static void choose_shape(trial *t, example *e, size_t most_elements) {
    static const size_t extents[] = {1, 2, 3, 4, 7, 9, 16, 31, 32, 33, 64, 100, 257, 1030, 2500};
    e->x.rank = 1 + trial_below(t, 4);
    do {
        e->n = 1;
        for (size_t d = 0; d < e->x.rank; d++)
            e->n *= e->x.dims[d] = extents[trial_below(t, COUNT(extents))];
    } while (e->n > most_elements);
    e->x.dims[trial_below(t, e->x.rank)] *= most_elements > 100000 ? most_elements / e->n : 1;
    assert_ok(qnt_element_count(&e->x, &e->n));
}

static void choose_encoding(trial *t, example *e) {
    qnt_encoding *encoding = &e->encoding;
    encoding->type = (qnt_type)trial_below(t, QNT_INT32 + 1);
    encoding->scheme = (qnt_scheme)trial_below(t, 2);
    encoding->granularity = (qnt_granularity)trial_below(t, 4);
    encoding->axis = trial_between(t, -(int32_t)e->x.rank, (int32_t)e->x.rank - 1);
    encoding->block = trial_one_in(t, 2) ? (size_t)1 << trial_below(t, 8) : 1 + trial_below(t, 70);
    encoding->ties = (qnt_ties)trial_one_in(t, 4);
    encoding->reciprocal = trial_one_in(t, 4);
    encoding->keep_range = trial_one_in(t, 4);
    const qnt_type_info *info = qnt_type_describe(encoding->type);
    e->middle = info->min < 0 ? 0 : (info->max + 1.0) / 2;
    e->qmax = info->max;
    e->qmin = encoding->scheme == QNT_SYMMETRIC ? info->min + 1.0 : info->min;
}

static example make_example(trial *t, size_t most_elements) {
    static const qnt_threads backwards = {run_backwards, NULL, 3};
    example e = {.threads = trial_one_in(t, 3) ? NULL : &backwards};
    choose_shape(t, &e, most_elements);
    choose_encoding(t, &e);
    e.x.type = (qnt_type)(QNT_FLOAT32 + trial_below(t, 4));
    void *data = test_malloc(e.n * qnt_element_size(e.x.type));
    e.x.data = data;
    e.values = test_malloc(e.n * sizeof(float));
    e.group_of = test_calloc(e.n, sizeof(size_t));
    find_groups(&e);
    const bool positive = trial_one_in(t, 4), specials = trial_one_in(t, 3);
    for (size_t i = 0; i < e.n; i++) {
        const float magnitude =
            specials && trial_one_in(t, 300) ? (i % 2 ? NAN : INFINITY) : input_float(t, -3, 4);
        qnt_store_real(data, i, e.x.type, positive || trial_one_in(t, 2) ? magnitude : -magnitude);
        e.values[i] = qnt_load_real(data, i, e.x.type);
    }
    return e;
}

static double model_round(const example *e, float x) {
    return e->encoding.ties == QNT_TIES_AWAY ? roundf(x) : rintf(x);
}

static void model_params(const example *e, float min, float max, float *scale, int32_t *zero_point) {
    if (e->encoding.scheme == QNT_SYMMETRIC) {
        *scale = fmaxf(-min, max) / (float)(e->qmax - e->middle);
        *zero_point = (int32_t)e->middle;
        return;
    }
    if (!e->encoding.keep_range || min == max) {
        min = fminf(min, 0);
        max = fmaxf(max, 0);
    }
    *scale = (max - min) / (float)(e->qmax - e->qmin);
    *zero_point = (int32_t)fmin(fmax(model_round(e, (float)e->qmin - min / *scale), e->qmin), e->qmax);
}

static int32_t model_code(const example *e, float x, float scale, int32_t zero_point) {
    const float quotient = e->encoding.reciprocal ? x * (1 / scale) : x / scale;
    return (int32_t)fmin(fmax((isnan(x) ? 0 : model_round(e, quotient)) + zero_point, e->qmin), e->qmax);
}

/* False if some group has no finite value, and so no parameters. */
static bool check_params(const example *e, float *scales, int32_t *zero_points) {
    const size_t bytes = e->groups * sizeof(float);
    float *mins = test_malloc(bytes), *maxs = test_malloc(bytes), *found_mins = test_malloc(bytes),
          *found_maxs = test_malloc(bytes);
    for (size_t group = 0; group < e->groups; group++) {
        mins[group] = INFINITY;
        maxs[group] = -INFINITY;
    }
    size_t nonfinite = 0, counted = 0;
    for (size_t i = 0; i < e->n; i++) {
        const float finite = isfinite(e->values[i]) ? e->values[i] : NAN;
        nonfinite += isnan(finite) != 0;
        mins[e->group_of[i]] = fminf(mins[e->group_of[i]], finite);
        maxs[e->group_of[i]] = fmaxf(maxs[e->group_of[i]], finite);
    }
    qnt_status expected = QNT_OK;
    for (size_t group = 0; group < e->groups; group++)
        expected = mins[group] > maxs[group] ? QNT_ERROR_EMPTY : expected;

    assert_ok(qnt_count_nonfinite(&e->x, &counted, e->threads));
    assert_int_equal(counted, nonfinite);
    assert_int_equal(qnt_minmax(&e->x, &e->encoding, found_mins, found_maxs, e->groups, e->threads),
                     expected);
    assert_memory_equal(found_mins, mins, bytes);
    assert_memory_equal(found_maxs, maxs, bytes);
    assert_int_equal(qnt_choose_params(&e->x, &e->encoding, scales, zero_points, e->groups, e->threads),
                     expected);
    for (size_t group = 0; expected == QNT_OK && group < e->groups; group++) {
        float scale = 0;
        int32_t zero_point = 0;
        model_params(e, mins[group], maxs[group], &scale, &zero_point);
        assert_true(scales[group] == scale && zero_points[group] == zero_point);
    }
    test_free(mins);
    test_free(maxs);
    test_free(found_mins);
    test_free(found_maxs);
    return expected == QNT_OK;
}

static void check_codes(const example *e, float *scales, int32_t *zero_points) {
    const qnt_type code = e->encoding.type, real = e->x.type;
    const size_t code_bytes = e->n * qnt_element_size(code), real_bytes = e->n * qnt_element_size(real);
    void *codes = test_malloc(code_bytes), *reals = test_malloc(real_bytes),
         *found = test_malloc(e->n * sizeof(double));
    for (size_t i = 0; i < e->n; i++) {
        const size_t group = e->group_of[i];
        const int32_t q = model_code(e, e->values[i], scales[group], zero_points[group]);
        qnt_store_code(codes, i, code, q);
        qnt_store_real(reals, i, real, (float)((double)q - zero_points[group]) * scales[group]);
    }
    qnt_tensor quantized = e->x, in_place = e->x;
    quantized.data = codes;
    quantized.type = code;
    in_place.data = found;

    assert_ok(qnt_quantize(&e->x, &e->encoding, scales, zero_points, e->groups, found, e->threads));
    assert_memory_equal(found, codes, code_bytes);
    assert_ok(
        qnt_dequantize(&quantized, &e->encoding, scales, zero_points, e->groups, real, found, e->threads));
    assert_memory_equal(found, reals, real_bytes);
    memcpy(found, e->x.data, real_bytes);
    assert_ok(qnt_fake_quantize(&in_place, &e->encoding, scales, zero_points, e->groups, found, e->threads));
    assert_memory_equal(found, reals, real_bytes);

    float *dynamic_scales = test_malloc(e->groups * sizeof(float));
    int32_t *dynamic_zero_points = test_malloc(e->groups * sizeof(int32_t));
    assert_ok(qnt_quantize_dynamic(&e->x, &e->encoding, dynamic_scales, dynamic_zero_points, e->groups, found,
                                   e->threads));
    assert_memory_equal(found, codes, code_bytes);
    assert_memory_equal(dynamic_scales, scales, e->groups * sizeof(float));
    assert_memory_equal(dynamic_zero_points, zero_points, e->groups * sizeof(int32_t));
    test_free(dynamic_scales);
    test_free(dynamic_zero_points);
    test_free(codes);
    test_free(reals);
    test_free(found);
}

static void check_examples(size_t count, size_t most_elements) {
    size_t quantized = 0;
    for (size_t seed = 0; seed < count; seed++) {
        trial t = {.random_state = seed * most_elements};
        const example e = make_example(&t, most_elements);
        size_t groups = 0;
        assert_ok(qnt_group_count(&e.x, &e.encoding, &groups));
        assert_int_equal(groups, e.groups);
        float *scales = test_malloc(groups * sizeof(float));
        int32_t *zero_points = test_malloc(groups * sizeof(int32_t));
        if (check_params(&e, scales, zero_points)) {
            check_codes(&e, scales, zero_points);
            quantized++;
        }
        test_free(scales);
        test_free(zero_points);
        test_free((void *)e.x.data);
        test_free(e.values);
        test_free(e.group_of);
    }
    assert_true(quantized > count / 2);
}

TEST(small_tensors_match_the_model) { check_examples(3000, 10000); }

TEST(tensors_of_several_tasks_match_the_model) { check_examples(40, 400000); }
