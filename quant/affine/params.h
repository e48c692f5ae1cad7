/* Scales and zero points from ranges. */
#ifndef QNT_QUANT_AFFINE_PARAMS_H
#define QNT_QUANT_AFFINE_PARAMS_H

#include "quant/affine/ranges.h"

typedef struct qnt_param_arrays {
    const qnt_affine_job *job;
    float *scales;
    int32_t *zero_points; /* may be NULL */
} qnt_param_arrays;

/* Checks nothing. False if a range is empty. */
bool qnt_compute_params(const qnt_kernels *kernels, const qnt_checked_encoding *checked, const float *mins,
                        const float *maxs, size_t count, float *scales, int32_t *zero_points);

/* Whether parameters can be computed for the job, and stored there. */
qnt_status qnt_check_param_arrays(const qnt_param_arrays *arrays);

/* Its context is a qnt_param_arrays. */
qnt_range_sink qnt_store_params;

#endif
