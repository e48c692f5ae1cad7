/* From int32 accumulators to 8-bit codes, by the arithmetic of formulas.h. */
#ifndef QNT_KERNELS_REQUANTIZE_KERNELS_H
#define QNT_KERNELS_REQUANTIZE_KERNELS_H

#include "kernels/requantize/formulas.h"

/* Moderate parameters need fewer guards: no product overflows, and an accumulator beyond the bound gives the
 * same code as the bound itself, to which any bias can be added. */
#define QNT_REQUANTIZE_BOUND (3 << 29)

QNT_INLINE bool qnt_is_moderate_bias(int32_t bias) { return (uint32_t)bias + (1U << 29) < 1U << 30; }
QNT_INLINE bool qnt_is_moderate_float(float multiplier) {
    return (multiplier >= 0x1p-21F) & (multiplier < 1);
}
QNT_INLINE bool qnt_is_moderate_q31(qnt_q31 by) {
    return (by.multiplier >= 1 << 30) & (by.shift >= -20) & (by.shift <= 0);
}

/* The arrays hold one value for each element in the _channels kernels, and a single value in the others. */
typedef struct qnt_requantize_params {
    const float *multipliers;    /* float kernels only */
    const int32_t *q31, *shifts; /* q31 kernels only */
    const int32_t *bias;         /* or NULL */
    qnt_code_limits to;
    bool extreme; /* false only if all the multipliers and biases are moderate */
} qnt_requantize_params;

/* Reads int32 values and writes bytes. */
typedef void qnt_requantize_kernel(const void *acc, void *codes, size_t n,
                                   const qnt_requantize_params *params);

/* qnt_bias_code with weight_scales[i], or with the first for all. Returns how many saturated. */
typedef size_t qnt_quantize_bias_kernel(const float *bias, int32_t *codes, size_t n, float input_scale,
                                        const float *weight_scales, bool per_channel);

#define QNT_REQUANTIZE_KERNELS(X)                                   \
    X(requantize, requantize_float, qnt_requantize_kernel)          \
    X(requantize, requantize_float_channels, qnt_requantize_kernel) \
    X(requantize, requantize_q31, qnt_requantize_kernel)            \
    X(requantize, requantize_q31_channels, qnt_requantize_kernel)   \
    X(requantize, quantize_bias, qnt_quantize_bias_kernel)

#endif
