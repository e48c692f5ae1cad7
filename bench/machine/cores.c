#include "bench/machine/cores.h"

#include "support/pool.h"

#if defined(__linux__)
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct sys_line {
    char text[256];
} sys_line;

/* "" if the file is absent. */
static sys_line read_device(const char *root, const char *name) {
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/sys/devices/%s", root, name);
    sys_line line = {""};
    FILE *file = fopen(path, "r");
    if (file && !fgets(line.text, sizeof line.text, file))
        line.text[0] = '\0';
    if (file)
        fclose(file);
    return line;
}

static double read_rating(const char *root, int core, const char *measure) {
    char name[96];
    snprintf(name, sizeof name, "system/cpu/cpu%d/%s", core, measure);
    return strtod(read_device(root, name).text, NULL);
}

/* Intel lists its P cores as "0-7,16". */
static void keep_performance_cores(const char *root, cpu_set_t *cores) {
    sys_line list = read_device(root, "cpu_core/cpus");
    cpu_set_t listed;
    CPU_ZERO(&listed);
    for (char *at = list.text; *at >= '0' && *at <= '9'; at += *at == ',') {
        const long first = strtol(at, &at, 10), last = *at == '-' ? strtol(at + 1, &at, 10) : first;
        for (long core = first; core <= last && core < CPU_SETSIZE; core++)
            CPU_SET(core, &listed);
    }
    CPU_AND(&listed, &listed, cores);
    if (CPU_COUNT(&listed))
        *cores = listed;
}

/* Cores of one kind differ by a few percent. A core without a rating stays. */
static void keep_best_rated(const char *root, const char *measure, double share, cpu_set_t *cores) {
    double ratings[CPU_SETSIZE], best = 0;
    for (int core = 0; core < CPU_SETSIZE; core++) {
        ratings[core] = CPU_ISSET(core, cores) ? read_rating(root, core, measure) : 0;
        best = ratings[core] > best ? ratings[core] : best;
    }
    for (int core = 0; core < CPU_SETSIZE; core++) {
        if (ratings[core] > 0 && ratings[core] < share * best)
            CPU_CLR(core, cores);
    }
}

int cores_choose_fastest(const char *root, cpu_set_t *cores) {
    keep_performance_cores(root, cores);
    keep_best_rated(root, "cpu_capacity", 0.88, cores);
    keep_best_rated(root, "cpufreq/cpuinfo_max_freq", 0.85, cores);
    cpu_set_t top = *cores;
    keep_best_rated(root, "cpu_capacity", 1, &top);
    int first = 0;
    while (first < CPU_SETSIZE - 1 && !CPU_ISSET(first, &top))
        first++;
    return first;
}

size_t cores_keep_to_fastest(void) {
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) == 0) {
        cores_choose_fastest("", &cores);
        sched_setaffinity(0, sizeof cores, &cores);
    }
    return pool_cpu_count();
}

#elif defined(__APPLE__)
#include <pthread.h>
#include <sys/sysctl.h>

/* macOS pins no thread, but runs this class on the performance cores while one is free. */
size_t cores_keep_to_fastest(void) {
    pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
    int count = 0;
    size_t size = sizeof count;
    sysctlbyname("hw.perflevel0.logicalcpu", &count, &size, NULL, 0);
    return count > 0 ? (size_t)count : pool_cpu_count();
}

#else

size_t cores_keep_to_fastest(void) { return pool_cpu_count(); }

#endif
