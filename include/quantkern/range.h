/* Range quantization, as in tiny-dnn, which took it from TensorFlow: the N codes of a type, from its lowest
 * L to its highest H, are spread over [min, max]. With w = max - min in float32 (float64 if that overflows)
 * and S = w * (N / (N - 1)), in float64 and with ties away from zero:
 *
 *     quantize:    q = clamp(round(x * (N / S)) - round(min * (N / S)) + L, L, H)      NaN counts as 0
 *     dequantize:  x = min + (q - L) * (S / N), kept finite and rounded to float32
 *
 * If min = max, every code is 0 and stands for min. Quantizing snaps min to the grid and dequantizing does
 * not, so the two are not exact inverses. Nothing here allocates or keeps a pointer, and any thread may call
 * it at any time. An output must not overlap an input.
 *
 * Every function refuses a bad qnt_code_range with QNT_ERROR_TYPE or QNT_ERROR_RANGE.
 */
#ifndef QUANTKERN_RANGE_H
#define QUANTKERN_RANGE_H

#include "base.h"
#include "tensor.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct qnt_code_range {
    qnt_type type;  /* QNT_INT8, QNT_UINT8, QNT_INT16, QNT_UINT16 or QNT_INT32 */
    float min, max; /* finite, and min <= max */
} qnt_code_range;

typedef enum qnt_range_path {
    QNT_PATH_FLOAT = 0, /* dequantize to float32, then quantize */
    /* int32 to uint8 only: the 16.16 fixed-point arithmetic of tiny-dnn, for those who need its bits. It is
     * often a code lower, and far off when the input range is much the wider. A call whose constants would
     * overflow, or an element whose product would, takes the float path. */
    QNT_PATH_FIXED = 1
} qnt_range_path;

/* ---- Arrays ---- */

QNT_API qnt_status qnt_range_quantize(const float *x, void *codes, size_t n, qnt_code_range to,
                                      const qnt_threads *threads);

/* Without the clamp to [L, H]: the difference of the two roundings is only limited to +-2^62. */
QNT_API qnt_status qnt_range_quantize_unclamped(const float *x, int64_t *codes, size_t n, qnt_code_range to,
                                                const qnt_threads *threads);

QNT_API qnt_status qnt_range_dequantize(const void *codes, float *x, size_t n, qnt_code_range from,
                                        const qnt_threads *threads);

/* Errors: QNT_ERROR_OPTION for an unknown path, QNT_ERROR_TYPE for the fixed one on another pair of types. */
QNT_API qnt_status qnt_range_requantize(const void *codes, void *result, size_t n, qnt_code_range from,
                                        qnt_code_range to, qnt_range_path path, const qnt_threads *threads);

typedef struct qnt_shrink_options {
    qnt_range_path path;
    bool keep_range; /* do not raise a negative upper end to 0 */
    uint64_t reserved[2];
} qnt_shrink_options;

/* Requantizes int32 codes to uint8 over the range that they really use, widened to hold 0, and gives that
 * range in `to`. NULL options are all zeros.
 * Errors: QNT_ERROR_EMPTY if n is 0, QNT_ERROR_TYPE unless from.type is QNT_INT32, QNT_ERROR_OPTION. */
QNT_API qnt_status qnt_range_shrink(const int32_t *codes, uint8_t *result, size_t n, qnt_code_range from,
                                    const qnt_shrink_options *options, qnt_code_range *to,
                                    const qnt_threads *threads);

/* ---- Single values. A code that its type cannot hold gives QNT_ERROR_CODE. ---- */

QNT_API qnt_status qnt_range_quantize_value(float x, qnt_code_range to, int32_t *code);
QNT_API qnt_status qnt_range_dequantize_value(int32_t code, qnt_code_range from, float *x);

/* By the float path. */
QNT_API qnt_status qnt_range_requantize_value(int32_t code, qnt_code_range from, qnt_code_range to,
                                              int32_t *result);

/* ---- Ranges ---- */

/* The distance between neighbouring codes: w / (H - L) in float32. */
QNT_API qnt_status qnt_range_step(qnt_code_range range, float *step);

/* The range of an accumulator of `type` that sums products of a's codes and b's: [c * L, c * H] in float32,
 * where c is the product of their steps. Errors: QNT_ERROR_RANGE if an end is not finite. */
QNT_API qnt_status qnt_range_of_product(qnt_code_range a, qnt_code_range b, qnt_type type,
                                        qnt_code_range *product);

#ifdef __cplusplus
}
#endif
#endif
