/* How the bits of each block are packed, and what they decode to. An element of group j is
 *
 *     step[j] * level + base[j]
 *
 * In a block of 32, the step is the scale and the base is the offset. In one of 256, the step is the scale
 * times a multiplier, and the base is minus the offset times another. A type without an offset adds nothing.
 */
#ifndef QNT_KERNELS_GGML_LAYOUT_H
#define QNT_KERNELS_GGML_LAYOUT_H

#include "kernels/ggml/blocks.h"

/* `bits` bits of each item, from byte `at` of a block. A byte holds items that are `stride` apart, the first
 * in its lowest bits, and `stride` bytes are filled before the next are begun. */
typedef struct qnt_bit_plane {
    uint8_t at, bits, stride;
} qnt_bit_plane;

QNT_INLINE size_t qnt_plane_byte(qnt_bit_plane plane, size_t item) {
    return plane.at + item / (plane.stride * 8U / plane.bits) * plane.stride + item % plane.stride;
}

QNT_INLINE int qnt_plane_shift(qnt_bit_plane plane, size_t item) {
    return (int)(item / plane.stride * plane.bits % 8);
}

/* Items with their low bits in one plane, and any others in a second. */
typedef struct qnt_bit_field {
    qnt_bit_plane low, high; /* high.bits may be 0 */
    int8_t lowest;           /* the value that is stored as 0, except that 8 bits hold a two's complement */
} qnt_bit_field;

QNT_INLINE int32_t qnt_field_load(const uint8_t *block, qnt_bit_field field, size_t item) {
    const qnt_bit_plane low = field.low, high = field.high;
    if (low.bits == 8)
        return (int8_t)block[low.at + item];
    int32_t code = block[qnt_plane_byte(low, item)] >> qnt_plane_shift(low, item) & ((1 << low.bits) - 1);
    if (high.bits)
        code |= (block[qnt_plane_byte(high, item)] >> qnt_plane_shift(high, item) & ((1 << high.bits) - 1))
                << low.bits;
    return code + field.lowest;
}

/* Into bits that are still 0. The value counts modulo 256. */
QNT_INLINE void qnt_field_store(uint8_t *block, qnt_bit_field field, size_t item, int32_t value) {
    const qnt_bit_plane low = field.low, high = field.high;
    const uint32_t code = (uint8_t)(value - field.lowest);
    block[qnt_plane_byte(low, item)] |=
        (uint8_t)((code & ((1U << low.bits) - 1)) << qnt_plane_shift(low, item));
    if (high.bits)
        block[qnt_plane_byte(high, item)] |= (uint8_t)(code >> low.bits << qnt_plane_shift(high, item));
}

typedef struct qnt_ggml_layout {
    uint16_t length, group, groups, bytes;
    uint8_t scale_at, offset_at; /* the second is 0 if there is no offset */
    bool codebook;               /* the level is qnt_ggml_codebook of the code */
    qnt_bit_field codes;
    /* Of the scale. With an offset, its multipliers and the scale's share the bytes from `low.at` on. */
    qnt_bit_field multipliers;
} qnt_ggml_layout;

#define QNT_AT(name, field) offsetof(qnt_block_##name, field)
#define QNT_SHAPE(name, length, group) \
    length, group, (length) / (group), sizeof(qnt_block_##name), QNT_AT(name, scale)

/* It folds to constants when the type is one. */
QNT_INLINE const qnt_ggml_layout *qnt_ggml_layout_of(qnt_type type) {
    // clang-format off
    static const qnt_ggml_layout layouts[] = {
        [QNT_Q8_0] = {QNT_SHAPE(q8_0, 32, 32), .codes = {.low = {QNT_AT(q8_0, codes), 8, 32}}},
        [QNT_Q4_0] = {QNT_SHAPE(q4_0, 32, 32), .codes = {{QNT_AT(q4_0, codes), 4, 16}, {0}, -8}},
        [QNT_Q4_1] = {QNT_SHAPE(q4_1, 32, 32), QNT_AT(q4_1, offset),
                      .codes = {.low = {QNT_AT(q4_1, codes), 4, 16}}},
        [QNT_Q5_0] = {QNT_SHAPE(q5_0, 32, 32),
                      .codes = {{QNT_AT(q5_0, codes), 4, 16}, {QNT_AT(q5_0, high_bits), 1, 1}, -16}},
        [QNT_Q5_1] = {QNT_SHAPE(q5_1, 32, 32), QNT_AT(q5_1, offset),
                      .codes = {{QNT_AT(q5_1, codes), 4, 16}, {QNT_AT(q5_1, high_bits), 1, 1}, 0}},
        [QNT_Q2_K] = {QNT_SHAPE(q2_K, 256, 16), QNT_AT(q2_K, offset),
                      .codes = {.low = {QNT_AT(q2_K, codes), 2, 32}},
                      .multipliers.low.at = QNT_AT(q2_K, multipliers)},
        [QNT_Q3_K] = {QNT_SHAPE(q3_K, 256, 16),
                      .codes = {{QNT_AT(q3_K, codes), 2, 32}, {QNT_AT(q3_K, high_bits), 1, 32}, -4},
                      .multipliers = {{QNT_AT(q3_K, multipliers), 4, 8},
                                      {QNT_AT(q3_K, high_multipliers), 2, 4}, -32}},
        [QNT_Q4_K] = {QNT_SHAPE(q4_K, 256, 32), QNT_AT(q4_K, offset),
                      .codes = {.low = {QNT_AT(q4_K, codes), 4, 32}},
                      .multipliers.low.at = QNT_AT(q4_K, multipliers)},
        [QNT_Q5_K] = {QNT_SHAPE(q5_K, 256, 32), QNT_AT(q5_K, offset),
                      .codes = {{QNT_AT(q5_K, codes), 4, 32}, {QNT_AT(q5_K, high_bits), 1, 32}, 0},
                      .multipliers.low.at = QNT_AT(q5_K, multipliers)},
        [QNT_Q6_K] = {QNT_SHAPE(q6_K, 256, 16),
                      .codes = {{QNT_AT(q6_K, codes), 4, 64}, {QNT_AT(q6_K, high_bits), 2, 32}, -32},
                      .multipliers = {.low = {QNT_AT(q6_K, multipliers), 8, 16}}},
        [QNT_IQ4_NL] = {QNT_SHAPE(iq4_nl, 32, 32), .codebook = true,
                        .codes = {.low = {QNT_AT(iq4_nl, codes), 4, 16}}},
        [QNT_IQ4_XS] = {QNT_SHAPE(iq4_xs, 256, 32), .codebook = true,
                        .codes = {.low = {QNT_AT(iq4_xs, codes), 4, 16}},
                        .multipliers = {{QNT_AT(iq4_xs, multipliers), 4, 1},
                                        {QNT_AT(iq4_xs, high_multipliers), 2, 1}, -32}},
    };
    // clang-format on
    return &layouts[type];
}

#undef QNT_AT
#undef QNT_SHAPE

QNT_INLINE size_t qnt_ggml_groups(const qnt_ggml_layout *layout) { return layout->groups; }

/* The levels of iq4_nl and iq4_xs, less the lowest. */
enum { QNT_GGML_CODEBOOK_LOWEST = -127 };
QNT_INLINE const uint8_t *qnt_ggml_raised_codebook(void) {
    static const uint8_t raised[16] = {0,   23,  44,  62,  78,  92,  105, 117,
                                       128, 140, 152, 165, 180, 196, 216, 240};
    return raised;
}

QNT_INLINE int32_t qnt_ggml_codebook(int32_t code) {
    return qnt_ggml_raised_codebook()[code] + QNT_GGML_CODEBOOK_LOWEST;
}

QNT_INLINE int32_t qnt_ggml_level(const uint8_t *block, const qnt_ggml_layout *layout, size_t element) {
    const int32_t code = qnt_field_load(block, layout->codes, element);
    return layout->codebook ? qnt_ggml_codebook(code) : code;
}

typedef struct qnt_ggml_multipliers {
    int32_t of_scale, of_offset;
} qnt_ggml_multipliers;

/* For blocks of 256. 16 pairs take a byte each. 8 pairs have 6 bits a multiplier: the first four are the low
 * bits of bytes 0-3 and 4-7, and the last four share bytes 8-11 and have their top bits above the first. */
QNT_INLINE qnt_ggml_multipliers qnt_ggml_load_multipliers(const uint8_t *block, const qnt_ggml_layout *layout,
                                                          size_t j) {
    const uint8_t *bytes = block + layout->multipliers.low.at;
    if (!layout->offset_at)
        return (qnt_ggml_multipliers){qnt_field_load(block, layout->multipliers, j), 0};
    if (qnt_ggml_groups(layout) == 16)
        return (qnt_ggml_multipliers){bytes[j] & 15, bytes[j] >> 4};
    if (j < 4)
        return (qnt_ggml_multipliers){bytes[j] & 63, bytes[j + 4] & 63};
    return (qnt_ggml_multipliers){(bytes[j + 4] & 15) | bytes[j - 4] >> 6 << 4,
                                  bytes[j + 4] >> 4 | bytes[j] >> 6 << 4};
}

QNT_INLINE void qnt_ggml_clear_multipliers(uint8_t *block, const qnt_ggml_layout *layout) {
    const qnt_bit_plane low = layout->multipliers.low, high = layout->multipliers.high;
    const size_t groups = qnt_ggml_groups(layout);
    memset(block + low.at, 0, !layout->offset_at ? groups * low.bits / 8 : groups == 16 ? 16 : 12);
    memset(block + high.at, 0, groups * high.bits / 8);
}

/* Into bits that are still 0. As in ggml, a multiplier that is too large spills into its neighbour. */
QNT_INLINE void qnt_ggml_store_multipliers(uint8_t *block, const qnt_ggml_layout *layout, size_t j,
                                           uint8_t of_scale, uint8_t of_offset) {
    uint8_t *bytes = block + layout->multipliers.low.at;
    if (!layout->offset_at) {
        qnt_field_store(block, layout->multipliers, j, of_scale);
    } else if (qnt_ggml_groups(layout) == 16) {
        bytes[j] = (uint8_t)(of_scale | of_offset << 4);
    } else if (j < 4) {
        bytes[j] |= of_scale;
        bytes[j + 4] |= of_offset;
    } else {
        bytes[j + 4] = (uint8_t)((of_scale & 15) | of_offset << 4);
        bytes[j - 4] |= (uint8_t)(of_scale >> 4 << 6);
        bytes[j] |= (uint8_t)(of_offset >> 4 << 6);
    }
}

typedef struct qnt_ggml_line {
    float step, base;
} qnt_ggml_line;

/* The block's scale and offset. */
QNT_INLINE qnt_ggml_line qnt_ggml_block_line(const uint8_t *block, const qnt_ggml_layout *layout) {
    return (qnt_ggml_line){qnt_f32_from_f16(qnt_load_u16(block + layout->scale_at, 0)),
                           layout->offset_at ? qnt_f32_from_f16(qnt_load_u16(block + layout->offset_at, 0))
                                             : 0};
}

/* The base is an exact product, so fusing it into a sum changes nothing. */
QNT_INLINE qnt_ggml_line qnt_ggml_group_line(const uint8_t *block, const qnt_ggml_layout *layout,
                                             qnt_ggml_line whole, size_t j) {
    if (qnt_ggml_groups(layout) == 1)
        return whole;
    const qnt_ggml_multipliers multipliers = qnt_ggml_load_multipliers(block, layout, j);
    return (qnt_ggml_line){whole.step * (float)multipliers.of_scale,
                           layout->offset_at ? -(whole.base * (float)multipliers.of_offset) : 0};
}

QNT_INLINE bool qnt_ggml_is_finite(const uint8_t *block, const qnt_ggml_layout *layout) {
    const uint16_t infinity = 0x7C00;
    return (qnt_load_u16(block + layout->scale_at, 0) & infinity) != infinity &&
           (!layout->offset_at || (qnt_load_u16(block + layout->offset_at, 0) & infinity) != infinity);
}

#endif
