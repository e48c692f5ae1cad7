/* How often each candidate is called. */
#include <math.h>

#include "bench/timing/measurement.h"

static const double millisecond = 1e6;

bool measurement_has_peers(const measurement *m) {
    const bench_task *task = &m->tiers[0].task;
    return peers_do(m->rules->peers, task->operation) ||
           (task->yardstick && peers_do(m->rules->peers, "quantize"));
}

/* A first call is cold, so short ones are measured again. */
static double warm_duration(const gbench_candidate *timing, double first) {
    double duration = first;
    for (size_t calls = 1; calls <= 4096 && duration * (double)calls < 0.2 * millisecond; calls *= 8) {
        const double start = bench_cpu_time();
        timing->repeat(timing->context, calls);
        duration = fmin(duration, (bench_cpu_time() - start) / (double)calls);
    }
    return fmax(duration, 1);
}

void measurement_schedule(const measurement *m, gbench_candidate *timing, double nanoseconds) {
    const bool quick = m->rules->quick, against_peers = measurement_has_peers(m);
    const double slice = (quick ? 1 : 2) * millisecond;
    const double allowance = (quick ? 40 : 120) * (against_peers ? 2 : 1) * millisecond;
    const double most = against_peers ? (quick ? 21 : 31) : (quick ? 7 : 11);
    const double duration = warm_duration(timing, nanoseconds);
    timing->calls = (size_t)ceil(slice / duration);
    timing->warm_up_calls = duration < slice ? 1 + timing->calls / 8 : 0;
    timing->repetitions = (size_t)fmax(3, fmin(most, allowance / duration));
}
