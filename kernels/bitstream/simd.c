/* Each 16-byte block of a register holds 16 fields, or their 2 * bits bytes of stream. The stream is moved in
 * whole blocks, which reach past those bytes, so its end goes through a buffer with room for that. */
#include "kernels/simd/simd.h"
#include "kernels/bitstream/kernels.h"
#include "kernels/bitstream/layout.h"

QNT_INLINE void bitstream_add(const uint8_t *from, uint8_t *to, size_t n, uint8_t offset) {
    const vint offsets = vi8_set((int8_t)offset);
    size_t i = 0;
    for (; i + 2 * (size_t)V_BYTES <= n; i += 2 * (size_t)V_BYTES) {
        v_store(to + i, vi8_add_wrapping(v_load(from + i), offsets));
        v_store(to + i + V_BYTES, vi8_add_wrapping(v_load(from + i + V_BYTES), offsets));
    }
    for (; i < n; i += V_BYTES) {
        const size_t count = qnt_min_size(n - i, V_BYTES);
        v_store_partial(to + i, vi8_add_wrapping(v_load_partial(from + i, count), offsets), count);
    }
}

/* The fields that can be moved in place: whole registers, with 16 more bytes of stream after them. */
QNT_INLINE size_t bitstream_bulk(size_t n, unsigned bits) {
    const size_t margin = (128 + bits - 1) / bits;
    return n > margin ? (n - margin) / V_BYTES * V_BYTES : 0;
}

QNT_INLINE vint bitstream_join(vint fields, unsigned bits, uint8_t offset, vint sources) {
    const vint mask = vi8_set((int8_t)((1 << bits) - 1));
    const vint kept = v_and(vi8_add_wrapping(fields, vi8_set((int8_t)offset)), mask);
    return vi8_lookup(vu64_join_fields(kept, bits), sources);
}

void KERNEL(bitstream_pack)(const uint8_t *from, uint8_t *to, size_t n, unsigned bits, uint8_t offset) {
    if (bits == 8 || n == 0) {
        bitstream_add(from, to, n, offset);
        return;
    }
    const vint sources = v_load_table(bitstream_sources[bits - 1]);
    const size_t stride = 2 * (size_t)bits;
    const size_t step = V_BYTES / 16 * stride;
    const size_t bulk = bitstream_bulk(n, bits);
    for (size_t i = 0; i < bulk; i += V_BYTES, to += step)
        v_store_blocks(to, stride, bitstream_join(v_load(from + i), bits, offset, sources));

    uint8_t end[2 * V_BYTES + 32] = {0};
    for (size_t i = bulk, at = 0; i < n; i += V_BYTES, at += step) {
        const vint fields = v_load_partial(from + i, qnt_min_size(n - i, V_BYTES));
        v_store_blocks(end + at, stride, bitstream_join(fields, bits, offset, sources));
    }
    const size_t size = qnt_bitstream_size(n - bulk, bits);
    const size_t spare_bits = 8 * size - (n - bulk) * bits;
    memcpy(to, end, size);
    to[size - 1] &= (uint8_t)(0xFF << spare_bits);
}

typedef struct bitstream_splitter {
    vint even_windows, even_factors, even_mask;
    vint odd_windows, odd_factors, odd_mask;
    vint offsets;
} bitstream_splitter;

QNT_INLINE vint bitstream_split(vint stream, const bitstream_splitter *by) {
    const vint even = vi16_mul_low(vi8_lookup(stream, by->even_windows), by->even_factors);
    const vint odd = vi16_mul_low(vi8_lookup(stream, by->odd_windows), by->odd_factors);
    const vint fields = v_or(v_and(vu32_shift_right(even, 8), by->even_mask), v_and(odd, by->odd_mask));
    return vi8_add_wrapping(fields, by->offsets);
}

void KERNEL(bitstream_unpack)(const uint8_t *from, uint8_t *to, size_t n, unsigned bits, uint8_t offset) {
    if (bits == 8 || n == 0) {
        bitstream_add(from, to, n, offset);
        return;
    }
    const int mask = (1 << bits) - 1;
    const bitstream_splitter by = {.even_windows = v_load_table(bitstream_even_windows[bits - 1]),
                                   .even_factors = v_load_table(bitstream_even_factors[bits - 1]),
                                   .even_mask = vi16_set((int16_t)mask),
                                   .odd_windows = v_load_table(bitstream_odd_windows[bits - 1]),
                                   .odd_factors = v_load_table(bitstream_odd_factors[bits - 1]),
                                   .odd_mask = vi16_set((int16_t)(mask << 8)),
                                   .offsets = vi8_set((int8_t)offset)};
    const size_t stride = 2 * (size_t)bits;
    const size_t step = V_BYTES / 16 * stride;
    const size_t bulk = bitstream_bulk(n, bits);
    for (size_t i = 0; i < bulk; i += V_BYTES, from += step)
        v_store(to + i, bitstream_split(v_load_blocks(from, stride), &by));

    uint8_t end[2 * V_BYTES + 32] = {0};
    memcpy(end, from, qnt_bitstream_size(n - bulk, bits));
    for (size_t i = bulk, at = 0; i < n; i += V_BYTES, at += step)
        v_store_partial(to + i, bitstream_split(v_load_blocks(end + at, stride), &by),
                        qnt_min_size(n - i, V_BYTES));
}

uint8_t KERNEL(bitstream_max)(const uint8_t *x, size_t n, uint8_t offset) {
    const vint offsets = vi8_set((int8_t)offset);
    vint largest = vi8_set(0);
    vint second = largest;
    size_t i = 0;
    for (; i + 2 * (size_t)V_BYTES <= n; i += 2 * (size_t)V_BYTES) {
        largest = vu8_max(largest, vi8_add_wrapping(v_load(x + i), offsets));
        second = vu8_max(second, vi8_add_wrapping(v_load(x + i + V_BYTES), offsets));
    }
    /* Missing lanes load as 0, and must get no offset. */
    uint8_t padded_offsets[V_BYTES];
    v_store(padded_offsets, offsets);
    for (; i < n; i += V_BYTES) {
        const size_t count = qnt_min_size(n - i, V_BYTES);
        second = vu8_max(
            second, vi8_add_wrapping(v_load_partial(x + i, count), v_load_partial(padded_offsets, count)));
    }
    largest = vu8_max(largest, second);
    largest = vu8_max(largest, vu32_shift_right(largest, 16));
    largest = vu8_max(largest, vu32_shift_right(largest, 8));
    return (uint8_t)vi32_reduce_max(v_and(largest, vi32_set(0xFF)));
}
