/* What every unit test shares: cmocka, after the headers that it needs first, and a few conveniences. */
#ifndef TESTS_UNIT_TESTING_H
#define TESTS_UNIT_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "quantkern.h"
#include "verify/trial.h"

#include <cmocka.h>

/* cmocka 2 deprecates the only name that cmocka 1 has. */
#ifdef assert_uint_in_range
#undef assert_in_range
#define assert_in_range assert_uint_in_range
#endif

void add_test(struct CMUnitTest test);

/* Defines a test and adds it to those that main.c runs, in the order of the file. */
#define TEST(name) TEST_BETWEEN(name, NULL, NULL)
#define TEST_BETWEEN(name, set_up, tear_down)                                                  \
    static void name(void **state);                                                            \
    __attribute__((constructor(1000 + __LINE__))) static void add_##name(void) {               \
        add_test((struct CMUnitTest)cmocka_unit_test_setup_teardown(name, set_up, tear_down)); \
    }                                                                                          \
    static void name(void **state __attribute__((unused)))

/* A pool that starts at its first use. */
const qnt_threads *three_threads(void);

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal(call, QNT_OK)

static inline bool switch_to_tier(size_t index) {
    const char *name = qnt_supported_isa(index);
    if (name)
        assert_ok(qnt_set_isa(name));
    return name != NULL;
}

/* Each tier that this CPU runs, numbered by `tier`. The best stays in use afterwards. */
#define FOR_EACH_TIER for (size_t tier = 0; switch_to_tier(tier); tier++)

/* One random sequence for the whole program, the same in every run. */
static inline trial *shared_trial(void) {
    static trial t;
    return &t;
}

static inline uint64_t next_random(void) { return trial_random(shared_trial()); }
static inline size_t random_below(size_t bound) { return trial_below(shared_trial(), bound); }

static inline int32_t random_between(int32_t least, int32_t greatest) {
    return trial_between(shared_trial(), least, greatest);
}

#endif
