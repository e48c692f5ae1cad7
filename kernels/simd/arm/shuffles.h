/* Moving lanes about, and looking them up, in NEON. */
#ifndef QNT_KERNELS_SIMD_ARM_SHUFFLES_H_PER_TIER
#define QNT_KERNELS_SIMD_ARM_SHUFFLES_H_PER_TIER

QNT_INLINE vint v_even_pieces(vint a, vint b, int level) {
    (void)level;
    return vuzp1q_s32(a, b);
}

QNT_INLINE vint v_odd_pieces(vint a, vint b, int level) {
    (void)level;
    return vuzp2q_s32(a, b);
}

QNT_INLINE vint vi32_count_where(vint counts, vmask m) { return vi32_sub(counts, vreinterpretq_s32_u32(m)); }

typedef struct {
    uint8x16x4_t quarters[4];
} vtable;

QNT_INLINE vtable vtable_load(const uint8_t entries[256]) {
    vtable table;
    for (size_t row = 0; row < 16; row++)
        table.quarters[row / 4].val[row % 4] = vld1q_u8(entries + 16 * row);
    return table;
}

/* TBL gives 0 for an index beyond its 64 entries. */
QNT_INLINE vint vtable_look_up_quarter(const vtable *table, vint indices, size_t quarter) {
    return OF_U8(
        vqtbl4q_u8(table->quarters[quarter], AS_U8(v_xor(indices, vi8_set((int8_t)(64 * quarter))))));
}

QNT_INLINE vint vtable_look_up(const vtable *table, vint indices) {
    return v_or(v_or(vtable_look_up_quarter(table, indices, 0), vtable_look_up_quarter(table, indices, 1)),
                v_or(vtable_look_up_quarter(table, indices, 2), vtable_look_up_quarter(table, indices, 3)));
}

#endif
