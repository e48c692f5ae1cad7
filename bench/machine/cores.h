/* The fastest cores of a CPU that has several kinds, such as Arm's big.LITTLE or Intel's P and E cores. */
#ifndef QNT_BENCH_MACHINE_CORES_H
#define QNT_BENCH_MACHINE_CORES_H

#include <stddef.h>

/* Keeps this thread, and those that it starts, on the fastest of the cores that it may use. Returns how many
 * threads they can run. */
size_t cores_keep_to_fastest(void);

#ifdef __linux__
#include <sched.h>

/* Removes the slower cores from the set, and returns the first of the very fastest. `root` holds sys/, and
 * is "" for the system's own. */
int cores_choose_fastest(const char *root, cpu_set_t *cores);
#endif

#endif
