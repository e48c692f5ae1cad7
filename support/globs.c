#include "support/globs.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

bool string_list_add(string_list *list, const char *item) {
    const bool full = (list->count & (list->count - 1)) == 0; /* the capacity is a power of two */
    if (full) {
        const char **items = realloc(list->items, (list->count ? 2 * list->count : 1) * sizeof *items);
        if (!items)
            return false;
        list->items = items;
    }
    list->items[list->count++] = item;
    return true;
}

void string_list_free(string_list *list) {
    free(list->items);
    *list = (string_list){0};
}

bool glob_matches(const char *glob, const char *name) {
    return strcmp(glob, name) == 0 || fnmatch(glob, name, 0) == 0;
}

bool globs_match(const string_list *globs, const char *name) {
    for (size_t i = 0; i < globs->count; i++)
        if (glob_matches(globs->items[i], name))
            return true;
    return false;
}

bool globs_allow(const string_list *globs, const char *name) {
    return globs->count == 0 || globs_match(globs, name);
}
