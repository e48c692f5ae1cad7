/* Fixed-point arithmetic and 64-bit lanes in WebAssembly. */
#ifndef QNT_KERNELS_SIMD_WASM_FIXED_POINT_H_PER_TIER
#define QNT_KERNELS_SIMD_WASM_FIXED_POINT_H_PER_TIER

QNT_INLINE vint vi64_add(vint a, vint b) { return wasm_i64x2_add(a, b); }
QNT_INLINE vint vi64_low_halves(vint a, vint b) { return v_even_pieces(a, b, 0); }

/* The bounds depend on b alone, so with a constant b this is three instructions. */
QNT_INLINE vint vi32_add_saturated(vint a, vint b) {
    const vint low = vi32_sub(vi32_set(INT32_MIN), vi32_min(b, vi32_set(0)));
    const vint high = vi32_sub(vi32_set(INT32_MAX), vi32_max(b, vi32_set(0)));
    return vi32_add(vi32_min(vi32_max(a, low), high), b);
}

QNT_INLINE vint vi32_multiply_high(vint a, vint b) {
    return v_odd_pieces(wasm_i64x2_extmul_low_i32x4(a, b), wasm_i64x2_extmul_high_i32x4(a, b), 0);
}

QNT_INLINE vint vi32_multiply_q31(vint a, vint b) {
    const vint half = wasm_i64x2_splat(1 << 30);
    return vi64_low_halves(wasm_u64x2_shr(vi64_add(wasm_i64x2_extmul_low_i32x4(a, b), half), 31),
                           wasm_u64x2_shr(vi64_add(wasm_i64x2_extmul_high_i32x4(a, b), half), 31));
}

/* All lanes shift by one count, so unequal ones take a product with a power of two, built as a float. */
QNT_INLINE vint times_power_of_two(float one, vint exponents) {
    return vi32_from_f32_trunc(vi32_add(vf32_set(one), vi32_shift_left(exponents, 23)));
}

QNT_INLINE vint vi32_shift_left_saturated(vint x, vint counts) {
    const vint factor = times_power_of_two(1, counts);
    const vint shifted = vi32_mul(x, factor);
    const vmask fits = vi32_equal(vi32_multiply_high(x, factor), vi32_shift_right(shifted, 31));
    return vi32_select(fits, shifted, v_xor(vi32_shift_right(x, 31), vi32_set(INT32_MAX)));
}

QNT_INLINE vint shift_magnitude_rounded(vint magnitude, vint counts, bool equal_counts) {
    if (equal_counts) {
        const int count = wasm_i32x4_extract_lane(counts, 0);
        return vu32_shift_right(vi32_add(magnitude, vi32_set((int32_t)(1U << count >> 1))), count);
    }
    /* Both factors are negated, because int32 holds -2^31 but not 2^31. */
    return vi32_multiply_q31(wasm_i32x4_neg(magnitude),
                             times_power_of_two(-1, vi32_sub(vi32_set(31), counts)));
}

QNT_INLINE vint vi32_shift_right_rounded(vint x, vint counts, bool equal_counts) {
    const vint sign = vi32_shift_right(x, 31);
    return vi32_sub(v_xor(shift_magnitude_rounded(vi32_abs(x), counts, equal_counts), sign), sign);
}

#endif
