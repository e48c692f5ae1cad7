/* From int32 accumulators to 8-bit codes, by the arithmetic of formulas.h. */
#ifndef QNT_KERNELS_REQUANTIZE_H
#define QNT_KERNELS_REQUANTIZE_H

#include "kernels/requantize/formulas.h"

/* The arrays hold one value for each element in the _channels kernels, and a single value in the others. */
typedef struct qnt_requantize_params {
    const float *multipliers;    /* float kernels only */
    const int32_t *q31, *shifts; /* q31 kernels only */
    const int32_t *bias;         /* or NULL */
    qnt_code_limits to;
    bool may_grow; /* false only if every multiplier is below 1, or no shift is positive */
} qnt_requantize_params;

/* Reads int32 values and writes bytes. */
typedef void qnt_requantize_kernel(const void *acc, void *codes, size_t n,
                                   const qnt_requantize_params *params);

/* qnt_bias_code with weight_scales[i], or with the first for all. Returns how many saturated. */
typedef size_t qnt_quantize_bias_kernel(const float *bias, int32_t *codes, size_t n, float input_scale,
                                        const float *weight_scales, bool per_channel);

#define QNT_REQUANTIZE_KERNELS(X)                                         \
    X(requantize, requantize_float, qnt_requantize_kernel, BASE)          \
    X(requantize, requantize_float_channels, qnt_requantize_kernel, BASE) \
    X(requantize, requantize_q31, qnt_requantize_kernel, BASE)            \
    X(requantize, requantize_q31_channels, qnt_requantize_kernel, BASE)   \
    X(requantize, quantize_bias, qnt_quantize_bias_kernel, BASE)

#endif
