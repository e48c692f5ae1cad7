/* A comparison as a table, as Markdown, as JSON and as JUnit XML. The first two sort its rows. */
#ifndef QNT_CLI_BENCH_VERDICTS_H
#define QNT_CLI_BENCH_VERDICTS_H

#include <stdio.h>

#include "bench/compare/comparison.h"

/* Each returns an exit status for the printing alone. */
int print_verdict_table(comparison *result, bool passed, bool verbose);
int print_verdict_markdown(comparison *result, bool passed);
int print_verdict_json(const comparison *result, bool passed);

void write_verdict_junit(FILE *stream, const comparison *result);

#endif
