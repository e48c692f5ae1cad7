/* What `bench --score` shares with `score`. */
#ifndef QNT_CLI_BENCH_SCORE_H
#define QNT_CLI_BENCH_SCORE_H

#include "support/json.h"

/* Checks the bits of the tier in use, and measures its card. */
json_t *measure_card(size_t seconds, failure *why);

#endif
