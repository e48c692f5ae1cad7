/* What becomes of disturbed cases, with made-up timings. */
#include "bench/timing/disturbance.h"

#include "tests/unit/testing.h"

enum { CASES = 9 };

typedef struct retrial {
    double loop;
    size_t count, order[CASES];
} retrial;

static timed_case timing(double loop, const char *name) {
    return (timed_case){json_pack("[{ss}]", "name", name), loop, loop, 1};
}

static timed_case time_again(void *context, size_t index) {
    retrial *again = context;
    assert_true(again->count < CASES);
    again->order[again->count++] = index;
    return timing(again->loop, "second");
}

/* `expected` has a letter for each case: f or s for the first or second timing, in capitals if it is marked.
 */
static void assert_settled(const double loops[CASES], retrial *again, const char *expected,
                           const char *warning) {
    timed_case cases[CASES];
    for (size_t i = 0; i < CASES; i++)
        cases[i] = loops[i] ? timing(loops[i], "first") : (timed_case){.rows = json_array(), .duration = 1};
    json_t *context = json_pack("{s[]}", "warnings");
    disturbance_settle(cases, CASES, time_again, again, context);
    char found[CASES + 1] = "";
    for (size_t i = 0; i < CASES; i++) {
        const json_t *row = json_array_get(cases[i].rows, 0);
        const bool second = row && *json_string_value(json_object_get(row, "name")) == 's';
        found[i] = (!row ? "--" : json_object_get(row, "disturbed") ? "FS" : "fs")[second];
        json_decref(cases[i].rows);
    }
    assert_string_equal(found, expected);
    const json_t *warnings = json_object_get(context, "warnings");
    assert_int_equal(json_is_true(json_object_get(context, "disturbed")), warning != NULL);
    assert_int_equal(json_array_size(warnings), warning != NULL);
    assert_true(!warning || strstr(json_string_value(json_array_get(warnings, 0)), warning));
    json_decref(context);
}

TEST(a_calm_run_is_left_alone) {
    retrial again = {0};
    assert_settled((double[CASES]){100, 110, 104, 0, 101, 100, 100, 100, 100}, &again, "fff-fffff", NULL);
    assert_int_equal(again.count, 0);
}

TEST(a_busy_spell_is_timed_again_worst_first) {
    retrial again = {.loop = 102};
    assert_settled((double[CASES]){100, 140, 160, 100, 100, 100, 100, 100, 100}, &again, "fssffffff", NULL);
    assert_true(again.count == 2 && again.order[0] == 2);
}

TEST(a_neighbour_that_stays_is_marked_within_bounded_time) {
    retrial again = {.loop = 158};
    assert_settled((double[CASES]){100, 0, 151, 152, 153, 154, 155, 156, 170}, &again, "f-FFFFFFS",
                   "7 of 8 cases, a fixed loop took up to 1.6 times");
    assert_true(again.count == 3 || again.count == 4);
}
