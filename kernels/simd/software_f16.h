/* float16 for tiers that have no instruction for it, and whose masks are vf32 with all-ones lanes. These
 * follow the scalar conversions. */
#ifndef QNT_KERNELS_SIMD_SOFTWARE_F16_H_PER_TIER
#define QNT_KERNELS_SIMD_SOFTWARE_F16_H_PER_TIER

QNT_INLINE vf32 vf32_widen_f16(vint halves) {
    const vint half = vi32_widen_u16(halves), magnitude = v_and(half, vi32_set(0x7FFF));
    const vint not_finite =
        v_and(vf32_bits(vi32_less(vi32_set(0x7BFF), magnitude)), vi32_set(QNT_F32_INFINITY));
    const vint normal =
        v_or(vi32_add(vi32_shift_left(magnitude, 13), vi32_set((127 - 15) << 23)), not_finite);
    const vint subnormal = vf32_bits(vf32_mul(vf32_from_i32(magnitude), vf32_set(0x1p-24F)));
    const vint sign = vi32_shift_left(v_xor(half, magnitude), 16);
    return vf32_from_bits(v_or(vi32_select(vi32_less(magnitude, vi32_set(0x400)), subnormal, normal), sign));
}

QNT_INLINE vint vf32_narrow_f16(vf32 x) {
    const vf32 magnitude = vf32_min(vf32_abs(x), vf32_set(0x1p16F));
    const vint bits = vf32_bits(magnitude), odd = v_and(vu32_shift_right(bits, 13), vi32_set(1));
    const vint normal =
        vu32_shift_right(vi32_add(vi32_sub(bits, vi32_set(((127 - 15) << 23) - 0xFFF)), odd), 13);
    const vint subnormal = vi32_from_f32_even(vf32_mul(magnitude, vf32_set(0x1p24F)));
    const vint sign = v_and(vu32_shift_right(vf32_bits(x), 16), vi32_set(0x8000));
    const vint half = v_or(vi32_select(vf32_less(magnitude, vf32_set(0x1p-14F)), subnormal, normal), sign);
    return vi32_narrow_16(vi32_select(vf32_equal(x, x), half, vi32_set(0x7E00)));
}

#endif
