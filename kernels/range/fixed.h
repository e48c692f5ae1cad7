/* The vector steps of the fixed-point path.
 *
 * Where code * gain fits int64, its upper half p fits a lane. The result is then (p - base) >> 16, one less
 * if p + offset is negative. Limiting p to a window around the base keeps that difference from wrapping. */
#ifndef QNT_KERNELS_RANGE_FIXED_H_PER_TIER
#define QNT_KERNELS_RANGE_FIXED_H_PER_TIER

#include "kernels/range/kernels.h"
#include "kernels/simd/simd.h"

typedef struct {
    vint gain_low, gain_high;
    vint window_min, window_max;
    vint base, base_if_negative, negative_below;
    vint safe_min, safe_max;
} range_fixed;

QNT_INLINE vint range_set_saturated(int64_t x) {
    return vi32_set((int32_t)qnt_i64_clamp(x, INT32_MIN, INT32_MAX));
}

QNT_INLINE range_fixed range_prepare_fixed(const qnt_range_fixed *how) {
    const int64_t one_code = 65536;
    const int64_t window = 512 * one_code;
    const int64_t base = qnt_i64_clamp(how->origin * one_code - how->offset - one_code / 2,
                                       INT32_MIN - window, INT32_MAX + window);
    const bool always_negative = -how->offset > INT32_MAX;
    const int32_t gain_low = (int32_t)how->gain;
    return (range_fixed){
        .gain_low = vi32_set(gain_low),
        .gain_high = vi32_set((int32_t)((how->gain - gain_low) >> 32)),
        .window_min = range_set_saturated(base - window),
        .window_max = range_set_saturated(base + window),
        .base = vi32_set((int32_t)(always_negative ? base + one_code : base)),
        .base_if_negative = vi32_set((int32_t)(base + one_code)),
        .negative_below = range_set_saturated(-how->offset),
        .safe_min = vi32_set(how->safe_min),
        .safe_max = vi32_set(how->safe_max),
    };
}

/* From -513 to 512, so still to be clamped. */
QNT_INLINE vint range_fixed_step(vint codes, const range_fixed *c) {
    const vint p = vi32_add(vi32_multiply_high(codes, c->gain_low), vi32_mul(codes, c->gain_high));
    const vint base = vi32_select(vi32_less(p, c->negative_below), c->base_if_negative, c->base);
    return vi32_shift_right(vi32_sub(vi32_min(vi32_max(p, c->window_min), c->window_max), base), 16);
}

QNT_INLINE vmask range_fixed_unsafe(vint least, vint greatest, const range_fixed *c) {
    return vmask_or(vi32_less(least, c->safe_min), vi32_less(c->safe_max, greatest));
}

/* Takes both paths, and chooses for each element. A uint8 encoder can always round. */
QNT_NOINLINE void range_fixed_guarded(const void *codes, uint8_t *result, size_t begin, size_t end,
                                      const range_fixed *c, const qnt_range_fixed *how) {
    V_FOR_EACH(i, count, begin, end, {
        const vint values = v_load_elements(codes, i, QNT_INT32, count);
        const vint by_fixed =
            vi32_min(vi32_max(range_fixed_step(values, c), vi32_set(0)), vi32_set(UINT8_MAX));
        const vint by_float = range_encode(range_decode(values, &how->from, QNT_INT32), &how->to);
        vi32_store_code(result, i, QNT_UINT8, count,
                        vi32_select(range_fixed_unsafe(values, values, c), by_float, by_fixed));
    });
}

/* False if the group needs the guarded loop. */
QNT_INLINE bool range_fixed_group(const void *codes, uint8_t *result, size_t i,
                                  const range_fixed *constants) {
    const vint a = v_load_elements(codes, i, QNT_INT32, V_LANES);
    const vint b = v_load_elements(codes, i + V_LANES, QNT_INT32, V_LANES);
    const vint c = v_load_elements(codes, i + 2 * V_LANES, QNT_INT32, V_LANES);
    const vint d = v_load_elements(codes, i + 3 * V_LANES, QNT_INT32, V_LANES);
    const vint least = vi32_min(vi32_min(a, b), vi32_min(c, d));
    const vint greatest = vi32_max(vi32_max(a, b), vi32_max(c, d));
    if (vmask_any(range_fixed_unsafe(least, greatest, constants)))
        return false;
    const vint first = vi16_pack(range_fixed_step(a, constants), range_fixed_step(b, constants));
    const vint second = vi16_pack(range_fixed_step(c, constants), range_fixed_step(d, constants));
    v_store(result + i, vu8_pack(first, second));
    return true;
}

#endif
