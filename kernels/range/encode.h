/* The vector steps from float to code. */
#ifndef QNT_KERNELS_RANGE_ENCODE_H_PER_TIER
#define QNT_KERNELS_RANGE_ENCODE_H_PER_TIER

#include "kernels/range/kernels.h"
#include "kernels/simd/simd.h"

/* Adding this to a float64 under 2^51 rounds it to an integer, which then fills the sum's low bits. */
#define RANGE_NO_FRACTION 0x1.8p52
#define RANGE_ROUNDING_LIMIT 0x1p50

/* A tie ends in a zero bit. Setting that bit moves it away from zero, and takes nothing else across a tie. */
QNT_INLINE vint range_round_and_add(vf64 x, double addend) {
    const vf64 untied = vf64_from_bits(v_or(vf64_bits(x), vi64_set(1)));
    return vf64_bits(vf64_add(untied, vf64_set(RANGE_NO_FRACTION + addend)));
}

/* False only for int32 codes over a range that is over 2^18 widths from zero, where float32 has at most 64
 * values. Those are left to scalar code. */
QNT_INLINE bool range_can_round(const qnt_range_encoder *to) {
    return to->origin > -RANGE_ROUNDING_LIMIT && to->origin < RANGE_ROUNDING_LIMIT;
}

QNT_INLINE vint range_encode_half(vf64 x, const qnt_range_encoder *to) {
    const double last = to->origin + ((double)to->highest - to->lowest);
    const vf64 scaled =
        vf64_clamp(vf64_mul(x, vf64_set(to->codes_per_unit)), vf64_set(to->origin), vf64_set(last));
    return range_round_and_add(scaled, to->lowest - to->origin);
}

QNT_INLINE vint range_encode(vf32 x, const qnt_range_encoder *to) {
    const vf32 numbers = vf32_zero_nan(x);
    return vi64_low_halves(range_encode_half(vf64_from_f32_low(numbers), to),
                           range_encode_half(vf64_from_f32_high(numbers), to));
}

QNT_INLINE void range_quantize(const float *x, void *codes, size_t n, qnt_range_encoder to, qnt_type type) {
    V_FOR_EACH(
        i, count, 0, n,
        vi32_store_code(codes, i, type, count, range_encode(vf32_load_real(x, i, QNT_FLOAT32, count), &to)));
}

/* For 8-bit codes, a float32 product rounds like the float64 one unless it is very near a tie. The further
 * the range is from zero, the more are, so beyond this origin it does not pay. */
#define RANGE_ESTIMATE_ORIGIN 4096

QNT_INLINE bool range_can_estimate(const qnt_range_encoder *to) {
    return to->origin >= -RANGE_ESTIMATE_ORIGIN && to->origin <= RANGE_ESTIMATE_ORIGIN &&
           to->codes_per_unit >= FLT_MIN && to->codes_per_unit <= FLT_MAX;
}

/* *farthest grows to the bits of the distance rounded off, which are greatest for NaN and overflow. */
QNT_INLINE vint range_estimate(const float *x, vf32 codes_per_unit, vint *farthest) {
    const vf32 scaled = vf32_unfused(vf32_mul(vf32_load(x), codes_per_unit));
    const vint rounded = vi32_from_f32_even(scaled);
    *farthest = vi32_max(*farthest, vf32_bits(vf32_abs(vf32_sub(scaled, vf32_from_i32(rounded)))));
    return rounded;
}

QNT_NOINLINE void range_quantize_bytes(const float *x, uint8_t *codes, size_t n,
                                       const qnt_range_encoder *to) {
    range_quantize(x, codes, n, *to, QNT_UINT8);
}

QNT_INLINE void range_estimate_bytes(const float *x, uint8_t *codes, size_t n, const qnt_range_encoder *to) {
    /* Two roundings move a product by under 2^-22 of itself, and a greater one than this saturates. */
    const float greatest = qnt_f32_abs((float)to->origin) + 258;
    const vint trusted = vf32_bits(vf32_set(0.5F - greatest * 0x1p-22F));
    const vf32 codes_per_unit = vf32_set((float)to->codes_per_unit);
    const vint origin = vi16_set((int16_t)-to->origin);
    const vint sign = vi8_set((int8_t)to->lowest);
    V_FOR_EACH_GROUP(i, n, {
        vint farthest = vi32_set(0);
        const vint a = range_estimate(x + i, codes_per_unit, &farthest);
        const vint b = range_estimate(x + i + V_LANES, codes_per_unit, &farthest);
        const vint c = range_estimate(x + i + 2 * V_LANES, codes_per_unit, &farthest);
        const vint d = range_estimate(x + i + 3 * V_LANES, codes_per_unit, &farthest);
        const vint steps = vu8_pack(vi16_add_saturated(vi16_pack(a, b), origin),
                                    vi16_add_saturated(vi16_pack(c, d), origin));
        v_store(codes + i, v_xor(steps, sign));
        if (vmask_any(vi32_less(trusted, farthest)))
            range_quantize_bytes(x + i, codes + i, V_BYTES, to);
    });
}

#endif
