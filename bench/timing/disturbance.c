#include "bench/timing/disturbance.h"

#include <math.h>

#include "bench/timing/compute.h"

static double fastest_loop(const timed_case *cases, size_t count) {
    double fastest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        if (cases[i].loop_fastest > 0)
            fastest = fmin(fastest, cases[i].loop_fastest);
    }
    return fastest;
}

static void keep_calmer(timed_case *kept, timed_case again) {
    const bool calmer = json_array_size(again.rows) && again.loop_median < kept->loop_median;
    json_decref(calmer ? kept->rows : again.rows);
    if (calmer) {
        kept->rows = again.rows;
        kept->loop_median = again.loop_median;
    }
    if (again.loop_fastest > 0)
        kept->loop_fastest = fmin(kept->loop_fastest, again.loop_fastest);
}

static void repeat_worst(timed_case *cases, size_t count, case_timer *time_again, void *timer_context) {
    double allowance = 0;
    for (size_t i = 0; i < count; i++)
        allowance += cases[i].duration / 3;
    /* The bar only falls, so no case is repeated without end. */
    for (double bar = INFINITY; allowance > 0;) {
        size_t worst = count;
        for (size_t i = 0; i < count; i++) {
            if (cases[i].loop_median < bar &&
                (worst == count || cases[i].loop_median > cases[worst].loop_median))
                worst = i;
        }
        if (worst == count || cases[worst].loop_median <= COMPUTE_DISTURBED * fastest_loop(cases, count))
            return;
        bar = cases[worst].loop_median;
        const timed_case again = time_again(timer_context, worst);
        allowance -= again.duration;
        keep_calmer(&cases[worst], again);
    }
}

void disturbance_settle(timed_case *cases, size_t count, case_timer *time_again, void *timer_context,
                        json_t *context) {
    repeat_worst(cases, count, time_again, timer_context);
    const double fastest = fastest_loop(cases, count);
    size_t timed = 0, disturbed = 0;
    double worst = 0;
    for (const timed_case *one = cases; one < cases + count; one++) {
        timed += one->loop_median > 0;
        if (one->loop_median <= COMPUTE_DISTURBED * fastest)
            continue;
        disturbed++;
        worst = fmax(worst, one->loop_median / fastest);
        for (size_t i = 0; i < json_array_size(one->rows); i++)
            json_object_set_new(json_array_get(one->rows, i), "disturbed", json_true());
    }
    json_object_set_new(context, "disturbed", json_boolean(disturbed));
    if (disturbed)
        json_array_append_new(
            json_object_get(context, "warnings"),
            json_sprintf("disturbed: during %zu of %zu cases, a fixed loop took up to %.1f times "
                         "its best time",
                         disturbed, timed, worst));
}
