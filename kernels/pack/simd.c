#include "kernels/simd/simd.h"
#include "kernels/pack/kernels.h"

/* The `count` codes that fill one vector, or fewer. */
QNT_INLINE vint pack_vector(const uint8_t *codes, size_t count, int bits) {
    vint parts[4];
    for (size_t part = 0, i = 0; part < (size_t)(8 / bits); part++, i += V_BYTES)
        parts[part] = i + V_BYTES <= count ? v_load(codes + i)
                      : i < count          ? v_load_partial(codes + i, count - i)
                                           : vi32_set(0);
    const vint fields = vi8_set((int8_t)((1 << bits) - 1));
    const vint joined = vu8_join_pairs(v_and(parts[0], fields), v_and(parts[1], fields), bits);
    return bits == 4 ? joined
                     : vu8_join_pairs(joined,
                                      vu8_join_pairs(v_and(parts[2], fields), v_and(parts[3], fields), 2), 4);
}

QNT_INLINE void pack(const uint8_t *codes, uint8_t *packed, size_t n, int bits) {
    const size_t per_byte = (size_t)(8 / bits), step = per_byte * V_BYTES;
    size_t i = 0;
    for (; i + step <= n; i += step)
        v_store(packed + i / per_byte, pack_vector(codes + i, step, bits));
    if (i < n)
        v_store_partial(packed + i / per_byte, pack_vector(codes + i, n - i, bits),
                        qnt_divide_up(n - i, per_byte));
}

/* A vector of codes from the bytes at a register's low end. */
QNT_INLINE vint unpack_vector(vint packed, int bits, bool is_signed) {
    static const int8_t signed_4[16] = {0, 1, 2, 3, 4, 5, 6, 7, -8, -7, -6, -5, -4, -3, -2, -1};
    static const int8_t signed_2[16] = {0, 1, -2, -1};
    vint spread = bits == 4 ? vi16_from_bytes(packed) : vi32_widen_u8(packed);
    if (bits == 2)
        spread = v_or(spread, vi32_shift_left(spread, 12));
    const vint fields =
        v_and(v_or(spread, vi32_shift_left(spread, 8 - bits)), vi8_set((int8_t)((1 << bits) - 1)));
    return is_signed ? vi8_lookup(v_load_table(bits == 4 ? signed_4 : signed_2), fields) : fields;
}

QNT_INLINE void unpack(const uint8_t *packed, uint8_t *codes, size_t n, int bits, bool is_signed) {
    const size_t per_byte = (size_t)(8 / bits);
    size_t i = 0;
    for (; i + V_BYTES <= n; i += V_BYTES) {
        const uint8_t *source = packed + i / per_byte;
        v_store(codes + i,
                unpack_vector(bits == 4 ? v_load_half(source) : v_load_quarter(source), bits, is_signed));
    }
    if (i < n) {
        const vint last = v_load_partial(packed + i / per_byte, qnt_divide_up(n - i, per_byte));
        v_store_partial(codes + i, unpack_vector(last, bits, is_signed), n - i);
    }
}

#define QNT_DEFINE_PACK(bits)                                                                            \
    void KERNEL(pack_##bits)(const void *in, void *out, size_t n) { pack(in, out, n, bits); }            \
    void KERNEL(unpack_i##bits)(const void *in, void *out, size_t n) { unpack(in, out, n, bits, true); } \
    void KERNEL(unpack_u##bits)(const void *in, void *out, size_t n) { unpack(in, out, n, bits, false); }
QNT_PACK_WIDTHS(QNT_DEFINE_PACK)
