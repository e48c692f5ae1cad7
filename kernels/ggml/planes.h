/* The bit planes of layout.h, with consecutive elements in the lanes. Each type compiles to its own code. */
#ifndef QNT_KERNELS_GGML_PLANES_H_PER_TIER
#define QNT_KERNELS_GGML_PLANES_H_PER_TIER

#include "kernels/ggml/layout.h"
#include "kernels/simd/simd.h"

/* Moves the field of `bits` bits at bit `from` of each lane or byte to bit `to`, and clears the others. */
QNT_INLINE vint ggml_move_bits(vint x, int bits, int from, int to, bool in_each_byte) {
    const vint moved = from > to ? vu32_shift_right(x, from - to) : vi32_shift_left(x, to - from);
    const int32_t mask = ((1 << bits) - 1) << to;
    return v_and(moved, in_each_byte ? vi8_set((int8_t)mask) : vi32_set(mask));
}

QNT_INLINE vint ggml_load_bytes(const uint8_t *bytes, size_t width) {
    return width == V_BYTES       ? v_load(bytes)
           : width == V_BYTES / 2 ? v_load_half(bytes)
                                  : v_load_quarter(bytes);
}

/* Takes a whole block's codes, a byte each, and stores their bits from `from` up. The stride is at least 16.
 */
QNT_INLINE void ggml_store_plane(uint8_t *block, qnt_bit_plane plane, const uint8_t *codes, size_t length,
                                 int from) {
    const size_t in_a_byte = 8U / plane.bits, width = qnt_min_size(plane.stride, V_BYTES);
    for (size_t byte = 0; byte < length / in_a_byte; byte += width) {
        const uint8_t *first = codes + byte / plane.stride * plane.stride * in_a_byte + byte % plane.stride;
        vint packed = vi32_set(0);
        for (size_t k = 0; k < in_a_byte; k++) {
            const vint some = ggml_load_bytes(first + k * plane.stride, width);
            packed = v_or(packed, ggml_move_bits(some, plane.bits, from, (int)k * plane.bits, true));
        }
        memcpy(block + plane.at + byte, &packed, width);
    }
}

/* Stores a whole block's codes, clamped to what the field holds. */
QNT_INLINE void ggml_store_field(uint8_t *block, qnt_bit_field field, const vint *codes, size_t length) {
    const vint highest = vi8_set((int8_t)((1 << (field.low.bits + field.high.bits)) - 1));
    uint8_t bytes[QNT_GGML_LONG_BLOCK];
    for (size_t i = 0; i < length; i += V_BYTES) {
        const vint *four = codes + i / V_LANES, first = vi16_pack(four[0], four[1]);
        const vint second = length < V_BYTES ? first : vi16_pack(four[2], four[3]);
        v_store(bytes + i, vu8_min(vu8_pack(first, second), highest));
    }
    ggml_store_plane(block, field.low, bytes, length, 0);
    if (field.high.stride == 1) {
        uint32_t top_bits = 0;
        for (size_t i = 0; i < length; i += V_LANES)
            top_bits |= vmask_bits(vi32_less(vi32_set((1 << field.low.bits) - 1), codes[i / V_LANES])) << i;
        qnt_store_i32(block + field.high.at, 0, (int32_t)top_bits);
    } else if (field.high.bits) {
        ggml_store_plane(block, field.high, bytes, length, field.low.bits);
    }
}

/* The plane's bits for the vector from element i, moved to bit `to`. */
QNT_INLINE vint ggml_load_plane(const uint8_t *block, qnt_bit_plane plane, size_t i, int to) {
    if (plane.stride == 1) {
        static const int32_t lane_bits[16] = {1,   2,   4,    8,    16,   32,   64,    128,
                                              256, 512, 1024, 2048, 4096, 8192, 16384, 32768};
        const vint bits = vu32_shift_right(vi32_set(qnt_load_i32(block + plane.at, 0)), (int)i);
        return vi32_shift_left(vi32_min(v_and(bits, v_load(lane_bits)), vi32_set(1)), to);
    }
    return ggml_move_bits(vi32_load_code(block, qnt_plane_byte(plane, i), QNT_UINT8, V_LANES), plane.bits,
                          qnt_plane_shift(plane, i), to, false);
}

/* qnt_field_load for the vector from element i. */
QNT_INLINE vint ggml_load_field(const uint8_t *block, qnt_bit_field field, size_t i) {
    if (field.low.bits == 8)
        return vi32_load_code(block + field.low.at, i, QNT_INT8, V_LANES);
    vint codes = ggml_load_plane(block, field.low, i, 0);
    if (field.high.bits)
        codes = v_or(codes, ggml_load_plane(block, field.high, i, field.low.bits));
    return vi32_add(codes, vi32_set(field.lowest));
}

#endif
