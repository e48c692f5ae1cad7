#include "bench/score/rounds.h"

#include <math.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "bench/job.h"
#include "bench/statistics.h"
#include "bench/timing/compute.h"
#include "support/pool.h"
#include "support/progress.h"

enum { MOST_ROUNDS = 2048, LOOP_CALLS = 200 };

/* Seconds for one of the row's units, by the wall clock and by the calling thread's. */
typedef struct piece_times {
    double real[MOST_ROUNDS], cpu[MOST_ROUNDS];
} piece_times;

typedef struct round_record {
    score_work *work;
    size_t rounds;
    round_loops loops[MOST_ROUNDS];
    piece_times times[SCORE_ROW_COUNT][COLUMN_COUNT][SCORE_MOST_PIECES];
} round_record;

score_calm rounds_judge(const round_loops *loops, size_t rounds) {
    /* Many threads start and end a little apart. */
    const double allowed[COLUMN_COUNT] = {COMPUTE_DISTURBED, COMPUTE_DISTURBED + 0.1};
    double fastest[COLUMN_COUNT] = {INFINITY, INFINITY};
    for (size_t i = 0; i < rounds * COLUMN_COUNT; i++)
        fastest[i % 2] = fmin(fastest[i % 2], loops[i / 2].columns[i % 2].fastest);
    score_calm calm = {.rounds = rounds};
    for (const round_loops *round = loops; round < loops + rounds; round++)
        calm.calm_rounds += round->columns[ONE_THREAD].typical <= allowed[ONE_THREAD] * fastest[ONE_THREAD] &&
                            round->columns[ALL_CORES].typical <= allowed[ALL_CORES] * fastest[ALL_CORES];
    calm.disturbed = 5 * calm.calm_rounds < rounds;
    return calm;
}

static qnt_status time_row(round_record *record, size_t index, score_column column,
                           const qnt_threads *threads) {
    const score_row *row = &score_rows[index];
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < row->pieces; i++) {
        score_piece piece = {record->work, row->model, i, threads, 0};
        bench_clocks least = {INFINITY, INFINITY};
        for (int call = 0; call <= row->warm && status == QNT_OK; call++) {
            const double cpu = bench_cpu_time(), real = bench_real_time();
            status = row->call(&piece);
            least.real = fmin(least.real, fmax(bench_real_time() - real, 1));
            least.cpu = fmin(least.cpu, fmax(bench_cpu_time() - cpu, 1));
        }
        piece_times *times = &record->times[index][column][i];
        times->real[record->rounds] = least.real * 1e-9 * piece.calls;
        times->cpu[record->rounds] = least.cpu * 1e-9 * piece.calls;
    }
    return status;
}

static qnt_status time_one_thread(round_record *record, loop_times *loop) {
    const qnt_threads alone = pool_start(1);
    const bench_clocks start = {bench_real_time(), bench_cpu_time()};
    double loops[SCORE_ROW_COUNT];
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < SCORE_ROW_COUNT && status == QNT_OK; i++) {
        const double before = bench_real_time();
        compute_repeat(NULL, LOOP_CALLS);
        loops[i] = (bench_real_time() - before) / LOOP_CALLS;
        status = time_row(record, i, ONE_THREAD, &alone);
    }
    /* So short a loop seldom loses the core, but the rows between do. */
    const double stretched = (bench_real_time() - start.real) / (bench_cpu_time() - start.cpu);
    if (status == QNT_OK)
        *loop = (loop_times){median_of(loops, SCORE_ROW_COUNT) * stretched,
                             quantile_of(loops, SCORE_ROW_COUNT, 0)};
    return status;
}

static void run_loop(void *context, size_t index, size_t worker) {
    (void)index, (void)worker;
    const double start = bench_cpu_time();
    compute_repeat(NULL, LOOP_CALLS);
    atomic_fetch_add((atomic_ullong *)context, (unsigned long long)(bench_cpu_time() - start));
}

static qnt_status time_all_cores(round_record *record, const qnt_threads *threads, loop_times *loop) {
    const size_t each = 32, parts = each * threads->workers;
    atomic_ullong busy = 0;
    const double start = bench_real_time();
    threads->parallel_for(threads->context, parts, run_loop, &busy);
    *loop = (loop_times){(bench_real_time() - start) / (double)(each * LOOP_CALLS),
                         (double)busy / (double)(parts * LOOP_CALLS)};
    qnt_status status = QNT_OK;
    for (size_t i = 0; i < SCORE_ROW_COUNT && status == QNT_OK; i++)
        status = time_row(record, i, ALL_CORES, threads);
    return status;
}

static qnt_status time_round(round_record *record, const qnt_threads *all_cores) {
    loop_times *loops = record->loops[record->rounds].columns;
    qnt_status status = time_one_thread(record, &loops[ONE_THREAD]);
    loops[ALL_CORES] = loops[ONE_THREAD];
    if (all_cores->workers > 1 && status == QNT_OK)
        status = time_all_cores(record, all_cores, &loops[ALL_CORES]);
    record->rounds++;
    return status;
}

/* Other load only ever adds time, so a piece's best time is the one that repeats. From memory it is the
 * best tenth's, since the luckiest call may have found some of its bytes in a cache. CPU time serves a thread
 * that never keeps its core for a whole call; a guest's can also be too short, so not its very best. */
static double time_of(piece_times *times, size_t rounds, const score_row *row, score_column column) {
    const double real = quantile_of(times->real, rounds, row->limit == LIMIT_MEMORY ? 0.1 : 0);
    return column == ONE_THREAD ? fmin(real, quantile_of(times->cpu, rounds, 0.25)) : real;
}

static double speed_of(round_record *record, size_t index, score_column column) {
    const score_row *row = &score_rows[index];
    double sum = 0, least = INFINITY;
    for (size_t i = 0; i < row->pieces; i++) {
        const double time = time_of(&record->times[index][column][i], record->rounds, row, column);
        sum += time;
        least = fmin(least, time);
    }
    return 1 / (row->alternatives ? least : sum);
}

bool rounds_run(score_work *work, const qnt_threads *all_cores, double start, double seconds,
                score_speeds *speeds, failure *why) {
    round_record *record = calloc(1, sizeof *record);
    if (!record)
        return failed_memory(why);
    record->work = work;
    qnt_status status = QNT_OK;
    for (bool more = true; more && status == QNT_OK;) {
        const double before = bench_real_time();
        status = time_round(record, all_cores);
        speeds->calm = rounds_judge(record->loops, record->rounds);
        const double now = bench_real_time(), next_end = now + (now - before) - start;
        const bool overtime = next_end > seconds * 1e9;
        const double allowed = seconds * 1e9 * (overtime && speeds->calm.disturbed ? 4.0 / 3 : 1);
        progress_show((uint64_t)fmin(now - start, allowed), (uint64_t)allowed,
                      overtime ? "the machine is busy or throttled: timing more rounds" : "timing");
        more = next_end <= allowed && record->rounds < MOST_ROUNDS;
    }
    for (size_t i = 0; i < SCORE_ROW_COUNT; i++) {
        speeds->of[i][ONE_THREAD] = speed_of(record, i, ONE_THREAD);
        speeds->of[i][ALL_CORES] = speed_of(record, i, all_cores->workers > 1 ? ALL_CORES : ONE_THREAD);
    }
    free(record);
    return status_ok(status, why);
}
