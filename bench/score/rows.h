/* The rows of the card, and the limits that they are held against. */
#ifndef QNT_BENCH_SCORE_ROWS_H
#define QNT_BENCH_SCORE_ROWS_H

#include "bench/score/work.h"

/* Raised when a row comes, goes or does other work, since cards of two versions cannot be compared. */
#define SCORE_ROWS_VERSION 1

/* Each limit is measured by the row with its index. Only the first of these is shown as a row. */
typedef enum score_limit { LIMIT_MEMORY, LIMIT_INT8, LIMIT_FLOAT, LIMIT_COUNT } score_limit;
enum { SCORE_ROW_COUNT = LIMIT_COUNT + 8, SCORE_MOST_PIECES = RESNET_SHAPES };

/* A row is timed in pieces, such as its layers, since a short call is likelier to go undisturbed. */
typedef struct score_piece {
    score_work *work;
    size_t model, index;
    const qnt_threads *threads; /* never NULL */
    double calls; /* set by the call: how many such calls this piece takes for one of the row's units */
} score_piece;

typedef struct score_row {
    const char *name, *title, *unit;
    score_limit limit;
    double (*cost)(size_t model); /* of one unit, in the limit's unit */
    qnt_status (*call)(score_piece *piece);
    size_t pieces, model;
    bool warm;         /* it runs from the caches, so it is called twice in a row */
    bool alternatives; /* the best piece counts, in place of their sum */
} score_row;

extern const score_row score_rows[SCORE_ROW_COUNT];

#endif
