/* How the vector tiers pack a depthwise filter. A block holds as many channels as a vector has bytes, in rows
 * of four vectors, which is four bytes for each channel. Rows of the epilogue's parameters come first, then
 * the weights: four taps to a row for a dot-product instruction, and otherwise two taps of two digits. Spare
 * taps are 0. After the blocks comes padding: the input zero point, repeated.
 *
 * Digits let products be added in int16, without widening the activations. A weight less its zero point lies
 * in -255...255 and is written as 23 * high + low. Both digits then lie in -11...11, so the sum over
 * DEPTHWISE_ROUND taps is at most 10 * 255 * 11 in size. */
#ifndef QNT_KERNELS_DEPTHWISE_LAYOUT_H_PER_TIER
#define QNT_KERNELS_DEPTHWISE_LAYOUT_H_PER_TIER

#include "kernels/depthwise/kernels.h"
#include "kernels/simd/simd.h"

#define DEPTHWISE_BASE 23
#define DEPTHWISE_ROUND 10
#define DEPTHWISE_ROW_BYTES (4 * (size_t)V_BYTES)
/* A longer period would push the blocks out of the first-level cache. */
#define DEPTHWISE_LONGEST_PERIOD 640
/* Lets a run along the image's top or bottom edge cover many pixels. */
#define DEPTHWISE_LEAST_PADDING 8192

#define DEPTHWISE_BIAS_ROW 0
#define DEPTHWISE_TERM_ROW 1
#define DEPTHWISE_FACTOR_ROW 2
#define DEPTHWISE_SEED_ROW 3 /* what the sum starts from: the offset, less what the input zero point adds */
#define DEPTHWISE_WEIGHT_ROW 4

typedef struct depthwise_layout {
    size_t period; /* channels after which the blocks repeat: those of whole pixels */
    size_t blocks, block_bytes;
    size_t padding_bytes; /* not counting one more vector */
} depthwise_layout;

/* A channel's place in a row. x86 interleaves within each 16 bytes, so each vector gets four of every 16
 * channels. Packing the sums to bytes works the same way, and restores the order for nothing. */
QNT_INLINE size_t depthwise_slot(size_t channel) {
    return channel % 16 / 4 * V_LANES + channel / 16 * 4 + channel % 4;
}

QNT_INLINE size_t depthwise_block_bytes(size_t taps) {
    return (DEPTHWISE_WEIGHT_ROW + qnt_divide_up(taps, V_HAS_DOT ? 4 : 2)) * DEPTHWISE_ROW_BYTES;
}

/* With stride 1 a row of pixels is one long row of channels, so several pixels can share a block. */
QNT_INLINE depthwise_layout depthwise_lay_out(const qnt_filter *filter) {
    size_t period = filter->groups;
    while (filter->x.stride == 1 && period % V_BYTES != 0 && period <= DEPTHWISE_LONGEST_PERIOD)
        period *= 2;
    period = period <= DEPTHWISE_LONGEST_PERIOD ? period : filter->groups;
    return (depthwise_layout){period, qnt_divide_up(period, V_BYTES), depthwise_block_bytes(filter->depth),
                              qnt_max_size(period, DEPTHWISE_LEAST_PADDING)};
}

QNT_INLINE void depthwise_pack_channel(const qnt_filter *filter, const qnt_packing *packing, size_t channel,
                                       uint8_t *block, size_t lane) {
    const qnt_epilogue *e = &filter->epilogue;
    const size_t slot = depthwise_slot(lane);
    uint8_t *rows = block + DEPTHWISE_WEIGHT_ROW * DEPTHWISE_ROW_BYTES;
    int8_t codes[QNT_DEPTHWISE_MAX_TAPS];
    packing->read(packing->source, channel, 0, filter->depth, codes);
    int32_t sum = 0;
    for (size_t tap = 0; tap < filter->depth; tap++) {
        const int32_t weight = codes[tap] - qnt_filter_zero_point(filter, channel);
        if (!V_HAS_DOT) {
            const int32_t high = (weight + (weight < 0 ? -1 : 1) * (DEPTHWISE_BASE / 2)) / DEPTHWISE_BASE;
            uint8_t *digits = rows + tap / 2 * DEPTHWISE_ROW_BYTES + v_pair_slot(lane, tap % 2);
            digits[0] = (uint8_t)(weight - high * DEPTHWISE_BASE);
            digits[DEPTHWISE_ROW_BYTES / 2] = (uint8_t)high;
        } else {
            rows[tap / 4 * DEPTHWISE_ROW_BYTES + slot * 4 + tap % 4] = (uint8_t)weight;
        }
        sum += weight;
    }
    const int32_t zero_point = qnt_flipped_code(packing->x_zero_point, packing->x_type, V_SIGNED_INPUTS);
    const int32_t parameters[] = {[DEPTHWISE_BIAS_ROW] = e->bias ? e->bias[channel] : 0,
                                  [DEPTHWISE_TERM_ROW] = qnt_load_i32(e->shifts, channel),
                                  [DEPTHWISE_FACTOR_ROW] = qnt_load_i32(e->q31, channel),
                                  [DEPTHWISE_SEED_ROW] = filter->offsets[channel] - zero_point * sum};
    for (size_t row = 0; row < DEPTHWISE_WEIGHT_ROW; row++)
        qnt_store_i32(block + row * DEPTHWISE_ROW_BYTES, slot, parameters[row]);
}

static void depthwise_pack(const qnt_filter *filter, const qnt_packing *packing) {
    const depthwise_layout layout = depthwise_lay_out(filter);
    for (size_t i = 0; i < layout.period; i++)
        depthwise_pack_channel(filter, packing, i % filter->groups,
                               packing->weights + i / V_BYTES * layout.block_bytes, i % V_BYTES);
    memset(packing->weights + layout.blocks * layout.block_bytes, packing->x_zero_point,
           layout.padding_bytes + V_BYTES);
}

#endif
