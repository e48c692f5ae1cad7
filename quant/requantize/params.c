/* The multipliers and biases that requantization takes. */
#include "dispatch/dispatch.h"
#include "quant/checks.h"
#include "quantkern/requantize.h"

qnt_status qnt_requantize_multiplier(float input_scale, float weight_scale, float output_scale,
                                     float *multiplier) {
    QNT_REQUIRE(multiplier, QNT_ERROR_NULL);
    QNT_REQUIRE(qnt_is_scale(input_scale) && qnt_is_scale(weight_scale) && qnt_is_scale(output_scale),
                QNT_ERROR_SCALE);
    *multiplier = qnt_float_multiplier(input_scale, weight_scale, output_scale);
    return QNT_OK;
}

qnt_status qnt_q31_from_real(double real, int32_t *q31, int32_t *shift) {
    QNT_REQUIRE(q31 && shift, QNT_ERROR_NULL);
    QNT_REQUIRE(real >= 0 && real <= DBL_MAX, QNT_ERROR_SCALE);
    const qnt_q31 converted = qnt_q31_multiplier(real);
    *q31 = converted.multiplier;
    *shift = converted.shift;
    return QNT_OK;
}

qnt_status qnt_quantize_bias(const float *bias, int32_t *q, size_t n, float input_scale,
                             const float *weight_scales, size_t count, size_t *saturated) {
    QNT_REQUIRE((n == 0 || (bias && q)) && (count == 0 || weight_scales), QNT_ERROR_NULL);
    QNT_REQUIRE(count == 1 || count == n, QNT_ERROR_COUNT);
    unsigned bad = !qnt_is_scale(input_scale);
    for (size_t i = 0; i < count; i++)
        bad |= !qnt_is_scale(weight_scales[i]);
    QNT_REQUIRE(!bad, QNT_ERROR_SCALE);
    const qnt_kernels *kernels = NULL;
    QNT_TRY(qnt_active_kernels(&kernels));
    const size_t misfits = kernels->quantize_bias(bias, q, n, input_scale, weight_scales, count > 1);
    if (saturated)
        *saturated = misfits;
    return saturated || misfits == 0 ? QNT_OK : QNT_ERROR_RANGE;
}
