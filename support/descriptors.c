#include "support/descriptors.h"

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "support/paths.h"

enum { MOST_LINKS = 40 };

bool descriptors_reserve_standard(void) {
    for (int number = STDIN_FILENO; number <= STDERR_FILENO; number++) {
        const int access = number == STDOUT_FILENO ? O_RDONLY : O_WRONLY;
        if (fcntl(number, F_GETFD) < 0 && open("/dev/null", access) != number)
            return false;
    }
    return true;
}

static int number_in_descriptor_folder(const char *path) {
    const char *name = path_name(path);
    if (!*name || strlen(name) > 9 || name[strspn(name, "0123456789")])
        return -1;
    char *folder = path_beside(path, ".");
    /* The names count too: without /proc, /dev/stdout is a dangling link, and must not be replaced. */
    const bool listed = folder && (strcmp(folder, "/proc/self/fd/.") == 0 ||
                                   strcmp(folder, "/dev/fd/.") == 0 || paths_are_one_file(folder, "/dev/fd"));
    free(folder);
    return listed ? (int)strtol(name, NULL, 10) : -1;
}

static char *follow_link(const char *path) {
    char target[PATH_MAX] = {0};
    if (readlink(path, target, sizeof target - 1) < 0)
        return NULL;
    return target[0] == '/' ? strdup(target) : path_beside(path, target);
}

int descriptor_named(const char *path) {
    int number = -1;
    char *step = strdup(path);
    for (int links = 0; step && number < 0 && links < MOST_LINKS; links++) {
        number = number_in_descriptor_folder(step);
        char *next = follow_link(step);
        free(step);
        step = next;
    }
    free(step);
    return number;
}

int descriptor_take(int number) {
    static int first_stdout = -1;
    if (number == STDOUT_FILENO && first_stdout < 0) {
        first_stdout = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);
        if (first_stdout < 0 || dup2(STDERR_FILENO, STDOUT_FILENO) < 0)
            return -1;
    }
    return fcntl(number == STDOUT_FILENO ? first_stdout : number, F_DUPFD_CLOEXEC, 0);
}
