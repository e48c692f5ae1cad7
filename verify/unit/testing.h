/* What every unit test shares: cmocka, after the headers that it needs first, and a few conveniences. */
#ifndef VERIFY_UNIT_TESTING_H
#define VERIFY_UNIT_TESTING_H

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

#define TEST(name) static void name(void **state __attribute__((unused)))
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
