#include "bench/compare/duel.h"

#include <alloca.h>
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "bench/statistics.h"

enum { MIN_ROUNDS = 3, FEW_ROUNDS = 9, MAX_ROUNDS = 101, ROW_SECONDS = 120, PAGE = 4096 };

/* Nanoseconds: long beside a reading of the clock, and short beside the time between interrupts. */
static const double slice = 12e3;

/* A call this long needs no warm-up, and a few rounds of it would take most of the comparison. So once it has
 * been checked, it gets one round in each process. */
static bool is_slow(const duel_row *row) { return row->old_time > 1e6; }

static size_t bytes_of(size_t count) { return sizeof(duel) + count * sizeof(duel_row); }

duel *duel_create(size_t count) {
    duel *d = mmap(NULL, bytes_of(count), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (d == MAP_FAILED)
        return NULL;
    d->count = count;
    return d;
}

void duel_destroy(duel *d) {
    if (d)
        munmap(d, bytes_of(d->count));
}

static size_t draw(duel *d, size_t bound) { return bench_random(d->seed++) % bound; }

static void shuffle_sides(duel *d, duel_side order[SIDE_COUNT]) {
    const size_t first = draw(d, SIDE_COUNT), step = 1 + draw(d, 2);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        order[i] = (duel_side)((first + i * step) % SIDE_COUNT);
}

/* One path opened twice is one library, so each side loads a file of its own. */
static void *load_copy(const duel_library *library, failure *why) {
    const char *folder = getenv("TMPDIR");
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/quantkern-XXXXXX", folder && *folder ? folder : "/tmp");
    const int descriptor = mkstemp(path);
    FILE *file = descriptor < 0 ? NULL : fdopen(descriptor, "wb");
    const size_t size = library->contents->size;
    const bool copied = file && fwrite(library->contents->bytes, 1, size, file) == size && fclose(file) == 0;
    void *handle = copied ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
    if (!copied)
        failed_errno(why, "cannot copy it to %s", path);
    else if (!handle)
        failed(why, "cannot load a copy of it: %s", dlerror());
    else if (!dlsym(handle, "qnt_set_isa"))
        handle = NULL, failed(why, "not a build of libquantkern: it has no qnt_set_isa");
    if (descriptor >= 0)
        unlink(path);
    return handle;
}

static bool load_libraries(duel *d, void *handles[SIDE_COUNT]) {
    duel_side order[SIDE_COUNT];
    shuffle_sides(d, order);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        d->side = order[i];
        /* A forked process keeps its parent's addresses, and branch predictors go by address. The gap is too
         * large for any hole, as is the library, which therefore lands beside it. */
        const size_t gap = d->libraries[d->side].contents->size + (256 + draw(d, 4096)) * PAGE;
        (void)!mmap(NULL, gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        handles[d->side] = load_copy(&d->libraries[d->side], &d->why);
        if (!handles[d->side])
            return false;
    }
    return true;
}

static double time_slice(duel *d, const bench_task *tasks, duel_side side, size_t calls) {
    d->side = side;
    /* A short call would otherwise spend its slice fetching code and learning branches. */
    bench_task_repeat(&tasks[side], calls > 1 ? 1 + calls / 4 : 0);
    const double start = bench_real_time();
    bench_task_repeat(&tasks[side], calls);
    return fmax(bench_real_time() - start, 1) / (double)calls;
}

/* A slow call gets extra time, since the median of very few rounds is easily upset. */
static bool wants_round(const duel *d, const duel_row *row, size_t rounds, double start) {
    const double allowed = d->nanoseconds * (rounds < FEW_ROUNDS ? 3 : 1);
    return rounds < (is_slow(row) ? 1 : MIN_ROUNDS) ||
           (rounds < MAX_ROUNDS && bench_cpu_time() - start < allowed);
}

static void time_row(duel *d, duel_row *row, const bench_task *tasks) {
    double duration = is_slow(row) ? row->old_time : time_slice(d, tasks, SIDE_OLD, 1);
    row->old_time = duration;
    if (duration < slice)
        duration = fmin(duration, time_slice(d, tasks, SIDE_OLD, (size_t)(slice / duration) + 1));
    const size_t calls = (size_t)ceil(slice / fmax(duration, 1));
    double changes[MAX_ROUNDS], self_changes[MAX_ROUNDS], old_times[MAX_ROUNDS];
    const double start = bench_cpu_time();
    size_t rounds = 0;
    for (; wants_round(d, row, rounds, start); rounds++) {
        duel_side order[SIDE_COUNT];
        double times[SIDE_COUNT];
        shuffle_sides(d, order);
        for (size_t i = 0; i < SIDE_COUNT; i++)
            times[order[i]] = time_slice(d, tasks, order[i], calls);
        changes[rounds] = log(times[SIDE_NEW] / times[SIDE_OLD]);
        self_changes[rounds] = log(times[SIDE_OLD_COPY] / times[SIDE_OLD]);
        old_times[rounds] = times[SIDE_OLD];
    }
    row->change = median_of(changes, rounds);
    row->self_change = median_of(self_changes, rounds);
    row->old_time = median_of(old_times, rounds);
}

/* Every side is set up before any is called, so that all of them read the same custom inputs. */
static bool ready_sides(duel *d, duel_row *row, bench_task *tasks) {
    duel_side order[SIDE_COUNT];
    shuffle_sides(d, order);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        d->side = order[i];
        row->outcomes[d->side] = bench_task_open(&tasks[d->side]);
    }
    uint64_t digests[SIDE_COUNT] = {0};
    bool ready = true;
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        const duel_side side = d->side = order[i];
        if (row->outcomes[side] == BENCH_READY && is_slow(row))
            bench_task_clear_outputs(&tasks[side]);
        else if (row->outcomes[side] == BENCH_READY)
            row->outcomes[side] = bench_task_check(&tasks[side], &digests[side]);
        snprintf(row->failures[side], sizeof row->failures[side], "%.127s", tasks[side].failure);
        ready &= row->outcomes[side] == BENCH_READY;
    }
    row->bits_changed |= ready && digests[SIDE_OLD] != digests[SIDE_NEW];
    return ready;
}

static void run_row(duel *d, duel_row *row, void *const *handles, bench_buffers *buffers) {
    const double start = bench_cpu_time();
    bench_task tasks[SIDE_COUNT];
    for (size_t side = 0; side < SIDE_COUNT; side++)
        tasks[side] = (bench_task){.source = row->workload->source,
                                   .size = &row->workload->size,
                                   .tier = qnt_tier_name(row->tier),
                                   .library = handles[side],
                                   .buffers = buffers};
    if (ready_sides(d, row, tasks))
        time_row(d, row, tasks);
    for (d->side = 0; d->side < SIDE_COUNT; d->side++)
        bench_task_close(&tasks[d->side]);
    d->side = SIDE_OLD;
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

static __attribute__((noinline)) void run_rows(duel *d, size_t first) {
    void *handles[SIDE_COUNT];
    bench_values values = {0};
    bench_buffers buffers;
    alarm(ROW_SECONDS);
    if (!load_libraries(d, handles))
        return;
    if (!bench_buffers_open(&buffers, &values, draw(d, SIZE_MAX))) {
        failed_memory(&d->why);
        return;
    }
    for (d->current = d->rows + first; d->current < d->rows + d->count; d->current++) {
        alarm(ROW_SECONDS);
        if (d->current->wanted)
            run_row(d, d->current, handles, &buffers);
    }
    d->finished = true;
}

static _Noreturn void become_process(duel *d, size_t first) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    pin_to_this_cpu();
    /* Where the stack and the heap lie in a page decides which loads wait for which stores. */
    void *volatile padding[] = {alloca(16 + draw(d, PAGE)), malloc(16 + draw(d, PAGE))};
    (void)padding;
    run_rows(d, first);
    _exit(0);
}

static bool run_process(duel *d, size_t first, int *status, failure *why) {
    d->current = NULL;
    d->finished = false;
    d->why.message[0] = '\0';
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        become_process(d, first);
    if (child < 0)
        return failed_errno(why, "cannot start a process");
    while (waitpid(child, status, 0) < 0 && errno == EINTR) {
    }
    return true;
}

bool duel_run(duel *d, failure *why) {
    for (size_t first = 0;; first = (size_t)(d->current - d->rows) + 1) {
        int status = 0;
        if (!run_process(d, first, &status, why))
            return false;
        if (d->finished)
            return true;
        const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        const char *cause = signal == SIGALRM ? "no answer in two minutes"
                            : signal          ? strsignal(signal)
                                              : "it ended the process";
        if (d->why.message[0])
            return failed(why, "%s: %s", d->libraries[d->side].path, d->why.message);
        if (!d->current)
            return failed(why, "%s: crashed while loading, so it may be damaged (%s)",
                          d->libraries[d->side].path, cause);
        if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT)
            return failed(why, "a timing process was stopped from outside (%s)", cause);
        memset(d->current->outcomes, 0, sizeof d->current->outcomes);
        d->current->outcomes[d->side] = BENCH_BROKEN;
        snprintf(d->current->failures[d->side], sizeof d->current->failures[0], "crashed: %s", cause);
    }
}
