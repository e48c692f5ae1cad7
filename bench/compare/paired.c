#include "bench/compare/paired.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/compare/significance.h"
#include "support/progress.h"

enum { MAX_SERIES = 3, SUSPECT_ROUNDS = 16 };

/* A row that leans towards a change is a suspect. It may take this many nanoseconds of CPU time in all. */
static const double suspect_allowance = 10e9;

/* Any other undecided row may take this many steps, until a quick comparison has lost patience. */
static const double idle_allowance = 100, quick_patience = 12e9;

/* A row is measured in series of processes. A change stands once two series in a row find it. */
typedef struct row_history {
    size_t series;
    verdict earlier; /* of the series before */
    double cost;
} row_history;

typedef struct pairing {
    paired_process *process;
    row_samples *entries;
    row_history *histories;
    comparison *result;
    bool quick;
    double step;      /* the nanoseconds for which a process times a row at first */
    size_t processes; /* started so far */
    double cost;      /* of all rows */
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
            p->histories[at].earlier = VERDICT_INCONCLUSIVE;
            p->process->rows[at++] = (paired_row){.workload = workload, .tier = tier, .wanted = true};
        }
    }
}

/* The cases know only this command's tiers, and it may be built from NEW's source, with the same loss. */
static void list_lost_tiers(comparison *result, const library_facts *old, const library_facts *new) {
    for (size_t i = 0; i < old->tier_count; i++) {
        bool kept = qnt_set_isa(old->tiers[i]) == QNT_OK;
        for (size_t k = 0; k < new->tier_count; k++)
            kept |= strcmp(old->tiers[i], new->tiers[k]) == 0;
        if (kept)
            continue;
        compared_row *row = &result->rows[result->count++];
        *row = (compared_row){.verdict = VERDICT_ONLY_OLD, .note = "new: no such tier"};
        snprintf(row->name, sizeof row->name, "all/%s/all", old->tiers[i]);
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

static void collect(pairing *p, size_t index) {
    paired_row *found = &p->process->rows[index];
    row_samples *entry = &p->entries[index];
    compared_row *row = &p->result->rows[index];
    row->bits_changed = found->bits_changed;
    row->outputs = found->outputs;
    if (found->unrepeatable)
        snprintf(row->note, sizeof row->note, "OLD does not repeat its own bits");
    if (note_absence(found, row)) {
        found->wanted = false;
        entry->count = 0;
        return;
    }
    p->histories[index].cost += found->cost;
    p->cost += found->cost;
    entry->changes[entry->count] = found->change;
    entry->self_changes[entry->count] = found->self_change;
    entry->old_times[entry->count++] = found->old_time;
}

static bool is_suspect(const pairing *p, size_t index) {
    return p->histories[index].series || leans(&p->entries[index], p->result->threshold);
}

static bool deserves_more(const pairing *p, size_t index) {
    const double cost = p->histories[index].cost;
    if (is_suspect(p, index))
        return cost < suspect_allowance;
    return cost < idle_allowance * p->step && (!p->quick || p->cost < quick_patience);
}

/* Whether the row needs more processes, for this series or a new one. */
static bool stays_open(pairing *p, size_t index) {
    row_history *history = &p->histories[index];
    row_samples *entry = &p->entries[index];
    compared_row *row = &p->result->rows[index];
    if (row->verdict == VERDICT_INCONCLUSIVE)
        return entry->count < MAX_PROCESSES && deserves_more(p, index);
    if (row->verdict == VERDICT_SAME || row->verdict == history->earlier)
        return false;
    history->earlier = row->verdict;
    entry->count = 0;
    if (++history->series < MAX_SERIES)
        return true;
    row->verdict = VERDICT_INCONCLUSIVE;
    return false;
}

/* Returns the number of rows that stay open. */
static size_t settle(pairing *p) {
    judge_significance(p->entries, p->process->count, p->result->threshold);
    size_t open = 0;
    for (size_t i = 0; i < p->process->count; i++) {
        bool *wanted = &p->process->rows[i].wanted;
        *wanted = *wanted && stays_open(p, i);
        open += *wanted;
        if (!*wanted)
            p->entries[i].count = 0;
    }
    return open;
}

/* The fewer rows are left, the longer each can have. A long call gets few rounds in that time, and each has
 * more noise than the processes' addresses add, so a suspect gets more. */
static void share_time(pairing *p, size_t open) {
    const double effort = fmax(1, fmin(4, (double)(p->process->count + 16) / (double)(3 * open)));
    for (size_t i = 0; i < p->process->count; i++) {
        paired_row *row = &p->process->rows[i];
        const double rounds = row->wanted && p->processes && is_suspect(p, i) ? SUSPECT_ROUNDS : 0;
        row->nanoseconds =
            fmax(p->step * (p->processes ? effort : 1), fmin(rounds * SIDE_COUNT * row->old_time, 100e6));
    }
}

static bool add_processes(pairing *p, size_t open, failure *why) {
    share_time(p, open);
    const size_t processes = processes_needed(open) + (p->quick ? 0 : 6);
    char label[64];
    snprintf(label, sizeof label, "%s %zu rows", p->processes ? "looking closer at" : "comparing", open);
    for (size_t done = 0; done < processes; done++, p->processes++) {
        progress_show(done, processes, label);
        if (!paired_process_run(p->process, why))
            return false;
        for (size_t i = 0; i < p->process->count; i++) {
            if (p->process->rows[i].wanted && p->entries[i].count < MAX_PROCESSES)
                collect(p, i);
        }
    }
    return true;
}

static bool run_all(pairing *p, const paired_request *request, failure *why) {
    p->process->libraries[SIDE_OLD] = p->process->libraries[SIDE_OLD_COPY] = request->old;
    p->process->libraries[SIDE_NEW] = request->new;
    p->process->seed = bench_random((uint64_t)bench_real_time() ^ (uint64_t)getpid());
    bench_values_prepare();
    list_rows(p, request);
    if (request->all_tiers)
        list_lost_tiers(p->result, request->old->facts, request->new->facts);
    if (!comparison_check_rules(p->result, why))
        return false;
    for (size_t open = p->process->count; open; open = settle(p)) {
        if (!add_processes(p, open, why))
            return false;
    }
    progress_clear();
    snprintf(p->result->note, sizeof p->result->note, "The two builds ran in turns, in %zu processes.",
             p->processes);
    return true;
}

bool compare_paired(const paired_request *request, comparison *result, failure *why) {
    const size_t count = result->count = count_rows(request);
    result->rows = calloc(count + LIBRARY_MAX_TIERS, sizeof *result->rows);
    pairing p = {.process = paired_process_create(count),
                 .entries = calloc(count + 1, sizeof *p.entries),
                 .histories = calloc(count + 1, sizeof *p.histories),
                 .result = result,
                 .step = request->quick ? 1e6 : 2.5e6,
                 .quick = request->quick};
    const bool ok = result->rows && p.process && p.entries && p.histories ? run_all(&p, request, why)
                                                                          : failed_memory(why);
    paired_process_destroy(p.process);
    free(p.entries);
    free(p.histories);
    return ok;
}
