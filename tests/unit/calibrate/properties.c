/* What must not depend on how data is ordered, cut, shared out or stored. */
#include "tests/unit/calibrate/common.h"

static const qnt_calibration methods[] = {
    {.method = QNT_METHOD_MINMAX},
    {.method = QNT_METHOD_PERCENTILE, .percentile = 99.9},
    {.method = QNT_METHOD_PERCENTILE, .percentile = 99.9, .rule = QNT_RULE_NEAREST},
    {.method = QNT_METHOD_PERCENTILE, .percentile = 80, .rule = QNT_RULE_OUTWARD},
    {.method = QNT_METHOD_ENTROPY, .bins = 400},
    {.method = QNT_METHOD_MSE},
    {.method = QNT_METHOD_MOVING_AVERAGE, .alpha = 0.3, .count_clipped = true},
};
enum { MERGEABLE = COUNT(methods) - 1, MOST_CHANNELS = 5 };

static qnt_statistics statistics_of(const qnt_observer *observer, size_t channel) {
    qnt_statistics all[MOST_CHANNELS];
    assert_ok(qnt_observer_statistics(observer, NULL, all, qnt_observer_channels(observer), NULL));
    return all[channel];
}

static void assert_same_ranges(qnt_statistics a, qnt_statistics b) {
    a.mean = b.mean = 0;
    a.batches = b.batches = 0;
    assert_memory_equal(&a, &b, sizeof a);
}

static void observe_floats(qnt_observer *observer, const float *x, size_t n, const qnt_threads *threads) {
    assert_ok(qnt_observe(observer, &(qnt_tensor){x, QNT_FLOAT32, 1, {n}}, threads));
}

static void shuffle(trial *t, float *x, size_t n) {
    for (size_t i = n; i > 1; i--) {
        const size_t j = trial_below(t, i);
        const float moved = x[j];
        x[j] = x[i - 1];
        x[i - 1] = moved;
    }
}

/* Batches of random lengths go to random shards, which merge in a random tree, some by way of a file. */
static qnt_observer *observe_in_shards(trial *t, const qnt_calibration *calibration, const float *x,
                                       size_t n) {
    qnt_observer *shards[5] = {0};
    size_t count = 1 + trial_below(t, COUNT(shards));
    for (size_t i = 0; i < count; i++)
        shards[i] = new_observer(calibration);
    for (size_t first = 0, length; first < n; first += length) {
        length = trial_below(t, qnt_min_size(n - first, n / 4 + 1) + 1);
        observe_floats(shards[trial_below(t, count)], x + first, length, NULL);
    }
    for (; count > 1; count--) {
        qnt_observer *last = trial_one_in(t, 2) ? saved_and_loaded(shards[count - 1]) : shards[count - 1];
        assert_ok(qnt_observer_merge(shards[trial_below(t, count - 1)], last));
        qnt_observer_free(last);
    }
    return shards[0];
}

TEST(any_order_split_or_merge_gives_the_same_range) {
    for (uint64_t seed = 0; seed < 120; seed++) {
        trial t = {.random_state = seed};
        const qnt_calibration *calibration = &methods[seed % MERGEABLE];
        const size_t n = 1 + trial_below(&t, (const size_t[]){20, 20000, 300000}[trial_below(&t, 3)]);
        float *x = random_values(&t, n);
        qnt_observer *whole = new_observer(calibration);
        observe_floats(whole, x, n, NULL);
        shuffle(&t, x, n);
        qnt_observer *merged = observe_in_shards(&t, calibration, x, n);
        assert_same_ranges(statistics_of(whole, 0), statistics_of(merged, 0));
        qnt_observer_free(whole);
        qnt_observer_free(merged);
        free(x);
    }
}

TEST(each_channel_is_like_a_tensor_even_in_parts) {
    for (uint64_t seed = 0; seed < 140; seed++) {
        trial t = {.random_state = seed};
        qnt_calibration calibration = methods[seed % COUNT(methods)];
        const size_t inner = (const size_t[]){1, 1, 3, 49, 255, 700}[trial_below(&t, 6)];
        const size_t channels = 1 + trial_below(&t, MOST_CHANNELS),
                     outer = 1 + trial_below(&t, 2000 / inner + 2);
        const size_t n = outer * channels * inner;
        float *x = random_values(&t, n), *slice = malloc(n * sizeof *slice);
        qnt_observer *alone = new_observer(&calibration);
        calibration.per_channel = true;
        calibration.axis = seed % 2 ? 1 : -2;
        qnt_observer *together = new_observer(&calibration);
        for (size_t first = 0, length; first < n; first += length) {
            length = 1 + trial_below(&t, n - first);
            const qnt_tensor part = {x + first, QNT_FLOAT32, 3, {outer, channels, inner}};
            assert_ok(qnt_observe_part(together, &part, first, length, NULL));
            together = saved_and_loaded(together);
        }
        for (size_t channel = 0; channel < channels; channel++) {
            for (size_t row = 0; row < outer; row++)
                memcpy(slice + row * inner, x + (row * channels + channel) * inner, inner * sizeof *x);
            qnt_observer_reset(alone);
            observe_floats(alone, slice, outer * inner, NULL);
            assert_same_ranges(statistics_of(alone, 0), statistics_of(together, channel));
            assert_int_equal(statistics_of(alone, 0).batches, statistics_of(together, channel).batches);
        }
        qnt_observer_free(alone);
        qnt_observer_free(together);
        free(slice);
        free(x);
    }
}

static void assert_threads_change_nothing(const qnt_calibration *calibration, const qnt_tensor *x,
                                          const qnt_threads *threads) {
    const qnt_encoding encoding = {.granularity = calibration->per_channel ? QNT_PER_AXIS : QNT_PER_TENSOR,
                                   .axis = 1};
    uint8_t *saved[2];
    size_t sizes[2];
    float ends[2][4][MOST_CHANNELS] = {0};
    for (size_t run = 0; run < 2; run++) {
        const qnt_threads *lent = run ? threads : NULL;
        qnt_observer *observer = new_observer(calibration);
        assert_ok(qnt_observe(observer, x, lent));
        const size_t count = qnt_observer_channels(observer);
        assert_ok(qnt_observer_ranges(observer, NULL, ends[run][0], ends[run][1], count, lent));
        assert_ok(qnt_calibrate(x, calibration, &encoding, ends[run][2], ends[run][3], count, lent));
        assert_memory_equal(ends[run][0], ends[run][2], 2 * sizeof ends[run][0]);
        saved[run] = saved_bytes(observer, &sizes[run]);
        qnt_observer_free(observer);
    }
    assert_memory_equal(ends[0], ends[1], sizeof ends[0]);
    assert_int_equal(sizes[0], sizes[1]);
    assert_true(memcmp(saved[0], saved[1], sizes[0]) == 0);
    free(saved[0]);
    free(saved[1]);
}

TEST(threads_change_no_bit) {
    trial t = {.random_state = 1};
    qnt_tensor x = {.type = QNT_FLOAT32, .rank = 3, .dims = {6500, MOST_CHANNELS, 100}};
    float *values = random_values(&t, x.dims[0] * x.dims[1] * x.dims[2]);
    x.data = values;
    for (size_t i = 0; i < 6; i++) {
        qnt_calibration calibration = methods[i / 2];
        calibration.per_channel = i % 2;
        calibration.axis = 1;
        assert_threads_change_nothing(&calibration, &x, three_threads());
    }
    free(values);
}

/* Merging with a copy doubles the counts, which carries through every digit. */
TEST(counts_reach_two_to_the_62) {
    qnt_observer *observer =
        new_observer(&(qnt_calibration){.method = QNT_METHOD_PERCENTILE, .percentile = 70});
    observe_floats(observer, (const float[]){1, 1, 1, 2}, 4, NULL);
    for (int bits = 2; bits <= 62; bits++) {
        const qnt_statistics found = statistics_of(observer, 0);
        assert_true(found.finite == (uint64_t)1 << bits && found.clipped == found.finite / 4);
        assert_true(found.max == 1 && found.mean == 1.25);
        qnt_observer *copy = new_observer(qnt_observer_calibration(observer));
        assert_ok(qnt_observer_merge(copy, observer));
        copy = saved_and_loaded(copy);
        assert_int_equal(qnt_observer_merge(observer, copy), bits < 62 ? QNT_OK : QNT_ERROR_TOO_LARGE);
        qnt_observer_free(copy);
    }
    qnt_observer_free(observer);
}
