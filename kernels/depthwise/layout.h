/* How each tier wants a depthwise filter. A block holds as many channels as a vector has bytes, in rows of
 * four vectors, which is four bytes for each channel. Rows of the epilogue's parameters come first, then the
 * weights: four taps to a row for a dot-product instruction, and otherwise two taps of two digits. Spare taps
 * are 0.
 *
 * Digits let products be added in int16, without widening the activations. A weight less its zero point lies
 * in -255...255 and is written as 23 * high + low. Both digits then lie in -11...11, so the sum over
 * QNT_DEPTHWISE_ROUND taps is at most 10 * 255 * 11 in size.
 *
 * The scalar tier has no blocks, and reads the plain rows of gemm/layout.h. */
#ifndef QNT_KERNELS_DEPTHWISE_LAYOUT_H
#define QNT_KERNELS_DEPTHWISE_LAYOUT_H

#include "kernels/scalar.h"

/* Larger filters run as grouped convolutions. */
#define QNT_DEPTHWISE_MAX_TAPS 1024
#define QNT_DEPTHWISE_BASE 23
#define QNT_DEPTHWISE_ROUND 10

enum {
    QNT_DEPTHWISE_BIAS_ROW,
    QNT_DEPTHWISE_TERM_ROW,
    QNT_DEPTHWISE_FACTOR_ROW,
    QNT_DEPTHWISE_SEED_ROW, /* what the sum starts from: the offset, less what the input zero point adds */
    QNT_DEPTHWISE_WEIGHT_ROW
};

typedef struct qnt_depthwise_layout {
    size_t channels;
    bool has_dot;
    bool planar; /* a row of digits is [digit][tap][channel], not [digit][half][channel of that half][tap] */
} qnt_depthwise_layout;

#define QNT_DEPTHWISE_scalar ((qnt_depthwise_layout){0, false, false})
#define QNT_DEPTHWISE_sse4 ((qnt_depthwise_layout){16, false, false})
#define QNT_DEPTHWISE_avx2 ((qnt_depthwise_layout){32, false, false})
#define QNT_DEPTHWISE_avx512 ((qnt_depthwise_layout){64, false, false})
#define QNT_DEPTHWISE_avx512vnni ((qnt_depthwise_layout){64, true, false})
#define QNT_DEPTHWISE_neon ((qnt_depthwise_layout){16, false, true})
#define QNT_DEPTHWISE_neondot ((qnt_depthwise_layout){16, true, true})

/* A channel's place among `vectors` vectors. x86 interleaves within each 16 bytes, so each vector gets its
 * share of every 16 channels. Packing the sums to bytes works the same way, and restores the order for
 * nothing. */
QNT_INLINE size_t qnt_depthwise_slot(size_t channel, size_t block_channels, size_t vectors) {
    const size_t share = 16 / vectors;
    return channel % 16 / share * (block_channels / vectors) + channel / 16 * share + channel % share;
}

QNT_INLINE size_t qnt_depthwise_block_bytes(size_t block_channels, size_t taps, bool digits) {
    return (QNT_DEPTHWISE_WEIGHT_ROW + qnt_divide_up(taps, digits ? 2 : 4)) * 4 * block_channels;
}

#endif
