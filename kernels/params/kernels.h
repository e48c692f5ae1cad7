/* A scale and a zero point for each of many ranges; formulas.h has the arithmetic. */
#ifndef QNT_KERNELS_PARAMS_KERNELS_H
#define QNT_KERNELS_PARAMS_KERNELS_H

#include "kernels/params/formulas.h"

/* Ranges are finite, or empty (+inf, -inf). An empty one is treated as [0, 0] and makes the result false.
 * `zero_points` may be NULL. `scales` may be `mins` or `maxs`. */
typedef bool qnt_params_fn(const float *mins, const float *maxs, size_t n, const qnt_params_rule *rule,
                           float *scales, int32_t *zero_points);

#define QNT_PARAMS_KERNELS(X)                   \
    X(params, params_symmetric, qnt_params_fn)  \
    X(params, params_asymmetric, qnt_params_fn) \
    X(params, params_microscaled, qnt_params_fn)

#endif
