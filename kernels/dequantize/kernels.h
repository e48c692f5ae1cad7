/* x = float32(q - z) * s, then rounded to nearest-even in the output type. */
#ifndef QNT_KERNELS_DEQUANTIZE_KERNELS_H
#define QNT_KERNELS_DEQUANTIZE_KERNELS_H

#include "kernels/affine.h"

/* The type pairs that have kernels of their own. Others are converted from float32 afterwards. */
#define QNT_DEQUANTIZE_PAIRS(X)         \
    X(i8_f32, QNT_INT8, QNT_FLOAT32)    \
    X(u8_f32, QNT_UINT8, QNT_FLOAT32)   \
    X(i8_f16, QNT_INT8, QNT_FLOAT16)    \
    X(u8_f16, QNT_UINT8, QNT_FLOAT16)   \
    X(i8_bf16, QNT_INT8, QNT_BFLOAT16)  \
    X(u8_bf16, QNT_UINT8, QNT_BFLOAT16) \
    X(i16_f32, QNT_INT16, QNT_FLOAT32)  \
    X(u16_f32, QNT_UINT16, QNT_FLOAT32) \
    X(i32_f32, QNT_INT32, QNT_FLOAT32)

#define QNT_DEQUANTIZE_KERNELS(X)                          \
    X(dequantize, dequantize_i8_f32, qnt_tile_fn)          \
    X(dequantize, dequantize_u8_f32, qnt_tile_fn)          \
    X(dequantize, dequantize_i8_f16, qnt_tile_fn)          \
    X(dequantize, dequantize_u8_f16, qnt_tile_fn)          \
    X(dequantize, dequantize_i8_bf16, qnt_tile_fn)         \
    X(dequantize, dequantize_u8_bf16, qnt_tile_fn)         \
    X(dequantize, dequantize_i16_f32, qnt_tile_fn)         \
    X(dequantize, dequantize_u16_f32, qnt_tile_fn)         \
    X(dequantize, dequantize_i32_f32, qnt_tile_fn)         \
    X(dequantize, dequantize_columns_i8_f32, qnt_tile_fn)  \
    X(dequantize, dequantize_columns_u8_f32, qnt_tile_fn)  \
    X(dequantize, dequantize_columns_i8_f16, qnt_tile_fn)  \
    X(dequantize, dequantize_columns_u8_f16, qnt_tile_fn)  \
    X(dequantize, dequantize_columns_i8_bf16, qnt_tile_fn) \
    X(dequantize, dequantize_columns_u8_bf16, qnt_tile_fn) \
    X(dequantize, dequantize_columns_i16_f32, qnt_tile_fn) \
    X(dequantize, dequantize_columns_u16_f32, qnt_tile_fn) \
    X(dequantize, dequantize_columns_i32_f32, qnt_tile_fn)

#endif
