/* What a results file says about the machine and the build. */
#ifndef QNT_BENCH_MACHINE_MACHINE_H
#define QNT_BENCH_MACHINE_MACHINE_H

#include <jansson.h>
#include <stdbool.h>

/* A new "context" object, or NULL without memory. Call it before timing, as it samples the load. */
json_t *machine_context(void);

/* The rest are its parts. */

typedef struct machine_cpu {
    const char *architecture;
    char name[96];
    char model[48];     /* numbers that tell apart CPUs which a hypervisor gives one name */
    const char *design; /* NULL, or what to show in place of such a name */
    bool emulated;
} machine_cpu;

machine_cpu machine_identify_cpu(void);

/* The names of the CPU's features that could speed up a kernel, and that no tier uses. */
json_t *machine_unused_features(void);

/* A sentence for each thing that spoils timings now. */
json_t *machine_warnings(void);

/* The commit, a space and its date; or "unknown". */
extern const char machine_commit[];

#endif
