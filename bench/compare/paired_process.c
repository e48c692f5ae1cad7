#include "bench/compare/paired_process.h"

#include <alloca.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

#include "bench/libraries/child.h"
#include "bench/statistics.h"

enum { MIN_ROUNDS = 3, MAX_ROUNDS = 201, PAGE = 4096 };

/* Nanoseconds: long beside a reading of the clock, and short beside the time between interrupts. */
static const double slice = 12e3;

/* From here on, other processes interrupt so many calls that the median feels it. */
static const double long_call = 50e3;

/* A call this long needs no warm-up, and a few rounds of it would take most of the comparison. So once it has
 * been checked, one round in each process may be all that it gets. */
static bool is_slow(const paired_row *row) { return row->old_time > 1e6; }

static size_t bytes_of(size_t count) { return sizeof(paired_process) + count * sizeof(paired_row); }

paired_process *paired_process_create(size_t count) {
    paired_process *p = child_memory(bytes_of(count));
    if (p)
        p->count = count;
    return p;
}

void paired_process_destroy(paired_process *p) { child_memory_free(p, p ? bytes_of(p->count) : 0); }

static size_t draw(paired_process *p, size_t bound) { return bench_random(p->seed++) % bound; }

static void shuffle_sides(paired_process *p, paired_side order[SIDE_COUNT]) {
    const size_t first = draw(p, SIDE_COUNT), step = 1 + draw(p, 2);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        order[i] = (paired_side)((first + i * step) % SIDE_COUNT);
}

static bool load_libraries(paired_process *p, void *handles[SIDE_COUNT]) {
    paired_side order[SIDE_COUNT];
    shuffle_sides(p, order);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        p->side = order[i];
        /* A forked process keeps its parent's addresses, and branch predictors go by address. The gap is too
         * large for any hole, as is the library, which therefore lands beside it. */
        const size_t gap = p->libraries[p->side]->file.size + (256 + draw(p, 4096)) * PAGE;
        (void)!mmap(NULL, gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        handles[p->side] = library_load_copy(p->libraries[p->side], &p->why);
        if (!handles[p->side])
            return false;
    }
    return true;
}

static double time_slice(const bench_task *task, size_t calls) {
    /* A short call would otherwise spend its slice fetching code and learning branches. */
    bench_task_repeat(task, calls > 1 ? 1 + calls / 4 : 0);
    const double start = bench_real_time();
    bench_task_repeat(task, calls);
    return fmax(bench_real_time() - start, 1) / (double)calls;
}

static long waits_so_far(void) {
    struct rusage usage;
    getrusage(RUSAGE_SELF, &usage);
    return usage.ru_nvcsw;
}

/* CPU time leaves out other processes' turns. It would also hide a call that sleeps, or waits for a thread.
 */
static double time_long_call(const bench_task *task) {
    const long waits = waits_so_far();
    const bench_clocks start = {bench_real_time(), bench_cpu_time()};
    bench_task_repeat(task, 1);
    const double cpu = bench_cpu_time() - start.cpu, real = bench_real_time() - start.real;
    return fmax(waits_so_far() == waits ? cpu : real, 1);
}

/* How long OLD's call takes. A slow one is not spent on that. */
static double gauge(const paired_row *row, const bench_task *old) {
    if (row->old_time)
        return row->old_time;
    const double first = old->first_call.cpu;
    return first > 1e6 ? first : fmin(first, time_slice(old, (size_t)(slice / fmax(first, 1)) + 2));
}

/* Short calls warm up for each slice, in a new order each round. Long ones cannot afford to, so they keep the
 * order of their set-up: each then finds its data as far out in the caches as the others do. */
static void time_row(paired_process *p, paired_row *row, const bench_task *tasks, paired_side *order,
                     double allowed) {
    p->side = SIDE_OLD;
    const double duration = row->old_time = gauge(row, &tasks[SIDE_OLD]);
    const size_t calls = (size_t)ceil(slice / fmax(duration, 1)), least = is_slow(row) ? 1 : MIN_ROUNDS;
    double changes[MAX_ROUNDS], self_changes[MAX_ROUNDS], old_times[MAX_ROUNDS];
    size_t rounds = 0;
    for (double spent = 0; rounds < least || (rounds < MAX_ROUNDS && spent < allowed); rounds++) {
        double times[SIDE_COUNT];
        if (calls > 1)
            shuffle_sides(p, order);
        for (size_t i = 0; i < SIDE_COUNT; i++) {
            const bench_task *task = &tasks[p->side = order[i]];
            times[order[i]] = duration < long_call ? time_slice(task, calls) : time_long_call(task);
        }
        changes[rounds] = log(times[SIDE_NEW] / times[SIDE_OLD]);
        self_changes[rounds] = log(times[SIDE_OLD_COPY] / times[SIDE_OLD]);
        old_times[rounds] = times[SIDE_OLD];
        spent += (double)calls * SIDE_COUNT * median_of(times, SIDE_COUNT);
    }
    row->change = median_of(changes, rounds);
    row->self_change = median_of(self_changes, rounds);
    row->old_time = median_of(old_times, rounds);
}

static void note_bits(paired_row *row, bench_task *tasks, const uint64_t *digests) {
    row->unrepeatable |= digests[SIDE_OLD] != digests[SIDE_OLD_COPY];
    if (row->bits_changed || digests[SIDE_OLD] == digests[SIDE_NEW])
        return;
    row->bits_changed = true;
    row->outputs = measure_output_change(&tasks[SIDE_OLD], &tasks[SIDE_NEW]);
}

/* Every side is set up before any is called, so that all of them read the same custom inputs. */
static bool ready_sides(paired_process *p, paired_row *row, bench_task *tasks, const paired_side *order) {
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        p->side = order[i];
        row->outcomes[p->side] = bench_task_open(&tasks[p->side]);
    }
    uint64_t digests[SIDE_COUNT] = {0};
    bool ready = true;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const paired_side side = p->side = order[i];
        if (row->outcomes[side] == BENCH_READY && is_slow(row))
            bench_task_clear_outputs(&tasks[side]);
        else if (row->outcomes[side] == BENCH_READY)
            row->outcomes[side] = bench_task_check(&tasks[side], &digests[side]);
        snprintf(row->failures[side], sizeof row->failures[side], "%.127s", tasks[side].failure);
        ready &= row->outcomes[side] == BENCH_READY;
    }
    p->side = SIDE_NEW;
    if (ready)
        note_bits(row, tasks, digests);
    return ready;
}

static void run_row(paired_process *p, paired_row *row, void *const *handles, bench_buffers *buffers) {
    const double start = bench_cpu_time();
    bench_task tasks[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++)
        tasks[side] = (bench_task){.source = row->workload->source,
                                   .size = &row->workload->size,
                                   .tier = qnt_tier_name(row->tier),
                                   .library = handles[side],
                                   .prefix = p->libraries[side]->facts->prefix,
                                   .buffers = buffers};
    paired_side order[SIDE_COUNT];
    shuffle_sides(p, order);
    /* After a costly set-up, more rounds are far cheaper than more processes. */
    if (ready_sides(p, row, tasks, order))
        time_row(p, row, tasks, order, fmax(row->nanoseconds, (bench_cpu_time() - start) / 3));
    for (p->side = 0; p->side < SIDE_COUNT; p->side++)
        bench_task_close(&tasks[p->side]);
    p->side = SIDE_OLD;
    row->cost = bench_cpu_time() - start;
}

static void pin_to_this_cpu(void) {
#ifdef __linux__
    const int cpu = sched_getcpu();
    cpu_set_t set;
    CPU_ZERO(&set);
    CPU_SET(cpu < 0 ? 0 : cpu, &set);
    sched_setaffinity(0, sizeof set, &set);
#endif
}

static __attribute__((noinline)) void run_rows(paired_process *p) {
    void *handles[SIDE_COUNT];
    bench_values values = {0};
    bench_buffers buffers;
    if (!load_libraries(p, handles))
        return;
    if (!bench_buffers_open(&buffers, &values, draw(p, SIZE_MAX))) {
        failed_memory(&p->why);
        return;
    }
    for (p->current = p->rows + p->first; p->current < p->rows + p->count; p->current++) {
        child_restart_clock();
        if (p->current->wanted)
            run_row(p, p->current, handles, &buffers);
    }
    p->finished = true;
}

static void be_process(void *process) {
    pin_to_this_cpu();
    /* Where the stack and the heap lie in a page decides which loads wait for which stores. */
    void *volatile padding[] = {alloca(16 + draw(process, PAGE)), malloc(16 + draw(process, PAGE))};
    run_rows(process);
    free(padding[1]);
}

bool paired_process_run(paired_process *p, failure *why) {
    for (p->first = 0;; p->first = (size_t)(p->current - p->rows) + 1) {
        p->current = NULL;
        p->finished = false;
        const char *cause = NULL;
        if (!child_run(be_process, p, &cause, why))
            return false;
        if (p->finished)
            return true;
        if (p->why.message[0])
            return failed(why, "%s", p->why.message);
        if (!p->current)
            return failed(why, "%s: crashed while loading (%s)", p->libraries[p->side]->path, cause);
        memset(p->current->outcomes, 0, sizeof p->current->outcomes);
        p->current->outcomes[p->side] = BENCH_BROKEN;
        snprintf(p->current->failures[p->side], sizeof p->current->failures[0], "crashed: %s", cause);
    }
}
