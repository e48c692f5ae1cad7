/* Results files: Google Benchmark's JSON with more fields. docs/benchmarks.md lists them. */
#ifndef QNT_FORMATS_RESULTS_RESULTS_H
#define QNT_FORMATS_RESULTS_RESULTS_H

#include "support/json.h"

#define RESULTS_FORMAT "quantkern-results"
#define RESULTS_VERSION 1
#define RESULTS_NAME_LIMIT 128 /* a row's name is shorter than this */
#define RESULTS_DIGITS 4       /* of each number in a file */

/* A document that is whole and that this release understands, so that the accessors below are safe on it. */
json_t *results_parse(const void *bytes, size_t size, failure *why);

/* One line for each row, and RESULTS_DIGITS for each number. False only without memory. */
bool results_print(FILE *stream, const json_t *results);

static inline json_t *results_context(const json_t *results) { return json_object_get(results, "context"); }
static inline json_t *results_rows(const json_t *results) { return json_object_get(results, "benchmarks"); }

/* NULL if there is none. Only card_parse checks it. */
static inline json_t *results_card(const json_t *results) { return json_object_get(results, "score"); }

/* The parts of a row's name. The runner is a tier or a peer. */
typedef struct results_name {
    char kernel[RESULTS_NAME_LIMIT], runner[RESULTS_NAME_LIMIT], size[RESULTS_NAME_LIMIT];
} results_name;
results_name results_row_name(const json_t *row);

/* A field of a row or the context: "" or 0 if it is absent. */
const char *results_text(const json_t *object, const char *key);
double results_number(const json_t *object, const char *key);

#endif
