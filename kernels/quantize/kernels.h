/* q = clamp(round(x / s) + z, qmin, qmax). NaN counts as 0, and infinities saturate. */
#ifndef QNT_KERNELS_QUANTIZE_KERNELS_H
#define QNT_KERNELS_QUANTIZE_KERNELS_H

#include "kernels/affine.h"

/* The type pairs that have kernels of their own. Others are converted to float32 first. */
#define QNT_QUANTIZE_8_BIT_PAIRS(X)    \
    X(f32_i8, QNT_FLOAT32, QNT_INT8)   \
    X(f32_u8, QNT_FLOAT32, QNT_UINT8)  \
    X(f16_i8, QNT_FLOAT16, QNT_INT8)   \
    X(f16_u8, QNT_FLOAT16, QNT_UINT8)  \
    X(bf16_i8, QNT_BFLOAT16, QNT_INT8) \
    X(bf16_u8, QNT_BFLOAT16, QNT_UINT8)

#define QNT_QUANTIZE_WIDE_PAIRS(X)      \
    X(f32_i16, QNT_FLOAT32, QNT_INT16)  \
    X(f32_u16, QNT_FLOAT32, QNT_UINT16) \
    X(f32_i32, QNT_FLOAT32, QNT_INT32)

#define QNT_QUANTIZE_KERNELS(X)                        \
    X(quantize, quantize_f32_i8, qnt_tile_fn)          \
    X(quantize, quantize_f32_u8, qnt_tile_fn)          \
    X(quantize, quantize_f16_i8, qnt_tile_fn)          \
    X(quantize, quantize_f16_u8, qnt_tile_fn)          \
    X(quantize, quantize_bf16_i8, qnt_tile_fn)         \
    X(quantize, quantize_bf16_u8, qnt_tile_fn)         \
    X(quantize, quantize_f32_i16, qnt_tile_fn)         \
    X(quantize, quantize_f32_u16, qnt_tile_fn)         \
    X(quantize, quantize_f32_i32, qnt_tile_fn)         \
    X(quantize, quantize_columns_f32_i8, qnt_tile_fn)  \
    X(quantize, quantize_columns_f32_u8, qnt_tile_fn)  \
    X(quantize, quantize_columns_f16_i8, qnt_tile_fn)  \
    X(quantize, quantize_columns_f16_u8, qnt_tile_fn)  \
    X(quantize, quantize_columns_bf16_i8, qnt_tile_fn) \
    X(quantize, quantize_columns_bf16_u8, qnt_tile_fn) \
    X(quantize, quantize_columns_f32_i16, qnt_tile_fn) \
    X(quantize, quantize_columns_f32_u16, qnt_tile_fn) \
    X(quantize, quantize_columns_f32_i32, qnt_tile_fn)

#endif
