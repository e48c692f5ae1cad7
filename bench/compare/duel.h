/* One process's share of a paired comparison: both libraries, side by side, on every row. */
#ifndef QNT_BENCH_COMPARE_DUEL_H
#define QNT_BENCH_COMPARE_DUEL_H

#include "bench/catalog.h"
#include "bench/job.h"
#include "support/input.h"

typedef enum duel_side { SIDE_OLD, SIDE_NEW, SIDE_OLD_COPY, SIDE_COUNT } duel_side;

typedef struct duel_library {
    const char *path;
    const input_file *contents;
} duel_library;

typedef struct duel_row {
    const bench_workload *workload;
    qnt_tier tier;
    bool wanted;
    /* Results. */
    bench_outcome outcomes[SIDE_COUNT];
    char failures[SIDE_COUNT][128];
    bool bits_changed;
    double change, self_change, old_time;
    double cost; /* the CPU time that the row took, set-up included */
} duel_row;

/* It lives in memory that is shared with the process, so it also tells how far a crashed one came. */
typedef struct duel {
    duel_library libraries[SIDE_COUNT];
    uint64_t seed;
    double nanoseconds; /* to spend on each row */
    duel_side side;     /* being loaded or called */
    duel_row *current;
    bool finished;
    failure why;
    size_t count;
    duel_row rows[];
} duel;

/* NULL without memory. */
duel *duel_create(size_t count);
void duel_destroy(duel *d);

/* Runs the wanted rows in a fresh process. A library that crashes in a row makes that row BENCH_BROKEN, and
 * the next process goes on from there. A failure means that a library could not be used at all. */
bool duel_run(duel *d, failure *why);

#endif
