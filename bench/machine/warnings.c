#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "bench/machine/build.h"
#include "bench/machine/machine.h"
#include "bench/timing/gbench.h"

#ifdef __linux__

/* The first line of a file in /proc, or "". */
static void read_line(const char *path, char *line, int size) {
    FILE *file = fopen(path, "r");
    if (!file || !fgets(line, size, file))
        line[0] = '\0';
    if (file)
        fclose(file);
}

/* The load average would still count the build that has just ended, so look at this moment. */
static double other_running_tasks(void) {
    enum { LOOKS = 20 };
    double sum = 0;
    for (int i = 0; i < LOOKS; i++) {
        char line[128];
        read_line("/proc/loadavg", line, sizeof line);
        char *slash = strchr(line, '/');
        if (!slash)
            return 0;
        *slash = '\0';
        const char *running = strrchr(line, ' ');
        sum += running ? strtod(running, NULL) - 1 : 0;
        nanosleep(&(struct timespec){.tv_nsec = 2000000}, NULL);
    }
    return sum / LOOKS;
}

#else

/* Only the last minute's average is known, which an idle desktop and this process keep near 2. */
static double other_running_tasks(void) {
    double load = 0;
    getloadavg(&load, 1);
    return load - 2;
}

#endif

static bool is_instrumented(void) {
    const char *preloaded = getenv("LD_PRELOAD");
    return strstr(BENCH_FLAGS, "-fsanitize") || (preloaded && strstr(preloaded, "vgpreload"));
}

json_t *machine_warnings(void) {
    json_t *warnings = json_array();
    const double others = other_running_tasks();
    if (others >= 0.5)
        json_array_append_new(warnings,
                              json_sprintf("load: about %.0f other task(s) are running", others + 0.01));
    if (gbench_describe_machine().frequency_scaling)
        json_array_append_new(warnings,
                              json_string("frequency scaling is on: the CPU governor is not 'performance'"));
#ifndef __OPTIMIZE__
    json_array_append_new(warnings, json_string("debug build: the code is not optimised"));
#endif
    if (is_instrumented())
        json_array_append_new(warnings, json_string("a sanitizer or Valgrind is slowing the code"));
    if (machine_identify_cpu().emulated)
        json_array_append_new(warnings, json_string("emulator: these timings say nothing about a real CPU"));
    return warnings;
}
