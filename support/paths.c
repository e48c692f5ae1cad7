#include "support/paths.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>

const char *path_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

bool path_has_suffix(const char *path, const char *suffix) {
    return strlen(path) >= strlen(suffix) && strcasecmp(path + strlen(path) - strlen(suffix), suffix) == 0;
}

char *path_beside(const char *path, const char *name) {
    char *joined;
    return asprintf(&joined, "%.*s%s", (int)(path_name(path) - path), path, name) < 0 ? NULL : joined;
}

char *path_in_folder(const char *folder, const char *name) {
    char *path;
    return asprintf(&path, "%s%s%s", folder, path_has_suffix(folder, "/") ? "" : "/", name) < 0 ? NULL : path;
}

bool path_is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool paths_are_one_file(const char *a, const char *b) {
    struct stat first;
    struct stat second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool paths_are_one_place(const char *a, const char *b) {
    char *first = path_beside(a, ".");
    char *second = path_beside(b, ".");
    const bool same =
        first && second && strcmp(path_name(a), path_name(b)) == 0 && paths_are_one_file(first, second);
    free(first);
    free(second);
    return same || paths_are_one_file(a, b);
}
