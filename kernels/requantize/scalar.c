#include "kernels/requantize/kernels.h"

QNT_INLINE void requantize(const void *acc, void *restrict codes, size_t n, qnt_requantize_params p, bool q31,
                           bool channels) {
    for (size_t i = 0; i < n; i++) {
        const size_t c = channels ? i : 0;
        const int32_t sum = p.bias ? qnt_add_bias(qnt_load_i32(acc, i), p.bias[c]) : qnt_load_i32(acc, i);
        const int32_t code = q31 ? qnt_requantize_by_q31(sum, (qnt_q31){p.q31[c], p.shifts[c]}, p.to)
                                 : qnt_requantize_by_float(sum, p.multipliers[c], p.to);
        qnt_store_u8(codes, i, (uint8_t)code);
    }
}

void KERNEL(requantize_float)(const void *acc, void *codes, size_t n, const qnt_requantize_params *params) {
    requantize(acc, codes, n, *params, false, false);
}

void KERNEL(requantize_float_channels)(const void *acc, void *codes, size_t n,
                                       const qnt_requantize_params *params) {
    requantize(acc, codes, n, *params, false, true);
}

void KERNEL(requantize_q31)(const void *acc, void *codes, size_t n, const qnt_requantize_params *params) {
    requantize(acc, codes, n, *params, true, false);
}

void KERNEL(requantize_q31_channels)(const void *acc, void *codes, size_t n,
                                     const qnt_requantize_params *params) {
    requantize(acc, codes, n, *params, true, true);
}

size_t KERNEL(quantize_bias)(const float *bias, int32_t *codes, size_t n, float input_scale,
                             const float *weight_scales, bool per_channel) {
    size_t saturated = 0;
    for (size_t i = 0; i < n; i++)
        codes[i] = qnt_bias_code(bias[i], input_scale, weight_scales[per_channel ? i : 0], &saturated);
    return saturated;
}
