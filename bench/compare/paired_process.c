#include "bench/compare/paired_process.h"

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
static bool is_slow(const paired_row *row) { return row->old_time > 1e6; }

static size_t bytes_of(size_t count) { return sizeof(paired_process) + count * sizeof(paired_row); }

paired_process *paired_process_create(size_t count) {
    paired_process *p =
        mmap(NULL, bytes_of(count), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (p == MAP_FAILED)
        return NULL;
    p->count = count;
    return p;
}

void paired_process_destroy(paired_process *p) {
    if (p)
        munmap(p, bytes_of(p->count));
}

static size_t draw(paired_process *p, size_t bound) { return bench_random(p->seed++) % bound; }

static void shuffle_sides(paired_process *p, paired_side order[SIDE_COUNT]) {
    const size_t first = draw(p, SIDE_COUNT), step = 1 + draw(p, 2);
    for (size_t i = 0; i < SIDE_COUNT; i++)
        order[i] = (paired_side)((first + i * step) % SIDE_COUNT);
}

/* One path opened twice is one library, so each side loads a file of its own. */
static void *load_copy(const paired_library *library, failure *why) {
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

static bool load_libraries(paired_process *p, void *handles[SIDE_COUNT]) {
    paired_side order[SIDE_COUNT];
    shuffle_sides(p, order);
    for (size_t i = 0; i < SIDE_COUNT; i++) {
        p->side = order[i];
        /* A forked process keeps its parent's addresses, and branch predictors go by address. The gap is too
         * large for any hole, as is the library, which therefore lands beside it. */
        const size_t gap = p->libraries[p->side].contents->size + (256 + draw(p, 4096)) * PAGE;
        (void)!mmap(NULL, gap, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
        handles[p->side] = load_copy(&p->libraries[p->side], &p->why);
        if (!handles[p->side])
            return false;
    }
    return true;
}

static void find_lost_tiers(paired_process *p, void *const *handles) {
    __typeof__(qnt_supported_isa) *old_tier =
        (__typeof__(old_tier))dlsym(handles[SIDE_OLD], "qnt_supported_isa");
    __typeof__(qnt_set_isa) *set_new = (__typeof__(set_new))dlsym(handles[SIDE_NEW], "qnt_set_isa");
    p->lost_tier_count = 0;
    for (size_t i = 0; old_tier && i < MAX_LOST_TIERS && old_tier(i); i++) {
        if (set_new(old_tier(i)) != QNT_OK)
            snprintf(p->lost_tiers[p->lost_tier_count++], sizeof *p->lost_tiers, "%s", old_tier(i));
    }
}

static double time_slice(paired_process *p, const bench_task *tasks, paired_side side, size_t calls) {
    p->side = side;
    /* A short call would otherwise spend its slice fetching code and learning branches. */
    bench_task_repeat(&tasks[side], calls > 1 ? 1 + calls / 4 : 0);
    const double start = bench_real_time();
    bench_task_repeat(&tasks[side], calls);
    return fmax(bench_real_time() - start, 1) / (double)calls;
}

/* A slow call gets extra time, since the median of very few rounds is easily upset. */
static bool wants_round(const paired_process *p, const paired_row *row, size_t rounds, double start) {
    const double allowed = p->nanoseconds * (rounds < FEW_ROUNDS ? 3 : 1);
    return rounds < (is_slow(row) ? 1 : MIN_ROUNDS) ||
           (rounds < MAX_ROUNDS && bench_cpu_time() - start < allowed);
}

static void time_row(paired_process *p, paired_row *row, const bench_task *tasks) {
    double duration = is_slow(row) ? row->old_time : time_slice(p, tasks, SIDE_OLD, 1);
    row->old_time = duration;
    if (duration < slice)
        duration = fmin(duration, time_slice(p, tasks, SIDE_OLD, (size_t)(slice / duration) + 1));
    const size_t calls = (size_t)ceil(slice / fmax(duration, 1));
    double changes[MAX_ROUNDS], self_changes[MAX_ROUNDS], old_times[MAX_ROUNDS];
    const double start = bench_cpu_time();
    size_t rounds = 0;
    for (; wants_round(p, row, rounds, start); rounds++) {
        paired_side order[SIDE_COUNT];
        double times[SIDE_COUNT];
        shuffle_sides(p, order);
        for (size_t i = 0; i < SIDE_COUNT; i++)
            times[order[i]] = time_slice(p, tasks, order[i], calls);
        changes[rounds] = log(times[SIDE_NEW] / times[SIDE_OLD]);
        self_changes[rounds] = log(times[SIDE_OLD_COPY] / times[SIDE_OLD]);
        old_times[rounds] = times[SIDE_OLD];
    }
    row->change = median_of(changes, rounds);
    row->self_change = median_of(self_changes, rounds);
    row->old_time = median_of(old_times, rounds);
}

/* Every side is set up before any is called, so that all of them read the same custom inputs. */
static bool ready_sides(paired_process *p, paired_row *row, bench_task *tasks) {
    paired_side order[SIDE_COUNT];
    shuffle_sides(p, order);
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
    row->bits_changed |= ready && digests[SIDE_OLD] != digests[SIDE_NEW];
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
                                   .buffers = buffers};
    if (ready_sides(p, row, tasks))
        time_row(p, row, tasks);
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

static __attribute__((noinline)) void run_rows(paired_process *p, size_t first) {
    void *handles[SIDE_COUNT];
    bench_values values = {0};
    bench_buffers buffers;
    alarm(ROW_SECONDS);
    if (!load_libraries(p, handles))
        return;
    find_lost_tiers(p, handles);
    if (!bench_buffers_open(&buffers, &values, draw(p, SIZE_MAX))) {
        failed_memory(&p->why);
        return;
    }
    for (p->current = p->rows + first; p->current < p->rows + p->count; p->current++) {
        alarm(ROW_SECONDS);
        if (p->current->wanted)
            run_row(p, p->current, handles, &buffers);
    }
    p->finished = true;
}

static _Noreturn void become_process(paired_process *p, size_t first) {
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    pin_to_this_cpu();
    /* Where the stack and the heap lie in a page decides which loads wait for which stores. */
    void *volatile padding[] = {alloca(16 + draw(p, PAGE)), malloc(16 + draw(p, PAGE))};
    (void)padding;
    run_rows(p, first);
    _exit(0);
}

static bool run_process(paired_process *p, size_t first, int *status, failure *why) {
    p->current = NULL;
    p->finished = false;
    p->why.message[0] = '\0';
    fflush(NULL);
    const pid_t child = fork();
    if (child == 0)
        become_process(p, first);
    if (child < 0)
        return failed_errno(why, "cannot start a process");
    while (waitpid(child, status, 0) < 0 && errno == EINTR) {
    }
    return true;
}

bool paired_process_run(paired_process *p, failure *why) {
    for (size_t first = 0;; first = (size_t)(p->current - p->rows) + 1) {
        int status = 0;
        if (!run_process(p, first, &status, why))
            return false;
        if (p->finished)
            return true;
        const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
        const char *cause = signal == SIGALRM ? "no answer in two minutes"
                            : signal          ? strsignal(signal)
                                              : "it ended the process";
        if (p->why.message[0])
            return failed(why, "%s: %s", p->libraries[p->side].path, p->why.message);
        if (!p->current)
            return failed(why, "%s: crashed while loading, so it may be damaged (%s)",
                          p->libraries[p->side].path, cause);
        if (signal == SIGKILL || signal == SIGTERM || signal == SIGINT)
            return failed(why, "a timing process was stopped from outside (%s)", cause);
        memset(p->current->outcomes, 0, sizeof p->current->outcomes);
        p->current->outcomes[p->side] = BENCH_BROKEN;
        snprintf(p->current->failures[p->side], sizeof p->current->failures[0], "crashed: %s", cause);
    }
}
