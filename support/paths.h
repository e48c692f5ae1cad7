/* File names. */
#ifndef QNT_SUPPORT_PATHS_H
#define QNT_SUPPORT_PATHS_H

#include <stdbool.h>

/* What follows the last slash. */
const char *path_name(const char *path);

/* Ignores case. */
bool path_has_suffix(const char *path, const char *suffix);

/* The path of `name` in the folder that holds `path`, to free; NULL without memory. */
char *path_beside(const char *path, const char *name);

/* "FOLDER/NAME", to free; NULL without memory. */
char *path_in_folder(const char *folder, const char *name);

bool path_is_folder(const char *path);

/* Whether both exist and are one file, under any names. */
bool paths_are_one_file(const char *a, const char *b);

/* The same, or they would be one file once it is made. */
bool paths_are_one_place(const char *a, const char *b);

#endif
