/* Checks the fields of a stored object against a table. */
#ifndef QNT_FORMATS_RESULTS_FIELDS_H
#define QNT_FORMATS_RESULTS_FIELDS_H

#include "support/json.h"

typedef bool field_test(const json_t *value);

/* A table ends with {0}. */
typedef struct field_rule {
    const char *key;
    field_test *is_valid;
    const char *expected;
    bool optional;
} field_rule;

bool fields_check(const json_t *object, const field_rule *rules, failure *why);

/* That "format_version" is from 1 to `newest`. */
bool fields_check_version(const json_t *object, int newest, failure *why);

field_test field_is_figure;  /* positive, and such that every ratio of two is finite */
field_test field_is_figures; /* a list of at least one */
field_test field_is_text;    /* not empty */
field_test field_is_texts;

#endif
