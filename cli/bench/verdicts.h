/* A comparison as a table, as Markdown and as JSON. Each returns an exit status for the printing alone. */
#ifndef QNT_CLI_BENCH_VERDICTS_H
#define QNT_CLI_BENCH_VERDICTS_H

#include "bench/compare/comparison.h"

int print_verdict_table(const comparison *result);
int print_verdict_markdown(const comparison *result);
int print_verdict_json(const comparison *result, bool passed);

#endif
