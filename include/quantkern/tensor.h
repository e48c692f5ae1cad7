/* Element types and tensors. */
#ifndef QUANTKERN_TENSOR_H
#define QUANTKERN_TENSOR_H

#include "base.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

#define QNT_MAX_RANK 8

/* Codes under 8 bits are packed across the whole tensor, first element in the lowest bits, spare bits 0. */
typedef enum qnt_type {
    QNT_INT8 = 0,
    QNT_UINT8 = 1,
    QNT_INT16 = 2,
    QNT_UINT16 = 3,
    QNT_INT32 = 4,
    QNT_INT4 = 5,
    QNT_UINT4 = 6,
    QNT_INT2 = 7,
    QNT_UINT2 = 8,
    QNT_FLOAT32 = 9,
    QNT_FLOAT16 = 10,
    QNT_BFLOAT16 = 11,
    QNT_FLOAT64 = 12,
    QNT_FLOAT8_E4M3FN = 13,
    QNT_FLOAT8_E5M2 = 14,
    QNT_FLOAT4_E2M1FN = 15,
    QNT_MXFP8 = 16, /* float8_e4m3fn codes; 32 share a power-of-two scale */
    QNT_MXFP4 = 17, /* float4_e2m1fn codes; 32 share a power-of-two scale */
    /* ggml's blocks, scales included */
    QNT_Q8_0 = 18,   /* 34 bytes for 32 elements */
    QNT_Q4_0 = 19,   /* 18 for 32 */
    QNT_Q4_1 = 20,   /* 20 for 32 */
    QNT_Q5_0 = 21,   /* 22 for 32 */
    QNT_Q5_1 = 22,   /* 24 for 32 */
    QNT_Q2_K = 23,   /* 84 for 256 */
    QNT_Q3_K = 24,   /* 110 for 256 */
    QNT_Q4_K = 25,   /* 144 for 256 */
    QNT_Q5_K = 26,   /* 176 for 256 */
    QNT_Q6_K = 27,   /* 210 for 256 */
    QNT_IQ4_NL = 28, /* 18 for 32 */
    QNT_IQ4_XS = 29  /* 136 for 256 */
} qnt_type;

typedef enum qnt_type_kind {
    QNT_KIND_REAL = 0,        /* what is quantized: float64, float32, float16, bfloat16 */
    QNT_KIND_INTEGER = 1,     /* codes with a scale and a zero point */
    QNT_KIND_MINIFLOAT = 2,   /* codes with a scale */
    QNT_KIND_MICROSCALED = 3, /* minifloat codes in fixed blocks, each with a power-of-two scale */
    QNT_KIND_SELF_SCALED = 4  /* fixed blocks that hold their own scales */
} qnt_type_kind;

/* Only the library makes these, so later releases may add fields at the end. */
typedef struct qnt_type_info {
    const char *name; /* as in NumPy and ml_dtypes: "int8", "bfloat16", "float8_e4m3fn"; or "q4_0" */
    qnt_type_kind kind;
    int32_t bits;       /* of one element, without its share of a scale */
    int32_t min, max;   /* the lowest and highest code, or a minifloat's finite extremes; 0 for reals */
    size_t block;       /* the block length that the type prescribes, or 0 */
    size_t block_bytes; /* what such a block takes, with any scales that it holds; or 0 */
    qnt_type element;   /* of one code: a microscaled type's minifloat, and otherwise the type itself */
    qnt_type scale;     /* QNT_FLOAT16 for scales inside the blocks, and otherwise QNT_FLOAT32 */
} qnt_type_info;

/* A view of dense row-major data. Rank 0 is one element. */
typedef struct qnt_tensor {
    const void *data;
    qnt_type type;
    size_t rank;
    size_t dims[QNT_MAX_RANK];
} qnt_tensor;

/* A static description, or NULL if there is no such type. Types are numbered from 0 without gaps. */
QNT_API const qnt_type_info *qnt_type_describe(qnt_type type);

/* The name may be in any letter case. Errors: QNT_ERROR_NULL, QNT_ERROR_TYPE. */
QNT_API qnt_status qnt_type_from_name(const char *name, qnt_type *type);

/* The bytes that n elements take.
 * Errors: QNT_ERROR_TYPE, QNT_ERROR_TOO_LARGE, QNT_ERROR_BLOCK (not a whole number of prescribed blocks). */
QNT_API qnt_status qnt_storage_size(qnt_type type, size_t n, size_t *bytes);

/* The product of the extents. Errors: QNT_ERROR_SHAPE, QNT_ERROR_TOO_LARGE. */
QNT_API qnt_status qnt_element_count(const qnt_tensor *tensor, size_t *n);

/* Converts between real types by way of float32, rounding to nearest-even at each step. A finite float64
 * stays finite in float32; float16 and bfloat16 overflow to infinity. Every NaN becomes the positive quiet
 * one. Equal types are copied bit for bit. Errors: QNT_ERROR_TYPE, and those of qnt_element_count. */
QNT_API qnt_status qnt_convert(const qnt_tensor *x, qnt_type type, void *y, const qnt_threads *threads);

#ifdef __cplusplus
}
#endif
#endif
