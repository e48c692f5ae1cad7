/* A results document as tables for people. */
#ifndef QNT_CLI_BENCH_TABLES_H
#define QNT_CLI_BENCH_TABLES_H

#include <jansson.h>

#define FILTER_HELP "only a family, a kernel, or rows such as 'quantize_*/avx2/64Ki'; can be repeated"

void print_machine(const json_t *context);

/* The tiers' speeds, then the peers', then the rows that lose to scalar. Returns an exit status. */
int print_speeds(const json_t *results);

#endif
