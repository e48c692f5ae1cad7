/* Words that act on the lanes a mask picks. */
#ifndef QNT_KERNELS_SIMD_COMPRESS_H_PER_TIER
#define QNT_KERNELS_SIMD_COMPRESS_H_PER_TIER

#include "kernels/simd/compress_tables.h"
#include "kernels/simd/simd.h"
#if QNT_ON_AVX512 && defined(QNT_EMULATED)
#include "kernels/simd/emulated/compress.h"
#endif

/* (counts, mask): adds 1 to the picked lanes */
#define vi32_count_where TIERED(vi32_count_where)
/* (x, vmask_bits): moves the picked lanes to the low end, in order; the rest is undefined */
#define vi32_compress TIERED(vi32_compress)
/* (out, x, mask, count): stores the picked lanes and returns how many. It may overwrite `count` elements, and
 * the mask must not pick a lane past them. */
#define vi32_store_where TIERED(vi32_store_where)

#if QNT_ON_AVX512
QNT_INLINE vint vi32_count_where(vint counts, vmask m) {
    return vi32_select(m, vi32_add(counts, vi32_set(1)), counts);
}
QNT_INLINE vint vi32_compress(vint x, uint32_t bits) { return _mm512_maskz_compress_epi32((vmask)bits, x); }
#elif QNT_ON_ARM
QNT_INLINE vint vi32_count_where(vint counts, vmask m) { return vi32_sub(counts, vreinterpretq_s32_u32(m)); }
#else
QNT_INLINE vint vi32_count_where(vint counts, vmask m) { return vi32_sub(counts, vf32_bits(m)); }
#endif

#if QNT_ON(avx2)
QNT_INLINE vint vi32_compress(vint x, uint32_t bits) {
    return _mm256_permutevar8x32_epi32(x, vi32_widen_u8(v_load_quarter(&qnt_picked_of_8[bits])));
}
#elif !QNT_ON_AVX512
QNT_INLINE vint vi32_compress(vint x, uint32_t bits) { return vi8_lookup(x, v_load(qnt_picked_of_4[bits])); }
#endif

QNT_INLINE size_t vi32_store_where(void *out, vint x, vmask m, size_t count) {
    const uint32_t bits = vmask_bits(m);
    v_store_elements(out, 0, QNT_INT32, count, vi32_compress(x, bits));
    return qnt_picked_count[bits & 255] + (V_LANES > 8 ? qnt_picked_count[bits >> 8] : 0U);
}

#endif
