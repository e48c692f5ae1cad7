#include "support/cgroup.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *open_in(const char *folder, const char *name) {
    char path[PATH_MAX];
    return (size_t)snprintf(path, sizeof path, "%s/%s", folder, name) < sizeof path ? fopen(path, "re")
                                                                                    : NULL;
}

/* The first or second number of a file. "max" and a missing file give 0. */
static long long read_number(const char *folder, const char *name, bool second) {
    char line[64];
    FILE *file = open_in(folder, name);
    if (!file)
        return 0;
    const bool read = fgets(line, sizeof line, file) != NULL;
    fclose(file);
    return read ? strtoll(line + (second ? strcspn(line, " ") : 0), NULL, 10) : 0;
}

static size_t limit_of(const char *folder, bool version_2) {
    const long long quota = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    const long long period = read_number(folder, version_2 ? "cpu.max" : "cpu.cfs_period_us", version_2);
    return quota > 0 && period > 0 ? (size_t)((quota - 1) / period + 1) : SIZE_MAX;
}

/* A container may see its own group at the top, under a path that is the host's. Going up finds that too. */
static size_t tightest_above(const char *root, const char *controllers, char *group) {
    size_t tightest = SIZE_MAX;
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        char folder[PATH_MAX];
        if ((size_t)snprintf(folder, sizeof folder, "%s/sys/fs/cgroup/%s%s", root, controllers, group) >=
            sizeof folder)
            continue;
        const size_t limit = limit_of(folder, !*controllers);
        tightest = limit < tightest ? limit : tightest;
    }
    return tightest;
}

size_t cgroup_cpu_limit(const char *root) {
    size_t tightest = SIZE_MAX;
    FILE *groups = open_in(root, "proc/self/cgroup");
    if (!groups)
        return tightest;
    /* Each line is NUMBER:CONTROLLERS:PATH, and version 2 names no controllers. */
    for (char line[PATH_MAX]; fgets(line, sizeof line, groups);) {
        line[strcspn(line, "\n")] = '\0';
        char *group = line;
        strsep(&group, ":");
        const char *controllers = strsep(&group, ":");
        if (!group || (*controllers && !strstr(controllers, "cpu")))
            continue;
        /* Version 1 mounts joint controllers in either order, and always links "cpu" to them. */
        const bool joint = strcmp(controllers, "cpu,cpuacct") == 0 || strcmp(controllers, "cpuacct,cpu") == 0;
        const size_t limit = tightest_above(root, joint ? "cpu" : controllers, group);
        tightest = limit < tightest ? limit : tightest;
    }
    fclose(groups);
    return tightest;
}
