/* Fixed-point arithmetic and 64-bit lanes in NEON. */
#ifndef QNT_KERNELS_SIMD_ARM_FIXED_POINT_H_PER_TIER
#define QNT_KERNELS_SIMD_ARM_FIXED_POINT_H_PER_TIER

QNT_INLINE vint vi32_add_saturated(vint a, vint b) { return vqaddq_s32(a, b); }
QNT_INLINE vint vi32_multiply_q31(vint a, vint b) { return vqrdmulhq_s32(a, b); }
QNT_INLINE vint vi32_shift_left_saturated(vint x, vint counts) { return vqshlq_s32(x, counts); }

QNT_INLINE vint vi32_multiply_high(vint a, vint b) {
    return vuzp2q_s32(vreinterpretq_s32_s64(vmull_s32(vget_low_s32(a), vget_low_s32(b))),
                      vreinterpretq_s32_s64(vmull_s32(vget_high_s32(a), vget_high_s32(b))));
}

/* SRSHL sends ties upward, so a negative value that is really shifted goes one lower first. */
QNT_INLINE vint vi32_shift_right_rounded(vint x, vint counts, bool equal_counts) {
    (void)equal_counts;
    const vint leftward = vnegq_s32(counts);
    return vrshlq_s32(vsraq_n_s32(x, v_and(x, leftward), 31), leftward);
}

QNT_INLINE vint vi64_add(vint a, vint b) { return OF_U64(vaddq_u64(AS_U64(a), AS_U64(b))); }
QNT_INLINE vint vi64_low_halves(vint a, vint b) { return vuzp1q_s32(a, b); }

#endif
