/* Exact percentiles against sorting. */
#include "tests/unit/calibrate/common.h"

static int compare_floats(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static uint32_t expected_bits(const float *sorted, size_t n, double percent) {
    return qnt_f32_bits(sorted[(size_t)roundf((float)percent / 100 * (float)(n - 1))] + 0.0F);
}

static void check_percentiles(trial *t, const float *x, size_t n, size_t tries) {
    float *sorted = malloc(n * sizeof *sorted);
    size_t finite = 0;
    for (size_t i = 0; i < n; i++) {
        sorted[finite] = x[i];
        finite += isfinite(x[i]) != 0;
    }
    qsort(sorted, finite, sizeof *sorted, compare_floats);
    for (size_t i = 0; i < tries; i++) {
        const double lower = (double)trial_below(t, 1001) * (trial_one_in(t, 2) ? 0.05 : 0.0005);
        const double upper = 100 - (double)trial_below(t, 1001) * (trial_one_in(t, 2) ? 0.05 : 0.0005);
        float min = 0, max = 0;
        const qnt_status status =
            qnt_percentile_range(&(qnt_tensor){x, QNT_FLOAT32, 1, {n}}, lower, upper, &min, &max);
        assert_int_equal(status, finite ? QNT_OK : QNT_ERROR_EMPTY);
        if (finite) {
            assert_int_equal(qnt_f32_bits(min), expected_bits(sorted, finite, lower));
            assert_int_equal(qnt_f32_bits(max), expected_bits(sorted, finite, upper));
        }
    }
    free(sorted);
}

/* Enough tries that some samples mislead, and some runs of pivots are unlucky. */
TEST(agrees_with_sorting_on_every_tier) {
    FOR_EACH_TIER {
        for (uint64_t seed = 0; seed < 120; seed++) {
            trial t = {.random_state = seed + 1000 * tier};
            const size_t n = 1 + trial_below(&t, (const size_t[]){40, 4000, 40000}[seed % 3]);
            float *x = random_values(&t, n);
            check_percentiles(&t, x, n, 25);
            free(x);
        }
    }
}

TEST(finite_values_may_hide_in_one_block) {
    trial t = {.random_state = 1};
    const size_t n = 50000;
    float *x = malloc(n * sizeof *x);
    for (size_t i = 0; i < n; i++)
        x[i] = i >= 20000 && i < 20900 ? (float)trial_below(&t, 1000) : NAN;
    check_percentiles(&t, x, n, 200);
    free(x);
}
