/* How far two builds' outputs differ. */
#ifndef QNT_BENCH_COMPARE_OUTPUTS_H
#define QNT_BENCH_COMPARE_OUTPUTS_H

#include "bench/job.h"

/* Blocks that hold their own scales count by the byte, and have no distance. */
typedef struct output_change {
    size_t outputs, changed; /* both 0 if that is unknown */
    double most_steps;       /* in codes, or in units in the last place */
    double most_difference;  /* among real outputs; infinite if one side is NaN or infinite */
    bool has_reals;          /* that changed */
    bool reshaped;           /* the outputs have other types or sizes */
} output_change;

/* Calls both again. They must be ready. */
output_change measure_output_change(bench_task *old, bench_task *new);

#endif
