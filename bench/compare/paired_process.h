/* One process's share of a paired comparison: both libraries, side by side, on every row. */
#ifndef QNT_BENCH_COMPARE_PAIRED_PROCESS_H
#define QNT_BENCH_COMPARE_PAIRED_PROCESS_H

#include "bench/catalog.h"
#include "bench/compare/outputs.h"
#include "bench/libraries/library.h"

typedef enum paired_side { SIDE_OLD, SIDE_NEW, SIDE_OLD_COPY, SIDE_COUNT } paired_side;

typedef struct paired_row {
    const bench_workload *workload;
    qnt_tier tier;
    bool wanted;
    double nanoseconds; /* to spend on timing it */
    /* Results. */
    bench_outcome outcomes[SIDE_COUNT];
    char failures[SIDE_COUNT][128];
    bool bits_changed, unrepeatable; /* the latter if OLD and its copy differ too */
    output_change outputs;
    double change, self_change, old_time;
    double cost; /* the CPU time that the row took, set-up included */
} paired_row;

/* It lives in memory that is shared with the process, so it also tells how far a crashed one came. */
typedef struct paired_process {
    const bench_library *libraries[SIDE_COUNT];
    uint64_t seed;
    paired_side side; /* being loaded or called */
    size_t first;     /* of the rows that are left */
    paired_row *current;
    bool finished;
    failure why;
    size_t count;
    paired_row rows[];
} paired_process;

/* NULL without memory. */
paired_process *paired_process_create(size_t count);
void paired_process_destroy(paired_process *p);

/* Runs the wanted rows in a fresh process. A library that crashes in a row makes that row BENCH_BROKEN, and
 * the next process goes on from there. A failure means that a library could not be used at all. */
bool paired_process_run(paired_process *p, failure *why);

#endif
