/* Work on many short blocks of float32 at once. */
#ifndef QNT_KERNELS_BLOCKS_KERNELS_H
#define QNT_KERNELS_BLOCKS_KERNELS_H

#include "kernels/affine.h"

/* Stores the finite extremes of each of `blocks` consecutive blocks of `length` >= 1: +inf and -inf if it has
 * none, and +0 for a zero. */
typedef void qnt_minmax_blocks_fn(const void *x, size_t blocks, size_t length, float *mins, float *maxs);

/* The tile kernels give what their namesakes without `blocks` do, and are faster when rows are short. */
#define QNT_BLOCKS_CODE_TYPES(X) X(i8, QNT_INT8) X(u8, QNT_UINT8)

#define QNT_BLOCKS_KERNELS(X)                          \
    X(blocks, minmax_blocks_f32, qnt_minmax_blocks_fn) \
    X(blocks, quantize_blocks_f32_i8, qnt_tile_fn)     \
    X(blocks, quantize_blocks_f32_u8, qnt_tile_fn)     \
    X(blocks, dequantize_blocks_i8_f32, qnt_tile_fn)   \
    X(blocks, dequantize_blocks_u8_f32, qnt_tile_fn)

#endif
