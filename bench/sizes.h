/* Sizes that a user writes in a filter: lengths, matrices and convolutions. */
#ifndef QNT_BENCH_SIZES_H
#define QNT_BENCH_SIZES_H

#include "bench/case.h"

/* "1000", "48Ki" or "2Mi". A case without sizes of its own takes these. */
bench_size_reader bench_read_length;

/* The parts of other readers. Like a reader, each that returns text gives NULL or what was expected. */

/* "MxNxK", within the limits of a layer. */
const char *bench_read_matrix(const char *text, size_t *m, size_t *n, size_t *k);

/* Skips `before` and a number from 1 to 2^30. Otherwise false, and nothing is changed. */
bool bench_read_number(const char **text, const char *before, size_t *number);

/* Whether a layer's buffers fit, and scalar code checks it within minutes. The first three are elements. */
const char *bench_check_layer(double inputs, double weights, double outputs, double products);

#endif
