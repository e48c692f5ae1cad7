/* Compares two results files. docs/regressions.md explains the method. */
#ifndef QNT_BENCH_COMPARE_STORED_H
#define QNT_BENCH_COMPARE_STORED_H

#include <jansson.h>

#include "bench/compare/comparison.h"
#include "support/failure.h"

/* The documents come from results_parse. Of the selection, only the filters and the tier count. */
bool compare_stored(const json_t *old, const json_t *new, const bench_selection *selection,
                    comparison *result, failure *why);

#endif
