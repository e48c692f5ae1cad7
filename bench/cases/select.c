#include "bench/case.h"

typedef struct select_state {
    __typeof__(qnt_percentile_range) *percentile_range;
    qnt_tensor x;
    const double *percentages;
    float *ends;
} select_state;

static qnt_status find_percentiles(void *state) {
    const select_state *s = state;
    return s->percentile_range(&s->x, s->percentages[0], s->percentages[1], s->ends, s->ends + 1);
}

static bench_call *set_up(bench_job *job) {
    select_state *s = bench_state(job, sizeof *s);
    s->percentile_range = BENCH_FUNCTION(job, qnt_percentile_range);
    s->x = (qnt_tensor){bench_input(job, QNT_FLOAT32, job->n, BENCH_VALUES), QNT_FLOAT32, 1, {job->n}};
    s->percentages = job->config;
    s->ends = bench_output(job, QNT_FLOAT32, 2);
    return find_percentiles;
}

static const double median[] = {50, 50};
static const double tail[] = {99.99, 99.99};
static const double both_tails[] = {0.01, 99.99};

/* Each times a whole exact percentile, under the name of the kernel that does most of it. */
static const bench_case cases[] = {
    {"select_filter_f32", set_up, .config = median},
    {"select_bounds_f32", set_up, .config = tail},
    {"select_bounds_f32", set_up, both_tails, "both", .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(select, cases);
