/* Conversions to and from float32, to nearest-even. A finite float64 stays finite, and every NaN becomes
 * the positive quiet one. */
#ifndef QNT_KERNELS_CONVERT_KERNELS_H
#define QNT_KERNELS_CONVERT_KERNELS_H

#include <stddef.h>

typedef void qnt_convert_fn(const void *in, void *out, size_t n);

#define QNT_CONVERT_PAIRS(X)               \
    X(f16_f32, QNT_FLOAT16, QNT_FLOAT32)   \
    X(bf16_f32, QNT_BFLOAT16, QNT_FLOAT32) \
    X(f64_f32, QNT_FLOAT64, QNT_FLOAT32)   \
    X(f32_f16, QNT_FLOAT32, QNT_FLOAT16)   \
    X(f32_bf16, QNT_FLOAT32, QNT_BFLOAT16) \
    X(f32_f64, QNT_FLOAT32, QNT_FLOAT64)

#define QNT_CONVERT_KERNELS(X)                   \
    X(convert, convert_f16_f32, qnt_convert_fn)  \
    X(convert, convert_bf16_f32, qnt_convert_fn) \
    X(convert, convert_f64_f32, qnt_convert_fn)  \
    X(convert, convert_f32_f16, qnt_convert_fn)  \
    X(convert, convert_f32_bf16, qnt_convert_fn) \
    X(convert, convert_f32_f64, qnt_convert_fn)

#endif
