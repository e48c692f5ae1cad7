#include "bench/compare/paired.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "bench/compare/significance.h"
#include "support/progress.h"

enum { MAX_RUNS = 3 };

/* After this many nanoseconds, a quick comparison follows up only rows that lean towards a change. */
static const double quick_patience = 12e9;

typedef struct pairing {
    paired_process *process;
    row_samples *entries;
    verdict *earlier; /* of the run before */
    bool *resting;    /* in this run, but not in its extension */
    comparison *result;
    bool quick;
    size_t processes; /* started so far */
    double started;
} pairing;

static size_t count_rows(const paired_request *request) {
    size_t count = 0;
    for (size_t i = 0; i < request->count; i++)
        count += (size_t)__builtin_popcount(request->workloads[i].tiers);
    return count;
}

static void list_rows(pairing *p, const paired_request *request) {
    size_t at = 0;
    for (const bench_workload *workload = request->workloads; workload < request->workloads + request->count;
         workload++) {
        for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
            if (!(workload->tiers >> tier & 1))
                continue;
            compared_row *row = p->entries[at].row = &p->result->rows[at];
            bench_row_name(workload, qnt_tier_name(tier), row->name);
            snprintf(row->family, sizeof row->family, "%s", workload->family);
            p->earlier[at] = VERDICT_INCONCLUSIVE;
            p->process->rows[at++] = (paired_row){.workload = workload, .tier = tier, .wanted = true};
        }
    }
}

/* The cases know only this command's tiers, and it may be built from NEW's source, with the same loss. */
static void list_lost_tiers(pairing *p) {
    for (size_t i = 0; i < p->process->lost_tier_count; i++) {
        if (qnt_set_isa(p->process->lost_tiers[i]) == QNT_OK)
            continue;
        compared_row *row = &p->result->rows[p->result->count++];
        *row = (compared_row){.verdict = VERDICT_ONLY_OLD, .note = "new: no such tier"};
        snprintf(row->name, sizeof row->name, "all/%s/all", p->process->lost_tiers[i]);
    }
}

/* False if both sides ran. */
static bool note_absence(const paired_row *found, compared_row *row) {
    const paired_side old = found->outcomes[SIDE_OLD] != BENCH_READY ? SIDE_OLD : SIDE_OLD_COPY;
    const bool in_old = found->outcomes[old] == BENCH_READY,
               in_new = found->outcomes[SIDE_NEW] == BENCH_READY;
    if (in_old && in_new)
        return false;
    row->verdict = found->outcomes[SIDE_NEW] == BENCH_BROKEN ? VERDICT_BROKEN
                   : in_new                                  ? VERDICT_ONLY_NEW
                   : in_old                                  ? VERDICT_ONLY_OLD
                                                             : VERDICT_NEITHER;
    snprintf(row->note, sizeof row->note, "%s: %s", in_new ? "old" : "new",
             found->failures[in_new ? old : SIDE_NEW]);
    return true;
}

static void collect(pairing *p) {
    for (size_t i = 0; i < p->process->count; i++) {
        paired_row *found = &p->process->rows[i];
        row_samples *entry = &p->entries[i];
        compared_row *row = &p->result->rows[i];
        if (!found->wanted)
            continue;
        row->bits_changed = found->bits_changed;
        if (note_absence(found, row)) {
            found->wanted = false;
            entry->count = 0;
            continue;
        }
        entry->changes[entry->count] = found->change;
        entry->self_changes[entry->count] = found->self_change;
        entry->old_times[entry->count++] = found->old_time;
    }
}

static bool is_cheap(const pairing *p, size_t index) {
    return p->process->rows[index].cost < 15 * p->process->nanoseconds;
}

static bool leans(const compared_row *row, double beyond) {
    return row->verdict == VERDICT_INCONCLUSIVE && fabs(row->change.middle) > beyond;
}

/* A costly row is run again only if it leans clearly towards a change. */
static bool deserves_another_run(const pairing *p, size_t index) {
    const compared_row *row = &p->result->rows[index];
    const bool patient = !p->quick || bench_real_time() - p->started < quick_patience;
    return leans(row, row->margin) || (row->verdict == VERDICT_INCONCLUSIVE && patient && is_cheap(p, index));
}

/* A change stands once two runs in a row find it. Returns the number of rows that need another run. */
static size_t settle(pairing *p, bool last) {
    size_t open = 0;
    for (size_t i = 0; i < p->process->count; i++) {
        compared_row *row = &p->result->rows[i];
        bool *wanted = &p->process->rows[i].wanted;
        p->entries[i].count = 0;
        if (!*wanted)
            continue;
        const bool changed = row->verdict == VERDICT_SLOWER || row->verdict == VERDICT_FASTER;
        *wanted = changed ? row->verdict != p->earlier[i] : deserves_another_run(p, i);
        p->earlier[i] = row->verdict;
        if (*wanted && last && changed) {
            snprintf(row->note, sizeof row->note, "%s in the last run only", verdict_name(row->verdict));
            row->verdict = VERDICT_INCONCLUSIVE;
        }
        open += *wanted;
    }
    return open;
}

static bool add_processes(pairing *p, size_t processes, const char *label, failure *why) {
    for (size_t i = 0; i < processes; i++) {
        progress_show(i, processes, label);
        if (!paired_process_run(p->process, why))
            return false;
        collect(p);
    }
    p->processes += processes;
    judge_significance(p->entries, p->process->count, p->result->threshold);
    return true;
}

/* With few processes, two or three disturbed ones hide a small change. So cheap rows that lean towards one
 * get more. */
static bool extend_run(pairing *p, size_t processes, failure *why) {
    bool any = false;
    for (size_t i = 0; i < p->process->count; i++) {
        bool *wanted = &p->process->rows[i].wanted;
        p->resting[i] = *wanted && !(is_cheap(p, i) && leans(&p->result->rows[i], p->result->threshold));
        *wanted &= !p->resting[i];
        any |= *wanted;
    }
    const bool ok = !any || add_processes(p, processes, "looking closer", why);
    for (size_t i = 0; i < p->process->count; i++)
        p->process->rows[i].wanted |= p->resting[i];
    return ok;
}

static bool run_once(pairing *p, size_t run, size_t open, failure *why) {
    /* The fewer rows are left, the longer each can have. */
    const double effort = run ? fmax(1, fmin(4, (double)(p->process->count + 16) / (double)(3 * open))) : 1;
    const size_t needed = processes_needed(open) + (p->quick ? 0 : 6) + (effort > 1 ? 10 : 0);
    const size_t processes = needed < MAX_PROCESSES ? needed : MAX_PROCESSES;
    p->process->nanoseconds = (p->quick ? 1e6 : 2.5e6) * effort;
    char label[64];
    snprintf(label, sizeof label, "%s %zu rows", run ? "confirming" : "comparing", open);
    return add_processes(p, processes, label, why) && extend_run(p, MAX_PROCESSES - processes, why);
}

static bool run_all(pairing *p, const paired_request *request, failure *why) {
    p->process->libraries[SIDE_OLD] = p->process->libraries[SIDE_OLD_COPY] = request->old;
    p->process->libraries[SIDE_NEW] = request->new;
    p->process->seed = bench_random((uint64_t)bench_real_time() ^ (uint64_t)getpid());
    bench_values_prepare();
    if (!paired_process_run(p->process, why)) /* no row is wanted yet, so this only loads the libraries */
        return false;
    list_rows(p, request);
    if (request->all_tiers)
        list_lost_tiers(p);
    if (!comparison_check_rules(p->result, why))
        return false;
    for (size_t run = 0, open = p->process->count; open && run < MAX_RUNS; run++) {
        if (!run_once(p, run, open, why))
            return false;
        open = settle(p, run + 1 == MAX_RUNS);
    }
    progress_clear();
    snprintf(p->result->note, sizeof p->result->note, "The two builds ran in turns, in %zu processes.",
             p->processes);
    return true;
}

bool compare_paired(const paired_request *request, comparison *result, failure *why) {
    const size_t count = result->count = count_rows(request);
    result->rows = calloc(count + MAX_LOST_TIERS, sizeof *result->rows);
    pairing p = {.process = paired_process_create(count),
                 .entries = calloc(count + 1, sizeof *p.entries),
                 .earlier = calloc(count + 1, sizeof *p.earlier),
                 .resting = calloc(count + 1, sizeof *p.resting),
                 .result = result,
                 .quick = request->quick,
                 .started = bench_real_time()};
    const bool ok = result->rows && p.process && p.entries && p.earlier && p.resting
                        ? run_all(&p, request, why)
                        : failed_memory(why);
    paired_process_destroy(p.process);
    free(p.entries);
    free(p.earlier);
    free(p.resting);
    return ok;
}
