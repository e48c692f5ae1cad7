/* The vector words that only range quantization needs: 64-bit lanes, and a table of 256 bytes. */
#ifndef QNT_KERNELS_RANGE_WORDS_H_PER_TIER
#define QNT_KERNELS_RANGE_WORDS_H_PER_TIER

#include "kernels/simd/fixed_point.h"

QNT_INLINE vint TIERED(range_set_i64)(int64_t x) { return vf64_bits(vf64_set(qnt_load_f64(&x, 0))); }

QNT_INLINE vint TIERED(range_add_i64)(vint a, vint b) {
#if QNT_ON_ARM
    return OF_U64(vaddq_u64(AS_U64(a), AS_U64(b)));
#else
    return MM(add_epi64)(a, b);
#endif
}

/* The low half of each 64-bit lane of a, then of b. */
QNT_INLINE vint TIERED(range_low_halves)(vint a, vint b) {
#if QNT_ON_ARM
    return vuzp1q_s32(a, b);
#elif QNT_ON_AVX512
    return _mm512_permutex2var_epi32(a, vi32_add(vi32_lane_index(), vi32_lane_index()), b);
#elif QNT_ON(avx2)
    return _mm256_permute4x64_epi64(vf32_bits(_mm256_shuffle_ps(vf32_from_bits(a), vf32_from_bits(b), 0x88)),
                                    0xD8);
#else
    return vf32_bits(_mm_shuffle_ps(vf32_from_bits(a), vf32_from_bits(b), 0x88));
#endif
}

#if QNT_ON_ARM

typedef struct {
    uint8x16x4_t quarters[4];
} TIERED(range_table);

QNT_INLINE TIERED(range_table) TIERED(range_make_table)(const uint8_t entries[256]) {
    TIERED(range_table) table;
    for (size_t row = 0; row < 16; row++)
        table.quarters[row / 4].val[row % 4] = vld1q_u8(entries + 16 * row);
    return table;
}

/* TBL gives 0 for an index beyond its 64 entries. */
QNT_INLINE vint TIERED(range_look_up_quarter)(const TIERED(range_table) * table, vint indices,
                                              size_t quarter) {
    return OF_U8(
        vqtbl4q_u8(table->quarters[quarter], AS_U8(v_xor(indices, vi8_set((int8_t)(64 * quarter))))));
}

QNT_INLINE vint TIERED(range_look_up)(const TIERED(range_table) * table, vint indices) {
    return v_or(v_or(TIERED(range_look_up_quarter)(table, indices, 0),
                     TIERED(range_look_up_quarter)(table, indices, 1)),
                v_or(TIERED(range_look_up_quarter)(table, indices, 2),
                     TIERED(range_look_up_quarter)(table, indices, 3)));
}

#else

/* PSHUFB takes 16 entries, and gives 0 for a negative index. So within each half of the table, a row holds
 * its XOR with the row before, and the rows up to an index's own combine to its entry. */
typedef struct {
    vint rows[16];
} TIERED(range_table);

QNT_INLINE TIERED(range_table) TIERED(range_make_table)(const uint8_t entries[256]) {
    TIERED(range_table) table;
    for (size_t row = 0; row < 16; row++) {
        const vint before = row % 8 ? v_load_table(entries + 16 * (row - 1)) : vi32_set(0);
        table.rows[row] = v_xor(v_load_table(entries + 16 * row), before);
    }
    return table;
}

QNT_INLINE vint TIERED(range_look_up)(const TIERED(range_table) * table, vint indices) {
    vint within_half = v_and(indices, vi8_set(0x7F));
    vint lower = vi32_set(0);
    vint upper = vi32_set(0);
#pragma GCC unroll 8
    for (size_t row = 0; row < 8; row++) {
        lower = v_xor(lower, MM(shuffle_epi8)(table->rows[row], within_half));
        upper = v_xor(upper, MM(shuffle_epi8)(table->rows[8 + row], within_half));
        within_half = MM(sub_epi8)(within_half, vi8_set(16));
    }
#if QNT_ON_AVX512
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(indices), lower, upper);
#else
    return MM(blendv_epi8)(lower, upper, indices);
#endif
}

#endif
#endif
