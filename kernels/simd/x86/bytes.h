/* Codes of 8 and 16 bits on x86: their fields and their products. */
#ifndef QNT_KERNELS_SIMD_X86_BYTES_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_BYTES_H_PER_TIER

QNT_INLINE vint vi8_add_wrapping(vint a, vint b) { return MM(add_epi8)(a, b); }
QNT_INLINE vint vi16_add(vint a, vint b) { return MM(add_epi16)(a, b); }
QNT_INLINE vint vi16_sub(vint a, vint b) { return MM(sub_epi16)(a, b); }
QNT_INLINE vint vi16_mul_low(vint a, vint b) { return MM(mullo_epi16)(a, b); }

/* Fields are under 128, so they can be the signed operand, and the sums stay under 2^14 and 2^28. */
QNT_INLINE vint vu64_join_fields(vint x, unsigned bits) {
    const vint pairs = MM(maddubs_epi16)(vi16_set((int16_t)(0x100 | 1 << bits)), x);
    const vint fours = MM(madd_epi16)(pairs, vi32_set(0x10000 | 1 << 2 * bits));
    return v_or(MM(mul_epu32)(fours, vi32_set(1 << 4 * bits)), MM(srli_epi64)(fours, 32));
}

QNT_INLINE vint vu16_shift_right(vint x, int bits) { return MM(srli_epi16)(x, bits); }
QNT_INLINE vint vu32_max(vint a, vint b) { return MM(max_epu32)(a, b); }

QNT_INLINE vint vi32_multiply_halves(vint a, vint b) { return MM(madd_epi16)(a, b); }

QNT_INLINE vint vi32_weigh_halves(vint x, int16_t low, int16_t high) {
    return MM(madd_epi16)(x, vi32_set(high * 65536 + (uint16_t)low));
}

#if QNT_ON(avx512)
QNT_INLINE vint vi16_from_bytes(vint x) { return _mm512_cvtepu8_epi16(low256(x)); }
QNT_INLINE vint vi16_from_signed_bytes(vint x) { return _mm512_cvtepi8_epi16(low256(x)); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return _mm512_cmp_ps_mask(a, b, _CMP_UNORD_Q); }
QNT_INLINE vint v_restore_halves(vint x) {
    return _mm512_permutexvar_epi64(_mm512_set_epi64(7, 5, 3, 1, 6, 4, 2, 0), x);
}
QNT_INLINE vint narrow_halves(vint a, vint b) { return v_restore_halves(_mm512_packus_epi16(a, b)); }
#elif QNT_ON(avx2)
QNT_INLINE vint vi16_from_bytes(vint x) { return _mm256_cvtepu8_epi16(low128(x)); }
QNT_INLINE vint vi16_from_signed_bytes(vint x) { return _mm256_cvtepi8_epi16(low128(x)); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return _mm256_cmp_ps(a, b, _CMP_UNORD_Q); }
QNT_INLINE vint v_restore_halves(vint x) { return _mm256_permute4x64_epi64(x, 0xD8); }
QNT_INLINE vint narrow_halves(vint a, vint b) { return v_restore_halves(_mm256_packus_epi16(a, b)); }
#else
QNT_INLINE vint vi16_from_bytes(vint x) { return _mm_cvtepu8_epi16(x); }
QNT_INLINE vint vi16_from_signed_bytes(vint x) { return _mm_cvtepi8_epi16(x); }
QNT_INLINE vmask vf32_either_nan(vf32 a, vf32 b) { return _mm_cmpunord_ps(a, b); }
QNT_INLINE vint narrow_halves(vint a, vint b) { return _mm_packus_epi16(a, b); }
#endif

QNT_INLINE vint vu8_join_pairs(vint a, vint b, int bits) {
    const vint weights = vi16_set((int16_t)(1 + (256 << bits)));
    return narrow_halves(MM(maddubs_epi16)(a, weights), MM(maddubs_epi16)(b, weights));
}

QNT_INLINE vint vi8_zip(vint a, vint b, bool high) {
    return high ? MM(unpackhi_epi8)(a, b) : MM(unpacklo_epi8)(a, b);
}

QNT_INLINE vint vi16_zip(vint a, vint b, bool high) {
    return high ? MM(unpackhi_epi16)(a, b) : MM(unpacklo_epi16)(a, b);
}

/* The weights must be small enough for PMADDUBSW not to saturate. With a count of 1, the second ones are 0.
 */
QNT_INLINE vint vi16_add_pair(const vint *sum, const vint x[2], size_t count, const uint8_t *w, bool high) {
    (void)count;
    const vint pair = MM(maddubs_epi16)(vi8_zip(x[0], x[1], high), v_load(w + (size_t)high * V_BYTES));
    vint total = sum ? vi16_add(*sum, pair) : pair;
#ifndef QNT_EMULATED
    if (sum)
        QNT_KEEP_ROUNDED(total); /* or the compiler regroups the chain, and runs out of registers */
#endif
    return total;
}

QNT_INLINE size_t v_pair_slot(size_t byte, size_t which) {
    return byte % 16 / 8 * V_BYTES + byte / 16 * 16 + byte % 8 * 2 + which;
}

QNT_INLINE vint vi32_add_weighed(vint sum, vint a, vint b, int16_t factor, bool high) {
    return vi32_add(sum, vi32_weigh_halves(vi16_zip(a, b, high), 1, factor));
}

/* Assembly, because gcc 12 copies the sum around each VPDPBUSD. */
#if V_HAS_DOT
QNT_INLINE vint vi32_add_dot(vint sum, vint x, vint w) {
#ifdef QNT_EMULATED
    sum = MM(dpbusd_epi32)(sum, x, w);
#elif QNT_ON(avx512)
    __asm__("vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+v"(sum) : "v"(x), "v"(w));
#else
    /* Without the prefix it is encoded as AVX-512. "x" keeps to the 16 registers that VEX can name. */
    __asm__("%{vex%} vpdpbusd {%2, %1, %0|%0, %1, %2}" : "+x"(sum) : "x"(x), "x"(w));
#endif
    return sum;
}
#endif

#endif
