/* JSON files, over jansson. Every json_t returned is a new reference. */
#ifndef QNT_SUPPORT_JSON_H
#define QNT_SUPPORT_JSON_H

#include <jansson.h>

#include "support/failure.h"
#include "support/output.h"

/* Takes what editors and shells save: UTF-8 with or without a byte-order mark, UTF-16 and UTF-32. A repeated
 * key is refused. A failure gives the line and column. */
json_t *json_parse(const void *bytes, size_t size, failure *why);

/* json_parse on a file, whose path a failure names. */
json_t *json_read_file(const char *path, failure *why);

/* Indented, with a final newline. A NULL value counts as a lack of memory. */
bool json_write(output_file *output, const json_t *value, failure *why);

/* Takes over both, and returns the list with the item at its end. NULL if either is, or if memory runs out.
 */
json_t *json_appended(json_t *list, json_t *item);

/* A string from any bytes: those that are not UTF-8 become U+FFFD. */
json_t *json_text(const char *text);

/* A real, or null for the NaNs and infinities that JSON lacks. */
json_t *json_finite(double value);

#endif
