#include "kernels/simd/simd.h"
#include "kernels/minmax/range.h"
#include "kernels/select/kernels.h"

/* Infinities and missing lanes become NaN, which fails every comparison, and -0 becomes +0. */
QNT_INLINE vf32 select_load_finite(const void *x, size_t i, size_t count) {
    const vf32 values = vf32_load_real(x, i, QNT_FLOAT32, count);
    const vf32 finite = vf32_add(values, vf32_sub(values, values));
    return count < V_LANES ? vf32_select(vmask_first(count), finite, vf32_set(NAN)) : finite;
}

QNT_INLINE void select_store_bounds(lane_range range, float *min, float *max) {
    *min = vf32_reduce_min(range.min) + 0.0F;
    *max = vf32_reduce_max(range.max) + 0.0F;
}

QNT_NOINLINE size_t select_bound_general(const void *x, size_t n, float *min, float *max) {
    lane_range range = lane_range_empty();
    vint finite = vi32_set(0);
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = select_load_finite(x, i, count);
        finite = vi32_count_where(finite, vf32_equal(values, values));
        range = lane_range_widen(range, values);
    });
    select_store_bounds(range, min, max);
    return (size_t)vi32_reduce_add(finite);
}

/* Four blocks of whole vectors, `apart` blocks from each other, because four streams come from memory faster
 * than one. A plain sum reveals a value that may not be finite, and then the blocks are read again. */
QNT_INLINE size_t select_bound_four(const void *x, size_t block, size_t apart, float *mins, float *maxs) {
    lane_range ranges[4];
    vf32 sums[4];
    for (size_t k = 0; k < 4; k++) {
        ranges[k] = lane_range_empty();
        sums[k] = vf32_set(0);
    }
    for (size_t i = 0; i < block; i += V_LANES) {
        for (size_t k = 0; k < 4; k++) {
            const vf32 values = vf32_load_real(x, k * apart * block + i, QNT_FLOAT32, V_LANES);
            ranges[k] = lane_range_join(ranges[k], (lane_range){values, values});
            sums[k] = vf32_add(sums[k], values);
        }
    }
    for (size_t k = 0; k < 4; k++)
        select_store_bounds(ranges[k], mins + k * apart, maxs + k * apart);
    const vf32 sum = vf32_add(vf32_add(sums[0], sums[1]), vf32_add(sums[2], sums[3]));
    if (vmask_bits(vf32_less(vf32_abs(sum), vf32_set(INFINITY))) == (1U << V_LANES) - 1)
        return 4 * block;
    size_t finite = 0;
    for (size_t at = 0; at < 4 * apart; at += apart)
        finite +=
            select_bound_general(qnt_source_at(x, at * block, QNT_FLOAT32), block, mins + at, maxs + at);
    return finite;
}

size_t KERNEL(select_bounds_f32)(const void *x, size_t n, size_t block, float *mins, float *maxs) {
    const size_t quarter = block % V_LANES == 0 ? n / block / 4 : 0;
    size_t finite = 0;
    for (size_t at = 0; at < quarter; at++)
        finite += select_bound_four(qnt_source_at(x, at * block, QNT_FLOAT32), block, quarter, mins + at,
                                    maxs + at);
    for (size_t at = 4 * quarter; at * block < n; at++)
        finite += select_bound_general(qnt_source_at(x, at * block, QNT_FLOAT32),
                                       qnt_min_size(block, n - at * block), mins + at, maxs + at);
    return finite;
}

size_t KERNEL(select_filter_f32)(const void *x, size_t n, qnt_band *band, float *kept) {
    const vf32 low = vf32_set(band->low), high = vf32_set(band->high);
    vint finite = vi32_set(0), below_low = finite, above_low = finite, above_high = finite;
    size_t stored = 0;
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = select_load_finite(x, i, count);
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
