/* Set-ups that the calibration families share. */
#ifndef QNT_BENCH_CASES_CALIBRATE_H
#define QNT_BENCH_CASES_CALIBRATE_H

#include "bench/case.h"

enum { OBSERVED_ROW = 256 };

typedef struct observe_config {
    qnt_type type;
    qnt_calibration calibration; /* per channel, the tensor has rows of OBSERVED_ROW */
    bench_data data;
} observe_config;

/* Times one more batch for an observer. */
bench_call *set_up_observe(bench_job *job);

/* Times the search of an observer that has seen one batch. Each value seen counts as an operation. */
bench_call *set_up_search(bench_job *job);

#endif
