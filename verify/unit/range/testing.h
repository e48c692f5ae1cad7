/* What the tests in this folder share. */
#ifndef VERIFY_UNIT_RANGE_TESTING_H
#define VERIFY_UNIT_RANGE_TESTING_H

#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "quantkern.h"

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define assert_ok(call) assert_int_equal(call, QNT_OK)
#define FOR_EACH_TIER \
    for (size_t tier = 0; qnt_supported_isa(tier) && qnt_set_isa(qnt_supported_isa(tier)) == QNT_OK; tier++)

/* SplitMix64, from the same seed in every run. */
static inline uint64_t next_random(void) {
    static uint64_t state;
    uint64_t z = state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

static inline int32_t random_between(int32_t least, int32_t greatest) {
    return (int32_t)(least +
                     (int64_t)((next_random() >> 32) * (uint64_t)((int64_t)greatest - least + 1) >> 32));
}

#endif
