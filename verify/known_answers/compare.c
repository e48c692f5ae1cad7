/* Compares what a case gave with what it expects. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "verify/known_answers/op.h"

typedef struct comparison {
    const op_case *c;
    op_precision precision;
    char path[256];
} comparison;

static bool failed_to_match(const comparison *state, const json_t *actual, const json_t *expected) {
    const size_t flags =
        JSON_ENCODE_ANY | JSON_COMPACT | JSON_REAL_PRECISION(state->precision == OP_F32 ? 9 : 17);
    char *got = json_dumps(actual, flags), *want = json_dumps(expected, flags);
    failed(state->c->why, "%s is %.300s, expected %.300s", state->path, got ? got : "absent",
           want ? want : "nothing");
    free(got);
    free(want);
    return false;
}

static bool same_number(const comparison *state, const json_t *actual, const json_t *expected,
                        double tolerance) {
    if (json_is_integer(actual) && json_is_integer(expected) && tolerance == 0)
        return json_equal(actual, expected);
    const double want = json_number_value(expected);
    return fabs(json_number_value(actual) -
                (json_is_real(actual) && state->precision == OP_F32 ? (float)want : want)) <= tolerance;
}

/* The depth is that of a handler's result, a few levels. NOLINTNEXTLINE(misc-no-recursion) */
static bool same_value(comparison *state, const json_t *actual, const json_t *expected, double tolerance) {
    const size_t used = strlen(state->path), left = sizeof state->path - used;
    if (json_is_number(actual) && json_is_number(expected))
        return same_number(state, actual, expected, tolerance) || failed_to_match(state, actual, expected);
    if (json_is_array(actual) && json_is_array(expected) &&
        json_array_size(actual) == json_array_size(expected)) {
        for (size_t i = 0; i < json_array_size(actual); i++) {
            snprintf(state->path + used, left, "[%zu]", i);
            if (!same_value(state, json_array_get(actual, i), json_array_get(expected, i), tolerance))
                return false;
        }
        return true;
    }
    if (json_is_object(actual) && json_is_object(expected) &&
        json_object_size(actual) == json_object_size(expected)) {
        const char *key = NULL;
        const json_t *value = NULL;
        json_object_foreach((json_t *)actual, key, value) {
            const bool tolerant = state->c->tolerant_key && strcmp(key, state->c->tolerant_key) == 0;
            snprintf(state->path + used, left, ".%s", key);
            if (!same_value(state, value, json_object_get(expected, key),
                            tolerant ? state->c->tolerance : tolerance))
                return false;
        }
        return true;
    }
    return json_equal(actual, expected) || failed_to_match(state, actual, expected);
}

bool op_compare(const op_case *c, op_precision precision, const json_t *actual, const json_t *expected) {
    comparison state = {c, precision, "result"};
    return same_value(&state, actual, expected, c->tolerant_key ? 0 : c->tolerance);
}
