/* Times every piece of every row in each round, so that a row's samples are spread over the whole run. */
#ifndef QNT_BENCH_SCORE_ROUNDS_H
#define QNT_BENCH_SCORE_ROUNDS_H

#include "bench/score/rows.h"

typedef enum score_column { ONE_THREAD, ALL_CORES, COLUMN_COUNT } score_column;

/* The compute loop's nanoseconds a call during one round, in one column. */
typedef struct loop_times {
    double typical; /* with its share of the time that other tasks took */
    double fastest; /* without */
} loop_times;

typedef struct round_loops {
    loop_times columns[COLUMN_COUNT];
} round_loops;

typedef struct score_calm {
    size_t rounds, calm_rounds;
    bool disturbed; /* too few were calm for every piece to have had a fair chance */
} score_calm;

score_calm rounds_judge(const round_loops *loops, size_t rounds);

typedef struct score_speeds {
    double of[SCORE_ROW_COUNT][COLUMN_COUNT]; /* in each row's unit */
    score_calm calm;
} score_speeds;

/* Ends `seconds` after `start`, a bench_real_time, or up to a third later while the run is disturbed. */
bool rounds_run(score_work *work, const qnt_threads *all_cores, double start, double seconds,
                score_speeds *speeds, failure *why);

#endif
