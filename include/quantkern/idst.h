/* Bit streams, and the IDST buffers in which MNN models store quantized weights. Nothing here allocates. */
#ifndef QUANTKERN_IDST_H
#define QUANTKERN_IDST_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Bit streams ----
 *
 * n fields of 1 to 8 bits take ceil(n * bits / 8) bytes. They start at the top bit of the first byte, most
 * significant bit first, and run across byte ends; spare bits are 0. This is the reverse of the order in
 * which QNT_INT4 and its kin are packed. Any other `bits` gives QNT_ERROR_OPTION. */

/* Errors: QNT_ERROR_CODE if a field is 2^bits or more. */
QNT_API qnt_status qnt_bitstream_pack(const uint8_t *fields, uint8_t *stream, size_t n, int32_t bits);
QNT_API qnt_status qnt_bitstream_unpack(const uint8_t *stream, uint8_t *fields, size_t n, int32_t bits);

/* ---- IDST buffers ----
 *
 *     dense:   shape, table, a bit stream of one table index for each code
 *     sparse:  shape, uint32 entry count, gap width, a bit stream of gaps, table, a bit stream of indices
 *
 * A shape is a byte of rank and the extents. A table is a byte of length (0 for 256) and that many codes. */

#define QNT_IDST_MAX_RANK 4

/* The numbers of the two stored forms are those of MNN's IDSTQuan.type. */
typedef enum qnt_idst_form {
    QNT_IDST_DENSE = 1,
    QNT_IDST_SPARSE = 2, /* as a request, dense if there would be no entry: at most 255 codes, all zero */
    QNT_IDST_AUTO = 0    /* only a request: sparse if that is shorter */
} qnt_idst_form;

typedef struct qnt_idst_options {
    int32_t bits; /* 1 to 8, or 0 for 8. Codes lie in -2^(bits-1) ... 2^(bits-1) - 1. */
    qnt_idst_form form;
    uint64_t reserved[2];
} qnt_idst_options;

/* What a buffer does not say about itself, and a model stores beside it. */
typedef struct qnt_idst_layout {
    size_t size; /* in bytes */
    qnt_idst_form form;
    bool shape_int32; /* extents take 32 bits, not 16 */
    uint64_t reserved[2];
} qnt_idst_layout;

/* The layout that qnt_idst_encode gives rows x cols codes. NULL options mean all zeros. The dense form does
 * not depend on the codes, so q may be NULL when that form is requested.
 * Errors: QNT_ERROR_OPTION, QNT_ERROR_TOO_LARGE (an extent or a requested entry count of 2^32 or more). */
QNT_API qnt_status qnt_idst_measure(const int8_t *q, size_t rows, size_t cols,
                                    const qnt_idst_options *options, qnt_idst_layout *layout);

/* Writes layout->size bytes, the same ones as MNN's encoder.
 * Errors: those of qnt_idst_measure, QNT_ERROR_CODE, QNT_ERROR_BUFFER (capacity is below that size). */
QNT_API qnt_status qnt_idst_encode(const int8_t *q, size_t rows, size_t cols, const qnt_idst_options *options,
                                   void *buffer, size_t capacity, qnt_idst_layout *layout);

/* A buffer's rank, its extents (1 beyond the rank) and their product n. A sparse buffer of a few bytes can
 * stand for any number of zeros, so compare n with what you expect before you allocate for it.
 * Errors: QNT_ERROR_OPTION (the layout's form), QNT_ERROR_TOO_LARGE, QNT_ERROR_FORMAT (truncated, or a rank
 * or gap width out of range). */
QNT_API qnt_status qnt_idst_shape(const void *buffer, const qnt_idst_layout *layout, size_t *rank,
                                  size_t dims[QNT_IDST_MAX_RANK], size_t *n);

/* Writes the n codes. Tables may list any codes in any order, and bytes after the last stream are ignored.
 * Errors, all of which leave q untouched: those of qnt_idst_shape, QNT_ERROR_SHAPE (n is not the buffer's),
 * QNT_ERROR_FORMAT (an index past the table or a position past the end). */
QNT_API qnt_status qnt_idst_decode(const void *buffer, const qnt_idst_layout *layout, int8_t *q, size_t n);

#ifdef __cplusplus
}
#endif
#endif
