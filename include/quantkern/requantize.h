/* Turning int32 accumulators into 8-bit codes:
 *
 *     q = clamp(scaled(acc + bias) + zero_point, qmin, qmax)
 *
 * The bias is added with saturation, and no later step wraps. Nothing here allocates or keeps a
 * pointer, and any thread may call it at any time. An output must not overlap an input.
 */
#ifndef QUANTKERN_REQUANTIZE_H
#define QUANTKERN_REQUANTIZE_H

#include "base.h"
#include "tensor.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Short forms: QNT_REQUANTIZE_FLOAT with one multiplier, no bias, the code type's whole range ----
 * Errors: QNT_ERROR_SCALE (a multiplier that is not finite, normal and positive), QNT_ERROR_ZERO_POINT. */

QNT_API qnt_status qnt_requantize_i32_i8(const int32_t *acc, int8_t *q, size_t n, float multiplier,
                                         int32_t zero_point);
QNT_API qnt_status qnt_requantize_i32_u8(const int32_t *acc, uint8_t *q, size_t n, float multiplier,
                                         int32_t zero_point);

/* ---- The general form ---- */

typedef enum qnt_requantize_mode {
    /* scaled(v) = round(float32(v) * multiplier), the product in float32 and ties to even. This is ONNX
     * Runtime's QLinearMatMul and QLinearConv. */
    QNT_REQUANTIZE_FLOAT = 0,
    /* Integers only, with gemmlowp's two roundings. A positive shift first multiplies v by 2^shift, with
     * saturation. Then v * q31 / 2^31 is rounded, ties upward. A negative shift then divides by 2^-shift,
     * ties away from zero. */
    QNT_REQUANTIZE_GEMMLOWP = 1
} qnt_requantize_mode;

/* Only the arrays of the chosen mode are read. */
typedef struct qnt_requantization {
    qnt_type type; /* QNT_INT8 or QNT_UINT8 */
    qnt_requantize_mode mode;
    int32_t zero_point;
    int32_t qmin, qmax;       /* narrower limits than the type's; both 0 for none */
    int32_t axis;             /* of the channels; negative counts from the end */
    size_t count;             /* of multipliers: 1 for the whole tensor, or one for each channel */
    const float *multipliers; /* QNT_REQUANTIZE_FLOAT: finite, normal and positive */
    const int32_t *q31;       /* QNT_REQUANTIZE_GEMMLOWP: not negative */
    const int32_t *shifts;    /* QNT_REQUANTIZE_GEMMLOWP: from -31 to 30 */
    const int32_t *bias;      /* NULL, or one for each channel, whatever `count` is */
    uint64_t reserved[4];
} qnt_requantization;

/* Writes one code for each element of `acc`, a tensor of QNT_INT32. With one multiplier and no bias, the axis
 * is not used. Errors: QNT_ERROR_TYPE, _SHAPE, _TOO_LARGE, _AXIS, _COUNT, _ZERO_POINT, _LIMITS, _OPTION, and
 * QNT_ERROR_SCALE for a multiplier or shift outside the values above. */
QNT_API qnt_status qnt_requantize(const qnt_tensor *acc, const qnt_requantization *how, void *codes,
                                  const qnt_threads *threads);

/* ---- Parameters ---- */

/* input_scale * weight_scale / output_scale, each step in float32, kept finite and normal.
 * Errors: QNT_ERROR_SCALE. */
QNT_API qnt_status qnt_requantize_multiplier(float input_scale, float weight_scale, float output_scale,
                                             float *multiplier);

/* Writes `real` as q31 * 2^(shift - 31) with 2^30 <= q31 < 2^31, rounded to nearest, ties away from zero.
 * Whatever rounds to less than 2^-32 gives q31 = 0 and shift = 0, and to 2^30 or more the largest pair.
 * Errors: QNT_ERROR_SCALE if `real` is negative or not finite. */
QNT_API qnt_status qnt_q31_from_real(double real, int32_t *q31, int32_t *shift);

/* q[i] = round(bias[i] / (input_scale * weight_scales[i])) in float64, ties to even. `count` is the number of
 * weight scales: 1 or n. A value beyond int32 saturates and NaN gives 0; `saturated` receives how many did
 * either. If it is NULL, any such value gives QNT_ERROR_RANGE, after q is written. Other errors:
 * QNT_ERROR_COUNT, QNT_ERROR_SCALE. */
QNT_API qnt_status qnt_quantize_bias(const float *bias, int32_t *q, size_t n, float input_scale,
                                     const float *weight_scales, size_t count, size_t *saturated);

#ifdef __cplusplus
}
#endif
#endif
