/* Minifloat codes, one to a byte. A tile's zero points and rule are not used.
 *
 *     quantize:    float32(x / s), rounded to nearest-even in the type and saturated; see formats.h for NaN
 *     dequantize:  float32(code * s); every NaN is the positive quiet one
 */
#ifndef QNT_KERNELS_MINIFLOAT_KERNELS_H
#define QNT_KERNELS_MINIFLOAT_KERNELS_H

#include "kernels/affine.h"
#include "kernels/minifloat/formats.h"

#define QNT_MINIFLOAT_TYPES(X) \
    X(e4m3, QNT_E4M3)          \
    X(e5m2, QNT_E5M2)          \
    X(e2m1, QNT_E2M1)

#define QNT_MINIFLOAT_KERNELS_OF(X, type)                  \
    X(minifloat, quantize_f32_##type, qnt_tile_fn)         \
    X(minifloat, quantize_columns_f32_##type, qnt_tile_fn) \
    X(minifloat, dequantize_##type##_f32, qnt_tile_fn)     \
    X(minifloat, dequantize_columns_##type##_f32, qnt_tile_fn)

#define QNT_MINIFLOAT_KERNELS(X)      \
    QNT_MINIFLOAT_KERNELS_OF(X, e4m3) \
    QNT_MINIFLOAT_KERNELS_OF(X, e5m2) \
    QNT_MINIFLOAT_KERNELS_OF(X, e2m1)

/* Defines a type's kernels from two bodies that take (in, out, tile, layout, format). */
#define QNT_DEFINE_MINIFLOAT_KERNELS(type, format, quantize, dequantize)                         \
    void KERNEL(quantize_f32_##type)(const void *x, void *q, const qnt_tile *tile) {             \
        quantize(x, q, *tile, QNT_BY_ROW, format);                                               \
    }                                                                                            \
    void KERNEL(quantize_columns_f32_##type)(const void *x, void *q, const qnt_tile *tile) {     \
        quantize(x, q, *tile, QNT_BY_COLUMN, format);                                            \
    }                                                                                            \
    void KERNEL(dequantize_##type##_f32)(const void *q, void *x, const qnt_tile *tile) {         \
        dequantize(q, x, *tile, QNT_BY_ROW, format);                                             \
    }                                                                                            \
    void KERNEL(dequantize_columns_##type##_f32)(const void *q, void *x, const qnt_tile *tile) { \
        dequantize(q, x, *tile, QNT_BY_COLUMN, format);                                          \
    }

#endif
