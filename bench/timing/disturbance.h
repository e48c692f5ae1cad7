/* Repeats or marks the cases that were timed while the compute loop ran slower than at its best. */
#ifndef QNT_BENCH_TIMING_DISTURBANCE_H
#define QNT_BENCH_TIMING_DISTURBANCE_H

#include <jansson.h>
#include <stdbool.h>

/* One timing of one case. Times are in nanoseconds. */
typedef struct timed_case {
    json_t *rows;                     /* owned; empty if the case did not apply, or failed */
    double loop_median, loop_fastest; /* of the compute loop, in turns with the case; 0 without rows */
    double duration;
} timed_case;

typedef timed_case case_timer(void *context, size_t index);

/* Times the worst cases again, for about a third of the time that all took, and keeps each one's calmer
 * timing. Then marks the rows that are still disturbed, and adds a warning to the results' context. */
void disturbance_settle(timed_case *cases, size_t count, case_timer *time_again, void *timer_context,
                        json_t *context);

#endif
