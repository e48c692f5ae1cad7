#include "verify/exhaustive/sweep.h"

#include <pthread.h>
#include <stdio.h>

#include "support/progress.h"

enum { PIECES_IN_TASK = 64, FEWEST_SAMPLED_PIECES = 64 };

typedef struct sweep_job {
    const sweep *sweep;
    const sweep_plan *plan;
    const char *label;
    size_t step, pieces;
    pthread_mutex_t lock; /* of the two below */
    size_t done;
    sweep_outcome outcome;
} sweep_job;

static uint64_t element_bits(const void *data, size_t i, qnt_type type) {
    uint64_t bits = 0;
    memcpy(&bits, qnt_source_at(data, i, type), qnt_element_size(type));
    return bits;
}

static sweep_mismatch find_mismatch(const sweep *s, const sweep_piece *piece, size_t number,
                                    const void *expected, const void *got) {
    size_t i = 0;
    while (element_bits(expected, i, s->output) == element_bits(got, i, s->output))
        i++;
    return (sweep_mismatch){.found = true,
                            .position = (uint64_t)number * PIECE_ELEMENTS + i,
                            .input = element_bits(piece->inputs, i, s->input),
                            .expected = element_bits(expected, i, s->output),
                            .got = element_bits(got, i, s->output),
                            .scale = piece->scales[i / piece->columns]};
}

/* Keeps the earliest, so that the report does not depend on the threads. */
static void record(sweep_job *job, size_t tier, sweep_mismatch mismatch) {
    pthread_mutex_lock(&job->lock);
    sweep_mismatch *first = &job->outcome.mismatches[tier];
    if (!first->found || mismatch.position < first->position)
        *first = mismatch;
    pthread_mutex_unlock(&job->lock);
}

static void check_piece(sweep_job *job, size_t number) {
    const sweep *s = job->sweep;
    sweep_piece piece;
    piece.columns = s->domain->columns;
    for (size_t row = 0; row < PIECE_ROWS; row++)
        piece.scales[row] = s->scale;
    s->domain->fill(&piece, number);

    _Alignas(64) uint8_t expected[PIECE_ELEMENTS * sizeof(float)], got[sizeof expected];
    const size_t bytes = PIECE_ROWS * piece.columns * qnt_element_size(s->output);
    s->call(s, qnt_native_kernels(QNT_TIER_scalar), &piece, expected);
    for (size_t tier = 0; tier < job->plan->tier_count; tier++) {
        /* Otherwise a kernel that skips an element would inherit the last tier's answer. */
        for (size_t i = 0; i < bytes; i++)
            got[i] = (uint8_t)~expected[i];
        s->call(s, job->plan->tiers[tier], &piece, got);
        if (memcmp(expected, got, bytes) != 0)
            record(job, tier, find_mismatch(s, &piece, number, expected, got));
    }
}

static void check_pieces(void *argument, size_t task, size_t worker) {
    (void)worker;
    sweep_job *job = argument;
    const size_t begin = task * PIECES_IN_TASK, end = qnt_min_size(begin + PIECES_IN_TASK, job->pieces);
    for (size_t i = begin; i < end; i++)
        check_piece(job, qnt_min_size(i * job->step, job->sweep->domain->pieces - 1));
    pthread_mutex_lock(&job->lock);
    job->done += end - begin;
    progress_show(job->done, job->pieces, job->label);
    pthread_mutex_unlock(&job->lock);
}

/* A small domain is thinned less, and by an odd step: it repeats its values every few pieces. */
static size_t sampling_step(const sweep_domain *domain, size_t sample) {
    const size_t longest = domain->pieces / FEWEST_SAMPLED_PIECES;
    return sample < longest ? sample : longest | 1;
}

sweep_outcome sweep_run(const sweep *s, const sweep_plan *plan, const char *label) {
    sweep_job job = {.sweep = s, .plan = plan, .label = label, .lock = PTHREAD_MUTEX_INITIALIZER};
    job.step = sampling_step(s->domain, plan->sample);
    job.pieces = qnt_divide_up(s->domain->pieces - 1, job.step) + 1;
    job.outcome.inputs = (uint64_t)job.pieces * PIECE_ROWS * s->domain->columns;
    plan->threads->parallel_for(plan->threads->context, qnt_divide_up(job.pieces, PIECES_IN_TASK),
                                check_pieces, &job);
    progress_clear();
    return job.outcome;
}

sweep_text sweep_describe(const sweep *s) {
    char scale[32] = "", codes[64] = "";
    if (s->scale != 0)
        snprintf(scale, sizeof scale, ", scale %.9g", (double)s->scale);
    if (s->rule.qmin != s->rule.qmax)
        snprintf(codes, sizeof codes, ", codes %d to %d, zero point %d", s->rule.qmin, s->rule.qmax,
                 s->zero_point);
    sweep_text words;
    snprintf(words.text, sizeof words.text, "%s%s%s%s%s", s->domain->name, scale, codes,
             s->rule.ties_away ? ", ties away" : "", s->rule.reciprocal ? ", reciprocal" : "");
    return words;
}
