/* Bad options, merges and states are refused, and change nothing. */
#include <stdio.h>

#include "quant/calibrate/state.h"
#include "tests/unit/calibrate/common.h"

static const float values[] = {1, -2, 3, NAN, 5, 0};
static const qnt_tensor two_by_three = {values, QNT_FLOAT32, 2, {2, 3}};
static const qnt_tensor three_by_two = {values, QNT_FLOAT32, 2, {3, 2}};
static const qnt_calibration by_column = {.method = QNT_METHOD_ENTROPY, .per_channel = true, .axis = 1};

TEST(bad_calibrations) {
    const qnt_calibration bad[] = {
        {.method = 5},
        {.method = QNT_METHOD_MOVING_AVERAGE},
        {.method = QNT_METHOD_MOVING_AVERAGE, .alpha = NAN},
        {.method = QNT_METHOD_PERCENTILE, .percentile = 49.9},
        {.method = QNT_METHOD_PERCENTILE, .percentile = 99, .rule = 3},
        {.method = QNT_METHOD_ENTROPY, .bins = QNT_MAX_BINS + 1},
        {.reserved = {0, 0, 0, 1}},
    };
    for (size_t i = 0; i < COUNT(bad); i++) {
        qnt_observer *observer = NULL;
        float min = 7, max = 7;
        assert_int_equal(qnt_observer_create(&bad[i], &observer), QNT_ERROR_OPTION);
        assert_int_equal(qnt_calibrate(&two_by_three, &bad[i], NULL, &min, &max, 1, NULL), QNT_ERROR_OPTION);
        assert_true(!observer && min == 7 && max == 7);
    }
}

TEST(bad_batches_and_queries) {
    qnt_observer *observer = new_observer(&by_column);
    float mins[3], maxs[3];
    assert_int_equal(qnt_observer_ranges(observer, NULL, mins, maxs, 3, NULL), QNT_ERROR_EMPTY);
    assert_ok(qnt_observe(observer, &(qnt_tensor){NULL, QNT_FLOAT32, 2, {0, 9}}, NULL));
    assert_ok(qnt_observe(observer, &two_by_three, NULL));
    assert_int_equal(qnt_observe(observer, &three_by_two, NULL), QNT_ERROR_SHAPE);
    assert_int_equal(qnt_observe(observer, &(qnt_tensor){values, QNT_FLOAT32, 1, {6}}, NULL), QNT_ERROR_AXIS);
    assert_int_equal(qnt_observe(observer, &(qnt_tensor){values, QNT_INT8, 2, {2, 3}}, NULL), QNT_ERROR_TYPE);
    assert_int_equal(qnt_observe_part(observer, &two_by_three, 4, 3, NULL), QNT_ERROR_SHAPE);
    assert_int_equal(qnt_observer_ranges(observer, NULL, mins, maxs, 2, NULL), QNT_ERROR_COUNT);
    assert_int_equal(qnt_observer_ranges(observer, &(qnt_encoding){.type = QNT_Q4_0}, mins, maxs, 3, NULL),
                     QNT_ERROR_TYPE);
    assert_ok(qnt_observer_ranges(observer, NULL, mins, maxs, 3, NULL));
    assert_memory_equal(mins, ((const float[]){1, -2, 0}), sizeof mins);
    assert_memory_equal(maxs, ((const float[]){1, 5, 3}), sizeof maxs);

    float scales[3];
    int32_t zero_points[3];
    assert_int_equal(qnt_observer_choose_params(observer, NULL, scales, NULL, 3, NULL), QNT_ERROR_NULL);
    assert_ok(qnt_observer_choose_params(observer, NULL, scales, zero_points, 3, NULL));
    assert_true(scales[1] == 7.0F / 255 && zero_points[1] == -55);

    qnt_observer_reset(observer);
    assert_ok(qnt_observe(observer, &three_by_two, NULL));
    qnt_observer_free(observer);
}

static qnt_status merge_fresh(qnt_calibration into, qnt_calibration from) {
    qnt_observer *a = new_observer(&into), *b = new_observer(&from);
    const qnt_status status = qnt_observer_merge(a, b);
    assert_int_not_equal(qnt_observer_merge(a, a), QNT_OK);
    qnt_observer_free(a);
    qnt_observer_free(b);
    return status;
}

TEST(only_like_states_merge) {
    const qnt_calibration average = {.method = QNT_METHOD_MOVING_AVERAGE, .alpha = 0.5};
    const qnt_calibration mse = {.method = QNT_METHOD_MSE}, entropy = {.method = QNT_METHOD_ENTROPY};
    assert_ok(merge_fresh(mse, entropy));
    assert_int_equal(merge_fresh(average, average), QNT_ERROR_ORDER_DEPENDENT);
    assert_int_equal(merge_fresh(mse, (qnt_calibration){0}), QNT_ERROR_MISMATCH);
    assert_int_equal(merge_fresh(entropy, by_column), QNT_ERROR_MISMATCH);
}

static void observe_named(qnt_observer_set *set, const char *name, const qnt_tensor *x) {
    qnt_observer *observer = NULL;
    assert_ok(qnt_observer_set_get(set, name, &observer));
    assert_ok(qnt_observe(observer, x, NULL));
}

TEST(sets_merge_whole_or_not_at_all) {
    qnt_observer_set *into = NULL, *from = NULL;
    const qnt_observer *found = NULL;
    assert_ok(qnt_observer_set_create(&by_column, &into));
    assert_ok(qnt_observer_set_create(&by_column, &from));
    observe_named(into, "999", &three_by_two);
    for (int i = 0; i < 1000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%d", i);
        observe_named(from, name, &two_by_three);
    }
    assert_int_equal(qnt_observer_set_merge(into, from), QNT_ERROR_SHAPE);
    assert_int_equal(qnt_observer_set_find(into, "0", &found), QNT_ERROR_NOT_FOUND);
    qnt_observer_set_reset(into);
    assert_ok(qnt_observer_set_merge(into, from));
    assert_int_equal(qnt_observer_set_size(into), 1000);
    assert_ok(qnt_observer_set_find(into, "999", &found));
    assert_int_equal(qnt_observer_channels(found), 3);
    qnt_observer_set_free(into);
    qnt_observer_set_free(from);
}

static qnt_status load_resealed(uint8_t *bytes, size_t size) {
    const uint32_t checksum = qnt_state_checksum(bytes, size - sizeof checksum);
    memcpy(bytes + size - sizeof checksum, &checksum, sizeof checksum);
    qnt_observer *observer = NULL;
    const qnt_status status = qnt_observer_load(bytes, size, &observer);
    qnt_observer_free(observer);
    return status;
}

TEST(damaged_states) {
    qnt_observer *observer = new_observer(&by_column), *loaded = NULL;
    qnt_observer_set *set = NULL;
    assert_ok(qnt_observe(observer, &two_by_three, NULL));
    size_t size, unchanged = 0;
    uint8_t *bytes = saved_bytes(observer, &size);
    assert_int_equal(qnt_observer_save(observer, bytes, size - 1, &unchanged), QNT_ERROR_BUFFER);
    assert_int_equal(qnt_observer_set_load(bytes, size, &set), QNT_ERROR_FORMAT);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= 1U << bit % 8;
        assert_int_equal(qnt_observer_load(bytes, size, &loaded), QNT_ERROR_FORMAT);
        bytes[bit / 8] ^= 1U << bit % 8;
        assert_int_equal(qnt_observer_load(bytes, bit / 8, &loaded), QNT_ERROR_FORMAT);
    }
    assert_true(!loaded && !set && unchanged == 0);
    bytes[QNT_STATE_MAGIC_BYTES]++;
    assert_int_equal(load_resealed(bytes, size), QNT_ERROR_VERSION);
    bytes[QNT_STATE_MAGIC_BYTES]--;
    assert_ok(load_resealed(bytes, size));
    while (--size >= QNT_STATE_CHECKSUM_BYTES)
        assert_int_equal(load_resealed(bytes, size), QNT_ERROR_FORMAT);
    free(bytes);
    qnt_observer_free(observer);
}
