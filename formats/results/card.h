/* A machine's card, as `quantkern score` stores it. docs/benchmarks.md lists the fields. */
#ifndef QNT_FORMATS_RESULTS_CARD_H
#define QNT_FORMATS_RESULTS_CARD_H

#include "support/json.h"

#define CARD_FORMAT "quantkern-score"
#define CARD_VERSION 1

/* The keys of a row's figures: for one thread, and for all cores. */
enum { CARD_COLUMNS = 2 };
extern const char *const card_columns[CARD_COLUMNS];

/* A whole card, from its own file or from a results file that holds one. It has no comparison in it. */
json_t *card_parse(const void *bytes, size_t size, failure *why);

/* card_parse on a file, whose path a failure names. */
json_t *card_read_file(const char *path, failure *why);

/* Whether the card has this version of the rows. */
bool card_has_rows(const json_t *card, json_int_t rows_version, failure *why);

/* Gives each figure of `card` its "ratio" to the other's, and the card a "versus" with their geometric means.
 */
bool card_compare(json_t *card, const json_t *other, failure *why);

/* With RESULTS_DIGITS for each number. False only without memory. */
bool card_print(FILE *stream, const json_t *card);

#endif
