/* Words for moving bit fields within a register's 16-byte blocks. */
#ifndef QNT_KERNELS_SIMD_BIT_FIELDS_H_PER_TIER
#define QNT_KERNELS_SIMD_BIT_FIELDS_H_PER_TIER

#include "kernels/simd/simd.h"

#define vi8_add_wrapping TIERED(vi8_add_wrapping)
#define vi16_mul_low TIERED(vi16_mul_low)

/* (p, stride): block i is at p + i * stride. Blocks are stored in order, so each may overwrite the last. */
#define v_load_blocks TIERED(v_load_blocks)
#define v_store_blocks TIERED(v_store_blocks)

/* (x, bits < 8): strings each 8 bytes of `bits` bits together in their 64-bit lane, the first one highest. */
#define vu64_join_fields TIERED(vu64_join_fields)

#if QNT_ON_ARM

QNT_INLINE vint vi8_add_wrapping(vint a, vint b) { return OF_U8(vaddq_u8(AS_U8(a), AS_U8(b))); }
QNT_INLINE vint vi16_mul_low(vint a, vint b) {
    return vreinterpretq_s32_u16(vmulq_u16(AS_U16(a), AS_U16(b)));
}

QNT_INLINE vint vu64_join_fields(vint x, unsigned bits) {
    const uint16x8_t bytes = AS_U16(x);
    const uint16x8_t firsts = vandq_u16(bytes, vdupq_n_u16(0xFF));
    const uint32x4_t pairs =
        vreinterpretq_u32_u16(vsraq_n_u16(vshlq_u16(firsts, vdupq_n_s16((int16_t)bits)), bytes, 8));
    const uint32x4_t first_pairs = vandq_u32(pairs, vdupq_n_u32(0xFFFF));
    const uint64x2_t fours = vreinterpretq_u64_u32(
        vsraq_n_u32(vshlq_u32(first_pairs, vdupq_n_s32((int32_t)(2 * bits))), pairs, 16));
    const uint64x2_t first_fours = vandq_u64(fours, vdupq_n_u64(0xFFFFFFFF));
    return vreinterpretq_s32_u64(
        vsraq_n_u64(vshlq_u64(first_fours, vdupq_n_s64((int64_t)bits * 4)), fours, 32));
}

#else

QNT_INLINE vint vi8_add_wrapping(vint a, vint b) { return MM(add_epi8)(a, b); }
QNT_INLINE vint vi16_mul_low(vint a, vint b) { return MM(mullo_epi16)(a, b); }

/* Fields are under 128, so they can be the signed operand, and the sums stay under 2^14 and 2^28. */
QNT_INLINE vint vu64_join_fields(vint x, unsigned bits) {
    const vint pairs = MM(maddubs_epi16)(vi16_set((int16_t)(0x100 | 1 << bits)), x);
    const vint fours = MM(madd_epi16)(pairs, vi32_set(0x10000 | 1 << 2 * bits));
    return v_or(MM(mul_epu32)(fours, vi32_set(1 << 4 * bits)), MM(srli_epi64)(fours, 32));
}

#endif

#if QNT_ON_AVX512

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

#elif QNT_ON(avx2)

QNT_INLINE vint v_load_blocks(const uint8_t *p, size_t stride) {
    return _mm256_inserti128_si256(v_load_half(p), _mm_loadu_si128((const void *)(p + stride)), 1);
}

QNT_INLINE void v_store_blocks(uint8_t *p, size_t stride, vint v) {
    v_store_half(p, v);
    _mm_storeu_si128((void *)(p + stride), _mm256_extracti128_si256(v, 1));
}

#else

QNT_INLINE vint v_load_blocks(const uint8_t *p, size_t stride) {
    (void)stride;
    return v_load(p);
}

QNT_INLINE void v_store_blocks(uint8_t *p, size_t stride, vint v) {
    (void)stride;
    v_store(p, v);
}

#endif
#endif
