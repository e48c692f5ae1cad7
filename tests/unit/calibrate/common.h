/* What the calibration tests share. */
#ifndef TESTS_UNIT_CALIBRATE_COMMON_H
#define TESTS_UNIT_CALIBRATE_COMMON_H

#include "tests/unit/testing.h"

/* One kind of data for each call, sometimes sprinkled with non-finite values. */
static inline float *random_values(trial *t, size_t n) {
    float *x = malloc((n + 1) * sizeof *x);
    assert_non_null(x);
    const size_t kind = trial_below(t, 6), one_special_in = trial_one_in(t, 2) ? 2 + trial_below(t, 300) : 0;
    for (size_t i = 0; i < n; i++) {
        const float bell = (float)trial_between(t, -30000, 30000) * (float)trial_between(t, 0, 1000) * 1e-7F;
        switch (kind) {
        case 0: x[i] = bell; break;
        case 1: x[i] = bell > 0 ? bell : -0.0F; break;
        case 2: x[i] = (float)trial_between(t, -1, 1) * 0.3F; break;
        case 3: x[i] = ldexpf(bell, trial_between(t, -140, 120)); break;
        case 4: x[i] = ldexpf(bell, (int)(i * 60 / n) - 30); break;
        default: x[i] = (float)i;
        }
        if (one_special_in && trial_one_in(t, one_special_in))
            x[i] = (const float[]){NAN, INFINITY, -INFINITY}[trial_below(t, 3)];
    }
    return x;
}

static inline qnt_observer *new_observer(const qnt_calibration *calibration) {
    qnt_observer *observer = NULL;
    assert_ok(qnt_observer_create(calibration, &observer));
    return observer;
}

static inline uint8_t *saved_bytes(const qnt_observer *observer, size_t *size) {
    assert_ok(qnt_observer_save(observer, NULL, 0, size));
    uint8_t *bytes = malloc(*size);
    assert_ok(qnt_observer_save(observer, bytes, *size, size));
    return bytes;
}

/* Frees the original. */
static inline qnt_observer *saved_and_loaded(qnt_observer *observer) {
    size_t size;
    uint8_t *bytes = saved_bytes(observer, &size);
    qnt_observer_free(observer);
    assert_ok(qnt_observer_load(bytes, size, &observer));
    free(bytes);
    return observer;
}

#endif
