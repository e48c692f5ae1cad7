/* Codes of 8 and 16 bits in WebAssembly: their packs, fields, products and lookups. */
#ifndef QNT_KERNELS_SIMD_WASM_BYTES_H_PER_TIER
#define QNT_KERNELS_SIMD_WASM_BYTES_H_PER_TIER

QNT_INLINE vint vi16_pack(vint a, vint b) { return wasm_i16x8_narrow_i32x4(a, b); }
QNT_INLINE vint vi8_pack_unordered(vint a, vint b) { return wasm_i8x16_narrow_i16x8(a, b); }
QNT_INLINE vint vu8_pack_unordered(vint a, vint b) { return wasm_u8x16_narrow_i16x8(a, b); }
QNT_INLINE vint v_restore_order(vint x) { return x; }

QNT_INLINE vint vi16_set(int16_t x) { return wasm_i16x8_splat(x); }
QNT_INLINE vint vi16_add(vint a, vint b) { return wasm_i16x8_add(a, b); }
QNT_INLINE vint vi16_sub(vint a, vint b) { return wasm_i16x8_sub(a, b); }
QNT_INLINE vint vi16_add_saturated(vint a, vint b) { return wasm_i16x8_add_sat(a, b); }
QNT_INLINE vint vi16_mul_low(vint a, vint b) { return wasm_i16x8_mul(a, b); }
QNT_INLINE vint vi16_min(vint a, vint b) { return wasm_i16x8_min(a, b); }
QNT_INLINE vint vu16_shift_right(vint x, int bits) { return wasm_u16x8_shr(x, shift_count(bits)); }
QNT_INLINE bool vi16_any_equal(vint a, vint b) { return wasm_v128_any_true(wasm_i16x8_eq(a, b)); }
QNT_INLINE vint vi16_from_bytes(vint x) { return wasm_u16x8_extend_low_u8x16(x); }
QNT_INLINE vint vi16_from_signed_bytes(vint x) { return wasm_i16x8_extend_low_i8x16(x); }

QNT_INLINE vint vi8_set(int8_t x) { return wasm_i8x16_splat(x); }
QNT_INLINE vint vi8_add_wrapping(vint a, vint b) { return wasm_i8x16_add(a, b); }
QNT_INLINE vint vi8_min(vint a, vint b) { return wasm_i8x16_min(a, b); }
QNT_INLINE vint vi8_max(vint a, vint b) { return wasm_i8x16_max(a, b); }
QNT_INLINE vint vu8_min(vint a, vint b) { return wasm_u8x16_min(a, b); }
QNT_INLINE vint vu8_max(vint a, vint b) { return wasm_u8x16_max(a, b); }

QNT_INLINE vint vi8_zip(vint a, vint b, bool high) {
    return high ? wasm_i8x16_shuffle(a, b, 8, 24, 9, 25, 10, 26, 11, 27, 12, 28, 13, 29, 14, 30, 15, 31)
                : wasm_i8x16_shuffle(a, b, 0, 16, 1, 17, 2, 18, 3, 19, 4, 20, 5, 21, 6, 22, 7, 23);
}

QNT_INLINE vint vi16_zip(vint a, vint b, bool high) {
    return high ? wasm_i16x8_shuffle(a, b, 4, 12, 5, 13, 6, 14, 7, 15)
                : wasm_i16x8_shuffle(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
}

QNT_INLINE vint vi32_multiply_halves(vint a, vint b) { return wasm_i32x4_dot_i16x8(a, b); }

QNT_INLINE vint vi32_weigh_halves(vint x, int16_t low, int16_t high) {
    return vi32_multiply_halves(x, vi32_set(high * 65536 + (uint16_t)low));
}

QNT_INLINE vint join_pair(vint x, int bits) {
    return v_and(v_or(x, vu16_shift_right(x, 8 - bits)), vi16_set(0xFF));
}

QNT_INLINE vint vu8_join_pairs(vint a, vint b, int bits) {
    return vu8_pack_unordered(join_pair(a, bits), join_pair(b, bits));
}

QNT_INLINE vint vu64_join_fields(vint x, unsigned bits) {
    const vint pairs =
        v_or(wasm_i16x8_shl(v_and(x, vi16_set(0xFF)), shift_count((int)bits)), vu16_shift_right(x, 8));
    const vint fours = vi32_weigh_halves(pairs, (int16_t)(1 << 2 * bits), 1);
    return v_or(wasm_i64x2_shl(v_and(fours, wasm_i64x2_splat(UINT32_MAX)), shift_count(4 * (int)bits)),
                wasm_u64x2_shr(fours, 32));
}

/* No instruction multiplies unsigned bytes by signed ones, so both are widened. */
QNT_INLINE vint multiply_bytes(vint x, const uint8_t *w, bool high) {
    return high ? vi16_mul_low(wasm_u16x8_extend_high_u8x16(x), wasm_i16x8_load8x8(w + V_BYTES / 2))
                : vi16_mul_low(wasm_u16x8_extend_low_u8x16(x), wasm_i16x8_load8x8(w));
}

QNT_INLINE vint vi16_add_pair(const vint *sum, const vint x[2], size_t count, const uint8_t *w, bool high) {
    const vint first = multiply_bytes(x[0], w, high);
    const vint pair = count == 1 ? first : vi16_add(first, multiply_bytes(x[1], w + V_BYTES, high));
    return sum ? vi16_add(*sum, pair) : pair;
}

QNT_INLINE size_t v_pair_slot(size_t byte, size_t which) { return which * V_BYTES + byte; }

QNT_INLINE vint vi32_add_weighed(vint sum, vint a, vint b, int16_t factor, bool high) {
    return vi32_add(sum, vi32_weigh_halves(vi16_zip(a, b, high), 1, factor));
}

QNT_INLINE vint vi8_lookup(vint table, vint indices) { return wasm_i8x16_swizzle(table, indices); }

typedef struct {
    vint rows[16];
} vtable;

QNT_INLINE vtable vtable_load(const uint8_t entries[256]) {
    vtable table;
    for (size_t row = 0; row < 16; row++)
        table.rows[row] = v_load(entries + 16 * row);
    return table;
}

/* A swizzle gives 0 for an index beyond its 16 entries. */
QNT_INLINE vint vtable_look_up(const vtable *table, vint indices) {
    vint found = vi32_set(0);
    V_UNROLLED
    for (size_t row = 0; row < 16; row++)
        found = v_or(found, vi8_lookup(table->rows[row], v_xor(indices, vi8_set((int8_t)(16 * row)))));
    return found;
}

#endif
