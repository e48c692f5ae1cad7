/* Quantize, then dequantize, for codes of up to 16 bits. The output may be the input. */
#ifndef QNT_KERNELS_FAKE_QUANTIZE_KERNELS_H
#define QNT_KERNELS_FAKE_QUANTIZE_KERNELS_H

#include "kernels/affine.h"

#define QNT_FAKE_QUANTIZE_KERNELS(X)                 \
    X(fake_quantize, fake_quantize_f32, qnt_tile_fn) \
    X(fake_quantize, fake_quantize_columns_f32, qnt_tile_fn)

#endif
