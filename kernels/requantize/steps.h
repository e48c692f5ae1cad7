/* formulas.h for a vector of accumulators: vi32_add_saturated for the bias, one of the vi32_scale ops, then
 * v_pack_codes or vi32_limit_codes. What a step derives from its parameters alone is left for the compiler to
 * move out of the caller's loop. */
#ifndef QNT_KERNELS_REQUANTIZE_STEPS_H_PER_TIER
#define QNT_KERNELS_REQUANTIZE_STEPS_H_PER_TIER

#include "kernels/requantize/formulas.h"
#include "kernels/simd/simd.h"

/* A result beyond int16 may be any other beyond it on the same side. `may_grow` can be false if no multiplier
 * is 1 or more. */
QNT_INLINE vint vi32_scale_by_float(vint acc, vf32 multipliers, bool may_grow) {
    const vf32 scaled = vf32_mul(vf32_from_i32(acc), multipliers);
    return vi32_from_f32_even(may_grow && !V_CONVERT_SATURATES ? vf32_min(scaled, vf32_set(0x1p16F))
                                                               : scaled);
}

/* `may_grow` can be false if no shift is positive, and `equal_shifts` true if all lanes have the same. */
QNT_INLINE vint vi32_scale_by_q31(vint acc, vint multipliers, vint shifts, bool may_grow, bool equal_shifts) {
    const vint left = may_grow ? vi32_max(shifts, vi32_set(0)) : vi32_set(0);
    const vint raised = may_grow ? vi32_shift_left_saturated(acc, left) : acc;
    return vi32_shift_right_rounded(vi32_multiply_q31(raised, multipliers), vi32_sub(left, shifts),
                                    equal_shifts);
}

/* Codes in 32-bit lanes. */
QNT_INLINE vint vi32_limit_codes(vint scaled, qnt_code_limits to) {
    const vint raised = vi32_max(scaled, vi32_set(to.qmin - to.zero_point));
    return vi32_add(vi32_min(raised, vi32_set(to.qmax - to.zero_point)), vi32_set(to.zero_point));
}

/* Four vectors of scaled values as one of 8-bit codes. The limits tell whether these are signed: where both
 * lie in 0...127, it makes no difference. With `by_16`, each 16 bytes come from the same 16 of the four. */
QNT_INLINE vint v_pack_codes_arranged(vint a, vint b, vint c, vint d, qnt_code_limits to, bool by_16) {
    const int32_t shift = to.qmax > INT8_MAX ? 128 : 0;
    const vint zero_point = vi16_set((int16_t)(to.zero_point - shift));
    const vint low = vi16_add_saturated(vi16_pack(a, b), zero_point);
    const vint high = vi16_add_saturated(vi16_pack(c, d), zero_point);
    const vint codes = by_16 ? vi8_pack_unordered(low, high) : vi8_pack(low, high);
    const vint limited =
        vi8_min(vi8_max(codes, vi8_set((int8_t)(to.qmin - shift))), vi8_set((int8_t)(to.qmax - shift)));
    return v_xor(limited, vi8_set((int8_t)-shift));
}

/* The same in order. */
QNT_INLINE vint v_pack_codes(vint a, vint b, vint c, vint d, qnt_code_limits to) {
    return v_pack_codes_arranged(a, b, c, d, to, false);
}

#endif
