/* The table of `quantkern bench LIBRARY`, whose cases have no tiers. */
#ifndef QNT_CLI_BENCH_OWN_SPEEDS_H
#define QNT_CLI_BENCH_OWN_SPEEDS_H

#include <jansson.h>

int print_own_speeds(const json_t *results);

#endif
