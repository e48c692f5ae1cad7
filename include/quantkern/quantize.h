/* Affine quantization. With scale s and zero point z, and every step rounded to float32:
 *
 *     quantize:    q = clamp(round(x / s) + z, qmin, qmax)     NaN counts as 0; infinities saturate
 *     dequantize:  x = (q - z) * s
 *
 * By default this is ONNX QuantizeLinear. A scale must be finite, normal and positive (QNT_ERROR_SCALE),
 * and a zero point must be a value of the code type (QNT_ERROR_ZERO_POINT). Nothing here allocates.
 */
#ifndef QUANTKERN_QUANTIZE_H
#define QUANTKERN_QUANTIZE_H

#include "base.h"
#include "tensor.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Short forms: one scale, ties to even, the code type's whole range ---- */

QNT_API qnt_status qnt_quantize_f32_i8(const float *x, int8_t *q, size_t n, float scale, int32_t zero_point);
QNT_API qnt_status qnt_quantize_f32_u8(const float *x, uint8_t *q, size_t n, float scale, int32_t zero_point);
QNT_API qnt_status qnt_dequantize_i8_f32(const int8_t *q, float *x, size_t n, float scale,
                                         int32_t zero_point);
QNT_API qnt_status qnt_dequantize_u8_f32(const uint8_t *q, float *x, size_t n, float scale,
                                         int32_t zero_point);

/* The extremes of the finite values; a zero is +0. Errors: QNT_ERROR_EMPTY if there are none. */
QNT_API qnt_status qnt_minmax_f32(const float *x, size_t n, float *min, float *max);

/* ---- The general form ---- */

/* Which elements form a group that shares one scale and zero point. */
typedef enum qnt_granularity {
    QNT_PER_TENSOR = 0,
    QNT_PER_AXIS = 1,  /* all elements with the same index along `axis`: a channel */
    QNT_PER_BLOCK = 2, /* `block` consecutive indices along `axis`, the last block perhaps fewer. Groups are
                          ordered like a tensor whose extent there is the number of blocks, as in ONNX. */
    QNT_PER_ROW = 3    /* each run along the last axis */
} qnt_granularity;

typedef enum qnt_scheme {
    QNT_ASYMMETRIC = 0, /* s = (max - min) / (qmax - qmin), z = clamp(round(qmin - min / s)) */
    QNT_SYMMETRIC = 1   /* z is 0, or the middle code of an unsigned type; s = max|x| / (qmax - z); and codes
                           stay within qmax - z of that middle, so int8 uses -127...127 */
} qnt_scheme;

typedef enum qnt_ties { QNT_TIES_EVEN = 0, QNT_TIES_AWAY = 1 } qnt_ties;

/* How reals map to codes. All zeros is asymmetric int8 per tensor.
 *
 * Minifloat codes are x / s rounded to nearest-even and saturated; NaN gives the type's NaN, or 0 in float4.
 * Types other than integers are always symmetric, take no zero point but 0, and refuse `ties` and
 * `reciprocal` (QNT_ERROR_OPTION) and limits (QNT_ERROR_LIMITS). A type that prescribes a block takes it
 * along the last axis, whatever the granularity says; the last extent must be a multiple of it
 * (QNT_ERROR_BLOCK). The scales of mxfp8 and mxfp4 are powers of two (QNT_ERROR_SCALE). docs/formats.md
 * defines each type. */
typedef struct qnt_encoding {
    qnt_type type; /* of the codes */
    qnt_scheme scheme;
    qnt_granularity granularity;
    int32_t axis; /* negative counts from the end */
    size_t block;
    int32_t qmin, qmax; /* narrower limits than the type's; both 0 for none */
    qnt_ties ties;
    bool reciprocal; /* multiply by float32(1 / s) in place of dividing by s */
    bool keep_range; /* do not widen an asymmetric range to hold 0, unless it is a single value */
    uint64_t reserved[4];
} qnt_encoding;

/* In all of these, a NULL encoding means all zeros. `count` is the length of each per-group array and must
 * equal qnt_group_count (QNT_ERROR_COUNT). `zero_points` may be NULL: all 0 as an input, and as an output
 * only if they must all be 0. Real tensors are rounded to float32 as by qnt_convert. A bad tensor or
 * encoding gives QNT_ERROR_TYPE, _SHAPE, _TOO_LARGE, _AXIS, _BLOCK, _LIMITS or _OPTION. */

/* The number of scales: 0 for a type that holds its own. The tensor's data and type are not used. */
QNT_API qnt_status qnt_group_count(const qnt_tensor *tensor, const qnt_encoding *encoding, size_t *count);

/* Each group's finite extremes; a zero is +0.
 * Errors: QNT_ERROR_EMPTY if a group has no finite value. Such groups get min = +inf and max = -inf, and
 * the others their range. */
QNT_API qnt_status qnt_minmax(const qnt_tensor *x, const qnt_encoding *encoding, float *mins, float *maxs,
                              size_t count, const qnt_threads *threads);

/* The number of NaNs and infinities. */
QNT_API qnt_status qnt_count_nonfinite(const qnt_tensor *x, size_t *nonfinite, const qnt_threads *threads);

/* The scale and zero point that the scheme gives a range. The scale is 1 for [0, 0], and is otherwise kept
 * finite and normal. Errors: QNT_ERROR_RANGE, and QNT_ERROR_TYPE for a type that holds its own scales. */
QNT_API qnt_status qnt_params_from_range(float min, float max, const qnt_encoding *encoding, float *scale,
                                         int32_t *zero_point);

/* qnt_minmax, then qnt_params_from_range for each group.
 * Errors: QNT_ERROR_EMPTY, after which the outputs are partly written. */
QNT_API qnt_status qnt_choose_params(const qnt_tensor *x, const qnt_encoding *encoding, float *scales,
                                     int32_t *zero_points, size_t count, const qnt_threads *threads);

/* Writes qnt_storage_size bytes of codes. A type that holds its own scales has none to be given, so this
 * and qnt_quantize_dynamic do the same for it. Those two and qnt_fake_quantize then give QNT_ERROR_NOT_FINITE
 * for NaN or an infinity, and QNT_ERROR_SCALE for values too large for a float16 scale. q8_0 and q4_0 take
 * non-finite values, but a block with no others is QNT_ERROR_EMPTY. After these errors the output is partly
 * written. */
QNT_API qnt_status qnt_quantize(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales,
                                const int32_t *zero_points, size_t count, void *codes,
                                const qnt_threads *threads);

/* qnt_quantize for a type that holds its own scales, taking more care over the columns that matter more.
 * `importance` has a weight for each index along the last axis, as a row of llama.cpp's importance matrix
 * does. NULL with a count of 0 means none. q8_0 has no use for them; q4_0 with them refuses non-finite
 * values. Errors: those of qnt_quantize; QNT_ERROR_TYPE for any other type; QNT_ERROR_COUNT;
 * QNT_ERROR_NOT_FINITE or QNT_ERROR_OPTION for a weight that is not finite or is negative. */
QNT_API qnt_status qnt_quantize_weighted(const qnt_tensor *x, const qnt_encoding *encoding,
                                         const float *importance, size_t count, void *codes,
                                         const qnt_threads *threads);

/* qnt_choose_params, then qnt_quantize; rows and blocks are read from memory once. Per tensor to uint8 it is
 * ONNX DynamicQuantizeLinear. Errors: QNT_ERROR_EMPTY, after which the outputs are partly written. */
QNT_API qnt_status qnt_quantize_dynamic(const qnt_tensor *x, const qnt_encoding *encoding, float *scales,
                                        int32_t *zero_points, size_t count, void *codes,
                                        const qnt_threads *threads);

/* Writes reals of `type`: the float32 result, converted. codes->type must be the encoding's. */
QNT_API qnt_status qnt_dequantize(const qnt_tensor *codes, const qnt_encoding *encoding, const float *scales,
                                  const int32_t *zero_points, size_t count, qnt_type type, void *x,
                                  const qnt_threads *threads);

/* qnt_quantize, then qnt_dequantize to x's own type, without storing the codes. y may be x->data. */
QNT_API qnt_status qnt_fake_quantize(const qnt_tensor *x, const qnt_encoding *encoding, const float *scales,
                                     const int32_t *zero_points, size_t count, void *y,
                                     const qnt_threads *threads);

/* ---- What quantizing lost ---- */

/* Over the finite values x, with e = |x - restored|, or +inf where the restored value is NaN. */
typedef struct qnt_round_trip_error {
    double signal, noise; /* the sums of x * x and of e * e; 10 log10(signal / noise) is the SQNR in dB */
    double largest;       /* e */
    size_t non_finite;    /* the values of x that were left out */
    uint64_t reserved[4];
} qnt_round_trip_error;

/* Compares two arrays of float32, in float64. Element i goes to partial sum i % 8, and those are then added
 * in order, so the bits are the same on every CPU. */
QNT_API qnt_status qnt_measure_error_f32(const void *x, const void *restored, size_t n,
                                         qnt_round_trip_error *error);

#ifdef __cplusplus
}
#endif
#endif
