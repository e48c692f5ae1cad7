#include "support/pool.h"
#include "tests/unit/testing.h"

static struct CMUnitTest tests[100];
static size_t test_count;
static qnt_threads pool;

void add_test(struct CMUnitTest test) {
    assert_true(test_count < COUNT(tests));
    tests[test_count++] = test;
}

const qnt_threads *three_threads(void) {
    if (!pool.workers)
        pool = pool_start(3);
    return &pool;
}

/* Weak, for a program that makes its own list. */
__attribute__((weak)) int main(void) {
    const int failures = _cmocka_run_group_tests("tests", tests, test_count, NULL, NULL);
    pool_stop(&pool);
    return failures || test_count == 0;
}
