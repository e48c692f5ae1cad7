/* Fixed-point arithmetic and 64-bit lanes on x86. */
#ifndef QNT_KERNELS_SIMD_X86_FIXED_POINT_H_PER_TIER
#define QNT_KERNELS_SIMD_X86_FIXED_POINT_H_PER_TIER

/* The bounds depend on b alone, so with a constant b this is three instructions. */
QNT_INLINE vint vi32_add_saturated(vint a, vint b) {
    const vint low = vi32_sub(vi32_set(INT32_MIN), vi32_min(b, vi32_set(0)));
    const vint high = vi32_sub(vi32_set(INT32_MAX), vi32_max(b, vi32_set(0)));
    return vi32_add(vi32_min(vi32_max(a, low), high), b);
}

QNT_INLINE vint odd_lanes_down(vint x) {
    const vf32 lanes = vf32_from_bits(x);
    return vf32_bits(MM(shuffle_ps)(lanes, lanes, 0xF5));
}

QNT_INLINE vint blend_even_odd(vint even, vint odd) {
#if QNT_ON(avx512)
    return vi32_select(0xAAAA, odd, even);
#else
    return vf32_bits(MM(blend_ps)(vf32_from_bits(even), vf32_from_bits(odd), 0xAA >> (8 - V_LANES)));
#endif
}

QNT_INLINE vint multiply_odd_lanes(vint a, vint b) {
    return MM(mul_epi32)(odd_lanes_down(a), odd_lanes_down(b));
}

QNT_INLINE vint vi32_multiply_high(vint a, vint b) {
    return blend_even_odd(odd_lanes_down(MM(mul_epi32)(a, b)), multiply_odd_lanes(a, b));
}

QNT_INLINE vint vi32_multiply_q31(vint a, vint b) {
    const vint half = MM(srli_epi64)(vi32_set(1 << 30), 32);
    const vint even = MM(add_epi64)(MM(mul_epi32)(a, b), half);
    const vint odd = MM(add_epi64)(multiply_odd_lanes(a, b), half);
    return blend_even_odd(MM(srli_epi64)(even, 31), MM(add_epi64)(odd, odd));
}

QNT_INLINE vint extreme_with_sign_of(vint x) { return v_xor(vi32_shift_right(x, 31), vi32_set(INT32_MAX)); }

#if QNT_ON(sse4)

/* SSE4.1 cannot shift each lane by its own count, so it multiplies by a power of two built as a float. */
QNT_INLINE vint times_power_of_two(float one, vint exponents) {
    return vi32_from_f32_trunc(
        vf32_from_bits(vi32_add(vf32_bits(vf32_set(one)), vi32_shift_left(exponents, 23))));
}

QNT_INLINE vint vi32_shift_left_saturated(vint x, vint counts) {
    const vint factor = times_power_of_two(1, counts);
    const vint shifted = vi32_mul(x, factor);
    const vmask fits = vi32_equal(vi32_multiply_high(x, factor), vi32_shift_right(shifted, 31));
    return vi32_select(fits, shifted, extreme_with_sign_of(x));
}

QNT_INLINE vint vi32_shift_right_rounded(vint x, vint counts, bool equal_counts) {
    if (equal_counts) {
        const vint count = _mm_srli_epi64(counts, 32);
        const vint half = vu32_shift_right(_mm_sll_epi32(vi32_set(1), count), 1);
        return _mm_sign_epi32(_mm_srl_epi32(vi32_add(vi32_abs(x), half), count), x);
    }
    /* Both factors are negated, because int32 holds -2^31 but not 2^31. */
    const vint factor = times_power_of_two(-1, vi32_sub(vi32_set(31), counts));
    return _mm_sign_epi32(vi32_multiply_q31(vi32_sub(vi32_set(0), vi32_abs(x)), factor), x);
}

#else

QNT_INLINE vint vi32_shift_left_saturated(vint x, vint counts) {
    const vint shifted = MM(sllv_epi32)(x, counts);
    return vi32_select(vi32_equal(MM(srav_epi32)(shifted, counts), x), shifted, extreme_with_sign_of(x));
}

QNT_INLINE vint vi32_shift_right_rounded(vint x, vint counts, bool equal_counts) {
    (void)equal_counts;
    const vint half = vu32_shift_right(MM(sllv_epi32)(vi32_set(1), counts), 1);
    const vint magnitude = MM(srlv_epi32)(vi32_add(vi32_abs(x), half), counts);
#if QNT_ON(avx512)
    return _mm512_mask_sub_epi32(magnitude, vi32_less(x, vi32_set(0)), vi32_set(0), magnitude);
#else
    return _mm256_sign_epi32(magnitude, x);
#endif
}

#endif

QNT_INLINE vint vi64_add(vint a, vint b) { return MM(add_epi64)(a, b); }

QNT_INLINE vint vi32_lane_index(void); /* from derived.h */

QNT_INLINE vint vi64_low_halves(vint a, vint b) {
#if QNT_ON(avx512)
    return _mm512_permutex2var_epi32(a, vi32_add(vi32_lane_index(), vi32_lane_index()), b);
#elif QNT_ON(avx2)
    return _mm256_permute4x64_epi64(vf32_bits(_mm256_shuffle_ps(vf32_from_bits(a), vf32_from_bits(b), 0x88)),
                                    0xD8);
#else
    return vf32_bits(_mm_shuffle_ps(vf32_from_bits(a), vf32_from_bits(b), 0x88));
#endif
}

#endif
