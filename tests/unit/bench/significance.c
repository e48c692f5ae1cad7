/* The statistics of a paired comparison, on made-up timings. */
#include "bench/compare/significance.h"
#include "tests/unit/testing.h"

enum { ROWS = 50 };
static compared_row rows[ROWS];
static row_samples entries[ROWS];

static double noise(double width) {
    static uint64_t index;
    return width * ((double)(bench_random(index++) >> 11) * 0x1p-52 - 1);
}

static void simulate_call(size_t row, double nanoseconds, double change, double self_change, double width) {
    entries[row] = (row_samples){.row = &rows[row], .count = processes_needed(ROWS)};
    for (size_t i = 0; i < entries[row].count; i++) {
        entries[row].changes[i] = change + noise(width);
        entries[row].self_changes[i] = self_change + noise(0.001);
        entries[row].old_times[i] = nanoseconds;
    }
}

static void simulate(size_t row, double change, double self_change, double width) {
    simulate_call(row, 5000, change, self_change, width);
}

TEST(the_interval_is_the_sign_tests) {
    double values[20];
    for (size_t i = 0; i < 20; i++)
        values[i] = (double)(i * 7 % 20 + 1);
    /* Twice the binomial tail of 20 is 0.041 up to 5, 0.012 up to 4 and 0.0026 up to 3. */
    const interval usual = median_interval(values, 20, 0.05), strict = median_interval(values, 20, 0.01);
    assert_true(usual.low == 6 && usual.middle == 10.5 && usual.high == 15);
    assert_true(strict.low == 4 && strict.high == 17);
    assert_true(isinf(median_interval(values, 5, 0.05).low));
}

TEST(all_four_verdicts) {
    simulate(0, 0.05, 0, 0.01);
    simulate(1, -0.05, 0, 0.01);
    simulate(2, 0.01, 0, 0.01);
    simulate(3, 0.03, 0, 0.05);
    judge_significance(entries, 4, 0.03);
    assert_int_equal(rows[0].verdict, VERDICT_SLOWER);
    assert_int_equal(rows[1].verdict, VERDICT_FASTER);
    assert_int_equal(rows[2].verdict, VERDICT_SAME);
    assert_int_equal(rows[3].verdict, VERDICT_INCONCLUSIVE);
    assert_true(smallest_visible_change(&rows[3]) > smallest_visible_change(&rows[2]));
}

TEST(a_library_that_differs_from_itself_raises_the_bar) {
    simulate(0, 0.05, -0.08, 0.01);
    judge_significance(entries, 1, 0.03);
    assert_int_equal(rows[0].verdict, VERDICT_INCONCLUSIVE);
}

TEST(a_short_call_must_change_by_more_than_its_placement_can_explain) {
    simulate_call(0, 400, 0.04, 0, 0.002);
    simulate_call(1, 1000, 0.04, 0, 0.002);
    simulate_call(2, 10, 0.06, 0, 0.002);
    judge_significance(entries, 3, 0.01);
    assert_int_equal(rows[0].verdict, VERDICT_INCONCLUSIVE);
    assert_int_equal(rows[1].verdict, VERDICT_SLOWER);
    assert_int_equal(rows[2].verdict, VERDICT_SLOWER);
}

TEST(two_stray_processes_hide_nothing) {
    for (size_t row = 0; row < ROWS; row++)
        simulate(row, row ? 0 : 0.05, 0, 0.01);
    entries[0].changes[3] = entries[0].changes[8] = -1;
    judge_significance(entries, ROWS, 0.03);
    assert_int_equal(rows[0].verdict, VERDICT_SLOWER);
}

/* The worst case: every row is exactly at the threshold. Without the correction, half the runs would alarm.
 */
TEST(many_rows_do_not_add_false_alarms) {
    size_t alarms = 0;
    for (size_t run = 0; run < 200; run++) {
        for (size_t row = 0; row < ROWS; row++)
            simulate(row, 0.03, 0, 0.02);
        judge_significance(entries, ROWS, 0.03);
        for (size_t row = 0; row < ROWS; row++)
            alarms += rows[row].verdict == VERDICT_SLOWER;
    }
    assert_in_range(alarms, 0, 10);
}
