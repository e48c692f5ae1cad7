/* The values of --input. */
#ifndef QNT_BENCH_INPUT_H
#define QNT_BENCH_INPUT_H

#include <jansson.h>

#include "bench/values.h"
#include "support/failure.h"

/* Takes the file's largest real tensor, and records its name and digest in a results file's context.
 * Returns the array that `values` borrows, to free. */
float *load_input_values(const char *path, bench_values *values, json_t *context, failure *why);

#endif
