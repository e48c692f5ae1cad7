/* Range quantization. Each kernel applies one function of formulas.h to n elements. */
#ifndef QNT_KERNELS_RANGE_KERNELS_H
#define QNT_KERNELS_RANGE_KERNELS_H

#include "kernels/range/formulas.h"

/* Writes codes of to->type. */
typedef void qnt_range_quantize_kernel(const float *x, void *codes, size_t n, const qnt_range_encoder *to);

typedef void qnt_range_unclamped_kernel(const float *x, int64_t *codes, size_t n,
                                        const qnt_range_encoder *to);

/* Reads codes of from->type. */
typedef void qnt_range_dequantize_kernel(const void *codes, float *x, size_t n,
                                         const qnt_range_decoder *from);

/* Decodes, then encodes. Both types have 8 bits. */
typedef void qnt_range_bytes_kernel(const void *codes, void *result, size_t n, const qnt_range_decoder *from,
                                    const qnt_range_encoder *to);

/* Reads int32 codes. */
typedef void qnt_range_fixed_kernel(const void *codes, uint8_t *result, size_t n, const qnt_range_fixed *how);

/* The least and greatest of n codes; INT32_MAX and INT32_MIN of none. */
typedef void qnt_range_extremes_kernel(const int32_t *codes, size_t n, int32_t *min, int32_t *max);

/* Calls body(..., type) with the type as a constant, so that each gets its own loop. */
#define QNT_FOR_RANGE_TYPE(type, body, ...)                \
    switch (type) {                                        \
    case QNT_INT8: body(__VA_ARGS__, QNT_INT8); break;     \
    case QNT_UINT8: body(__VA_ARGS__, QNT_UINT8); break;   \
    case QNT_INT16: body(__VA_ARGS__, QNT_INT16); break;   \
    case QNT_UINT16: body(__VA_ARGS__, QNT_UINT16); break; \
    default: body(__VA_ARGS__, QNT_INT32);                 \
    }

#define QNT_RANGE_KERNELS(X)                                     \
    X(range, range_quantize_f32, qnt_range_quantize_kernel)      \
    X(range, range_quantize_f32_i64, qnt_range_unclamped_kernel) \
    X(range, range_dequantize_f32, qnt_range_dequantize_kernel)  \
    X(range, range_requantize_bytes, qnt_range_bytes_kernel)     \
    X(range, range_requantize_fixed, qnt_range_fixed_kernel)     \
    X(range, range_minmax_i32, qnt_range_extremes_kernel)

#endif
