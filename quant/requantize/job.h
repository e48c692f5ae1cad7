/* A checked call of qnt_requantize. */
#ifndef QNT_QUANT_REQUANTIZE_JOB_H
#define QNT_QUANT_REQUANTIZE_JOB_H

#include "dispatch/dispatch.h"
#include "quantkern/threads.h"

/* Element i belongs to channel i / run % channels. */
typedef struct qnt_requantize_job {
    const void *acc;
    void *codes;
    size_t n, channels, run;
    qnt_requantize_params params; /* the arrays of the other mode are NULL */
    bool one_multiplier;
} qnt_requantize_job;

/* n must not be 0. */
void qnt_run_requantize_job(const qnt_kernels *kernels, const qnt_requantize_job *job,
                            const qnt_threads *threads);

#endif
