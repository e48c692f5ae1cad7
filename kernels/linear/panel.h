/* How packed weights lie. A panel holds a few outputs (columns) over the whole depth, a block at a time. Each
 * field is stored for all of the panel's columns side by side, so that a vector load gives a lane to each.
 *
 * A block starts with its head: the scales, multipliers and mins. Its codes follow in chunks of 32. A chunk
 * is eight steps of four codes, one in each byte of a 32-bit word, squeezed into as many words as a code has
 * bits:
 *
 *     4 bits  steps 2i and 2i + 1 are the low and high nibbles of word i
 *     5 bits  the same, and bit s of each byte of word 4 is the top bit of step s
 *     6 bits  three words hold three steps in their low bits, and the fourth in their top two
 *
 * A tier that multiplies pairs wants two steps of two columns in four lanes. So four columns trade places
 * before they are squeezed: "step" 2i holds steps 2i and 2i + 1 of the first two, and 2i + 1 those of the
 * others.
 */
#ifndef QNT_KERNELS_LINEAR_PANEL_H
#define QNT_KERNELS_LINEAR_PANEL_H

#include "kernels/linear/kernels.h"

enum { QNT_LINEAR_CHUNK = 32, QNT_LINEAR_STEPS = 8 };

/* Where the head's fields start, in bytes for each column. The scale is at 0, and mins come in pairs. */
enum { QNT_LINEAR_MIN_SCALE_AT = 2, QNT_LINEAR_ZERO_POINT_AT = 4, QNT_LINEAR_MINS_AT = 12 };

typedef struct qnt_linear_shape {
    size_t bits;
    size_t block; /* 0 for any, with a float32 scale */
    size_t head_bytes;
    int32_t zero_point;
    size_t group, multipliers_at; /* the codes that share a multiplier, or 0 */
    bool has_mins;
} qnt_linear_shape;

QNT_INLINE qnt_linear_shape qnt_linear_shape_of(qnt_linear_form form) {
    switch (form) {
    case QNT_LINEAR_Q4: return (qnt_linear_shape){4, 32, 2, 8, 0, 0, false};
    case QNT_LINEAR_Q8: return (qnt_linear_shape){8, 32, 2, 0, 0, 0, false};
    case QNT_LINEAR_Q4K: return (qnt_linear_shape){4, 256, 20, 0, 32, 4, true};
    case QNT_LINEAR_Q5K: return (qnt_linear_shape){5, 256, 20, 0, 32, 4, true};
    case QNT_LINEAR_Q6K: return (qnt_linear_shape){6, 256, 18, 32, 16, 2, false};
    case QNT_LINEAR_INT4: return (qnt_linear_shape){4, 0, 6, 0, 0, 0, false};
    default: return (qnt_linear_shape){8, 0, 4, 0, 0, 0, false};
    }
}

QNT_INLINE size_t qnt_linear_chunks(const qnt_linear_matrix *w) {
    return qnt_divide_up(w->block, QNT_LINEAR_CHUNK);
}

/* Of one column. */
QNT_INLINE size_t qnt_linear_block_bytes(const qnt_linear_matrix *w) {
    const qnt_linear_shape shape = qnt_linear_shape_of(w->form);
    return shape.head_bytes + qnt_linear_chunks(w) * shape.bits * 4;
}

/* The mask of some bits in each of four bytes. */
#define QNT_EACH_BYTE(bits) (0x01010101U * (bits))

QNT_INLINE void qnt_linear_squeeze(const uint32_t steps[QNT_LINEAR_STEPS], size_t bits, uint32_t *words) {
    for (size_t i = 0; bits == 8 && i < 8; i++)
        words[i] = steps[i];
    for (size_t i = 0; bits == 6 && i < 6; i++)
        words[i] = steps[i + i / 3] | (steps[i / 3 * 4 + 3] >> i % 3 * 2 & QNT_EACH_BYTE(3)) << 6;
    for (size_t i = 0; bits < 6 && i < 4; i++)
        words[i] = (steps[2 * i] & QNT_EACH_BYTE(15)) | (steps[2 * i + 1] & QNT_EACH_BYTE(15)) << 4;
    for (size_t s = 0; bits == 5 && s < 8; s++)
        words[4] = (s ? words[4] : 0) | (steps[s] >> 4 & QNT_EACH_BYTE(1)) << s;
}

QNT_INLINE void qnt_linear_pack_head(qnt_linear_shape shape, const qnt_linear_piece *piece, size_t columns,
                                     uint8_t *head) {
    const size_t c = piece->column % columns;
    if (shape.block)
        qnt_store_u16(head, c, qnt_f16_from_f32(piece->scale));
    else
        qnt_store_f32(head, c, piece->scale);
    if (!shape.block && shape.bits == 4)
        qnt_store_u16(head + QNT_LINEAR_ZERO_POINT_AT * columns, c, (uint16_t)piece->zero_point);
    for (size_t j = 0; shape.group && j < shape.block / shape.group; j++)
        head[(shape.multipliers_at + j) * columns + c] = (uint8_t)piece->multipliers[j];
    if (!shape.has_mins)
        return;
    qnt_store_u16(head + QNT_LINEAR_MIN_SCALE_AT * columns, c, qnt_f16_from_f32(piece->min_scale));
    for (size_t j = 0; j < 8; j += 2)
        memcpy(head + (QNT_LINEAR_MINS_AT + j) * columns + 2 * c, piece->mins + j, 2);
}

/* Adds a column's share to the words of its four, which start as zeros. */
QNT_INLINE void qnt_linear_put_paired(const uint32_t steps[QNT_LINEAR_STEPS], size_t bits, uint8_t *chunk,
                                      size_t columns, size_t c) {
    for (size_t odd = 0; odd < 2; odd++) {
        uint32_t share[QNT_LINEAR_STEPS] = {0}, words[QNT_LINEAR_STEPS];
        for (size_t s = 0; s < QNT_LINEAR_STEPS; s += 2)
            share[s + c / 2 % 2] = steps[s + odd];
        qnt_linear_squeeze(share, bits, words);
        for (size_t j = 0; j < bits; j++) {
            const size_t at = j * columns + c / 4 * 4 + c % 2 * 2 + odd;
            qnt_store_i32(chunk, at, qnt_load_i32(chunk, at) | (int32_t)words[j]);
        }
    }
}

QNT_INLINE void qnt_linear_put(const uint32_t steps[QNT_LINEAR_STEPS], size_t bits, uint8_t *chunk,
                               size_t columns, size_t c) {
    uint32_t words[QNT_LINEAR_STEPS];
    qnt_linear_squeeze(steps, bits, words);
    for (size_t j = 0; j < bits; j++)
        memcpy(chunk + (j * columns + c) * 4, &words[j], 4);
}

/* A tier's own order for 8-bit codes. */
typedef void qnt_linear_arranger(const int8_t *codes, uint32_t steps[QNT_LINEAR_STEPS]);

static inline void qnt_linear_pack_piece(const qnt_linear_matrix *w, const qnt_linear_piece *piece,
                                         size_t columns, qnt_linear_arranger *arrange, bool paired) {
    const qnt_linear_shape shape = qnt_linear_shape_of(w->form);
    uint8_t *head = w->weights + (piece->column / columns * w->blocks + piece->block) * columns *
                                     qnt_linear_block_bytes(w);
    qnt_linear_pack_head(shape, piece, columns, head);
    for (size_t i = 0; i < QNT_LINEAR_PIECE && piece->first + i < w->block; i += QNT_LINEAR_CHUNK) {
        uint32_t steps[QNT_LINEAR_STEPS];
        memcpy(steps, piece->codes + i, sizeof steps);
        if (shape.bits == 8 && arrange)
            arrange(piece->codes + i, steps);
        uint8_t *chunk =
            head + (shape.head_bytes + (piece->first + i) / QNT_LINEAR_CHUNK * shape.bits * 4) * columns;
        if (paired)
            qnt_linear_put_paired(steps, shape.bits, chunk, columns, piece->column % columns);
        else
            qnt_linear_put(steps, shape.bits, chunk, columns, piece->column % columns);
    }
}

/* From the bits of a block's greatest magnitude, what its activations are multiplied by and their scale. A
 * scale of NaN makes the whole row NaN. */
typedef struct qnt_linear_scaling {
    float factor, scale;
} qnt_linear_scaling;

QNT_INLINE qnt_linear_scaling qnt_linear_scale_for(uint32_t magnitude) {
    const float greatest = qnt_f32_from_bits(magnitude);
    if (magnitude >= QNT_F32_INFINITY)
        return (qnt_linear_scaling){0, qnt_f32_from_bits(QNT_F32_QUIET_NAN)};
    if (greatest <= 0x1p-100F)
        return (qnt_linear_scaling){0, 0};
    const float factor = 127 / greatest;
    return (qnt_linear_scaling){factor, 1 / factor};
}

#endif
