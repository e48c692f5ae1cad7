/* Shell-style patterns for names: `*` (which also crosses `/` and `.`), `?` and `[...]`. */
#ifndef QNT_SUPPORT_GLOBS_H
#define QNT_SUPPORT_GLOBS_H

#include <stdbool.h>
#include <stddef.h>

/* Zero is the empty list. The strings are borrowed. */
typedef struct string_list {
    const char **items;
    size_t count;
} string_list;

/* False without memory. */
bool string_list_add(string_list *list, const char *item);
void string_list_free(string_list *list);

/* A name also matches itself, whatever characters it holds. */
bool glob_matches(const char *glob, const char *name);

/* Whether any pattern matches; false for an empty list. */
bool globs_match(const string_list *globs, const char *name);

/* The same, but an empty list lets every name through. */
bool globs_allow(const string_list *globs, const char *name);

#endif
