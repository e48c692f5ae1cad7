#include "kernels/select/kernels.h"
#include "kernels/simd/compress.h"

/* Infinities and missing lanes become NaN, which fails every comparison, and -0 becomes +0. */
QNT_INLINE vf32 TIERED(select_load_finite)(const void *x, size_t i, size_t count) {
    const vf32 values = vf32_load_real(x, i, QNT_FLOAT32, count);
    const vf32 finite = vf32_add(values, vf32_sub(values, values));
    return count < V_LANES ? vf32_select(vmask_first(count), finite, vf32_set(NAN)) : finite;
}

/* n is a multiple of four vectors. False if a value may not be finite, which a plain sum reveals. */
QNT_INLINE bool TIERED(select_bound_quickly)(const void *x, size_t n, vf32 *min, vf32 *max) {
    vf32 least = vf32_set(INFINITY), greatest = vf32_set(-INFINITY), sum = vf32_set(0);
    for (size_t i = 0; i < n; i += 4 * V_LANES) {
        vf32 v[4];
        for (size_t k = 0; k < 4; k++)
            v[k] = vf32_load_real(x, i + k * V_LANES, QNT_FLOAT32, V_LANES);
        least = vf32_min(least, vf32_min(vf32_min(v[0], v[1]), vf32_min(v[2], v[3])));
        greatest = vf32_max(greatest, vf32_max(vf32_max(v[0], v[1]), vf32_max(v[2], v[3])));
        sum = vf32_add(sum, vf32_add(vf32_add(v[0], v[1]), vf32_add(v[2], v[3])));
    }
    *min = least;
    *max = greatest;
    return vmask_bits(vf32_less(vf32_abs(sum), vf32_set(INFINITY))) == (1U << V_LANES) - 1;
}

QNT_INLINE size_t TIERED(select_bound_carefully)(const void *x, size_t n, vf32 *min, vf32 *max) {
    vf32 least = vf32_set(INFINITY), greatest = vf32_set(-INFINITY);
    vint finite = vi32_set(0);
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = TIERED(select_load_finite)(x, i, count);
        finite = vi32_count_where(finite, vf32_equal(values, values));
        least = vf32_min_skipping_nan(values, least);
        greatest = vf32_max_skipping_nan(values, greatest);
    });
    *min = least;
    *max = greatest;
    return (size_t)vi32_reduce_add(finite);
}

size_t KERNEL(select_bounds_f32)(const void *x, size_t n, size_t block, float *mins, float *maxs) {
    size_t finite = 0;
    for (size_t begin = 0; begin < n; begin += block) {
        const void *start = qnt_source_at(x, begin, QNT_FLOAT32);
        const size_t length = qnt_min_size(block, n - begin);
        vf32 min, max;
        if (length % (4 * V_LANES) == 0 && TIERED(select_bound_quickly)(start, length, &min, &max))
            finite += length;
        else
            finite += TIERED(select_bound_carefully)(start, length, &min, &max);
        *mins++ = vf32_reduce_min(min) + 0.0F;
        *maxs++ = vf32_reduce_max(max) + 0.0F;
    }
    return finite;
}

size_t KERNEL(select_filter_f32)(const void *x, size_t n, qnt_band *band, float *kept) {
    const vf32 low = vf32_set(band->low), high = vf32_set(band->high);
    vint finite = vi32_set(0), below_low = finite, above_low = finite, above_high = finite;
    size_t stored = 0;
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = TIERED(select_load_finite)(x, i, count);
        const vmask above = vf32_less(low, values);
        finite = vi32_count_where(finite, vf32_equal(values, values));
        below_low = vi32_count_where(below_low, vf32_less(values, low));
        above_low = vi32_count_where(above_low, above);
        above_high = vi32_count_where(above_high, vf32_less(high, values));
        stored += vi32_store_where(kept + stored, vf32_bits(values),
                                   vmask_and(above, vf32_less(values, high)), count);
    });
    band->finite += (size_t)vi32_reduce_add(finite);
    band->below_low += (size_t)vi32_reduce_add(below_low);
    band->above_low += (size_t)vi32_reduce_add(above_low);
    band->above_high += (size_t)vi32_reduce_add(above_high);
    return stored;
}
