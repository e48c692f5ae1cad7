/* Threads race to make the library's first call. ThreadSanitizer runs this too. */
#include <pthread.h>
#include <sched.h>

#include "dispatch/dispatch.h"
#include "tests/unit/testing.h"

enum { RACERS = 4, ROUNDS = 100, LENGTH = 100 };

typedef struct racer {
    atomic_int *waiting;
    const char *tier_to_set;
    bool right;
} racer;

static void *race(void *argument) {
    racer *self = argument;
    float x[LENGTH];
    int8_t expected[LENGTH], q[LENGTH];
    for (int i = 0; i < LENGTH; i++) {
        x[i] = (float)i / 4;
        expected[i] = (int8_t)(i - 3);
    }
    /* Relaxed, so that the starting line itself orders nothing. */
    atomic_fetch_sub_explicit(self->waiting, 1, memory_order_relaxed);
    while (atomic_load_explicit(self->waiting, memory_order_relaxed) > 0)
        sched_yield();
    self->right = (!self->tier_to_set || qnt_set_isa(self->tier_to_set) == QNT_OK) &&
                  qnt_quantize_f32_i8(x, q, LENGTH, 0.25F, -3) == QNT_OK && memcmp(q, expected, LENGTH) == 0;
    return NULL;
}

static void run_race(const char *tier_to_set) {
    qnt_use_kernels(NULL);
    atomic_int waiting = RACERS;
    racer racers[RACERS];
    pthread_t threads[RACERS];
    for (int i = 0; i < RACERS; i++) {
        racers[i] = (racer){.waiting = &waiting, .tier_to_set = i == 1 ? tier_to_set : NULL};
        assert_int_equal(pthread_create(&threads[i], NULL, race, &racers[i]), 0);
    }
    for (int i = 0; i < RACERS; i++)
        pthread_join(threads[i], NULL);
    for (int i = 0; i < RACERS; i++)
        assert_true(racers[i].right);
}

TEST(racers_get_right_answers_and_the_default_tier) {
    for (int round = 0; round < ROUNDS; round++) {
        run_race(NULL);
        const char *chosen = qnt_isa();
        assert_ok(qnt_set_isa(NULL));
        assert_string_equal(chosen, qnt_isa());
    }
}

TEST(a_racing_first_call_does_not_undo_set_isa) {
    for (int round = 0; round < ROUNDS; round++) {
        run_race("scalar");
        assert_string_equal(qnt_isa(), "scalar");
    }
}
