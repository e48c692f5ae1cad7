/* Moving lanes about, and looking them up, on x86. */
#ifndef QNT_KERNELS_SIMD_X86_SHUFFLES_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_SHUFFLES_H_PER_TIER

#include "kernels/simd/compress_tables.h"

QNT_INLINE vint v_even_pieces(vint a, vint b, int level) {
    if (level == 0)
        return vf32_bits(MM(shuffle_ps)(vf32_from_bits(a), vf32_from_bits(b), 0x88));
#if QNT_ON(avx512)
    return _mm512_shuffle_i32x4(a, b, 0x88);
#elif QNT_ON(avx2)
    return _mm256_permute2x128_si256(a, b, 0x20);
#else
    return a;
#endif
}

QNT_INLINE vint v_odd_pieces(vint a, vint b, int level) {
    if (level == 0)
        return vf32_bits(MM(shuffle_ps)(vf32_from_bits(a), vf32_from_bits(b), 0xDD));
#if QNT_ON(avx512)
    return _mm512_shuffle_i32x4(a, b, 0xDD);
#elif QNT_ON(avx2)
    return _mm256_permute2x128_si256(a, b, 0x31);
#else
    return b;
#endif
}

#if QNT_ON(avx512)

QNT_INLINE vint v_load_blocks(const uint8_t *p, size_t stride) {
    vint v = _mm512_castsi128_si512(_mm_loadu_si128((const void *)p));
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)(p + stride)), 1);
    v = _mm512_inserti32x4(v, _mm_loadu_si128((const void *)(p + 2 * stride)), 2);
    return _mm512_inserti32x4(v, _mm_loadu_si128((const void *)(p + 3 * stride)), 3);
}

QNT_INLINE void v_store_blocks(uint8_t *p, size_t stride, vint v) {
    _mm_storeu_si128((void *)p, _mm512_castsi512_si128(v));
    _mm_storeu_si128((void *)(p + stride), _mm512_extracti32x4_epi32(v, 1));
    _mm_storeu_si128((void *)(p + 2 * stride), _mm512_extracti32x4_epi32(v, 2));
    _mm_storeu_si128((void *)(p + 3 * stride), _mm512_extracti32x4_epi32(v, 3));
}

QNT_INLINE vint vi32_compress(vint x, uint32_t bits) { return _mm512_maskz_compress_epi32((vmask)bits, x); }

#elif QNT_ON(avx2)

QNT_INLINE vint v_load_blocks(const uint8_t *p, size_t stride) {
    return _mm256_inserti128_si256(v_load_half(p), _mm_loadu_si128((const void *)(p + stride)), 1);
}

QNT_INLINE void v_store_blocks(uint8_t *p, size_t stride, vint v) {
    v_store_half(p, v);
    _mm_storeu_si128((void *)(p + stride), _mm256_extracti128_si256(v, 1));
}

QNT_INLINE vint vi32_compress(vint x, uint32_t bits) {
    return _mm256_permutevar8x32_epi32(x, vi32_widen_u8(v_load_quarter(&qnt_picked_of_8[bits])));
}

#endif

QNT_INLINE vint vi32_count_where(vint counts, vmask m) {
#if QNT_ON(avx512)
    return vi32_select(m, vi32_add(counts, vi32_set(1)), counts);
#else
    return vi32_sub(counts, vf32_bits(m));
#endif
}

/* PSHUFB takes 16 entries, and gives 0 for a negative index. So within each half of the table, a row holds
 * its XOR with the row before, and the rows up to an index's own combine to its entry. */
typedef struct {
    vint rows[16];
} vtable;

QNT_INLINE vtable vtable_load(const uint8_t entries[256]) {
    vtable table;
    for (size_t row = 0; row < 16; row++) {
        const vint before = row % 8 ? v_load_table(entries + 16 * (row - 1)) : vi32_set(0);
        table.rows[row] = v_xor(v_load_table(entries + 16 * row), before);
    }
    return table;
}

QNT_INLINE vint vtable_look_up(const vtable *table, vint indices) {
    vint within_half = v_and(indices, vi8_set(0x7F));
    vint lower = vi32_set(0);
    vint upper = vi32_set(0);
#pragma GCC unroll 8
    for (size_t row = 0; row < 8; row++) {
        lower = v_xor(lower, MM(shuffle_epi8)(table->rows[row], within_half));
        upper = v_xor(upper, MM(shuffle_epi8)(table->rows[8 + row], within_half));
        within_half = MM(sub_epi8)(within_half, vi8_set(16));
    }
#if QNT_ON(avx512)
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(indices), lower, upper);
#else
    return MM(blendv_epi8)(lower, upper, indices);
#endif
}

#endif
