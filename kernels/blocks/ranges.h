/* The ranges of V_LANES blocks at a time. */
#ifndef QNT_KERNELS_BLOCKS_RANGES_H_PER_TIER
#define QNT_KERNELS_BLOCKS_RANGES_H_PER_TIER

#include "kernels/blocks/fold.h"
#include "kernels/minmax/range.h"

/* Unless `general`, infinities get in, and a whole vector is read from the start of a shorter block. */
QNT_INLINE lane_range blocks_widen(lane_range range, const void *x, size_t block, size_t length, size_t i,
                                   bool general) {
    if (!general && length < V_LANES)
        return lane_range_widen(range, vf32_select(vmask_first(length),
                                                   vf32_load_real(x, block * length, QNT_FLOAT32, V_LANES),
                                                   vf32_set(NAN)));
    if (!general) /* The last vector steps back over values already seen. */
        return lane_range_widen(range, vf32_load_real(x, block * length + qnt_min_size(i, length - V_LANES),
                                                      QNT_FLOAT32, V_LANES));
    const size_t count = qnt_min_size(length - i, V_LANES);
    const vf32 values = vf32_load_real(x, block * length + i, QNT_FLOAT32, count);
    return lane_range_widen_finite(range, vf32_select(vmask_first(count), values, vf32_set(NAN)));
}

/* Lanes from `count` on repeat the last block. */
QNT_INLINE lane_range blocks_scan(const void *x, size_t count, size_t length, bool general) {
    vint mins[V_LANES / 4], maxs[V_LANES / 4];
    for (size_t four = 0; four < V_LANES / 4; four++) {
        lane_range ranges[4];
        for (size_t k = 0; k < 4; k++)
            ranges[k] = lane_range_empty();
        for (size_t i = 0; i < length; i += V_LANES) {
            for (size_t k = 0; k < 4; k++)
                ranges[k] =
                    blocks_widen(ranges[k], x, qnt_min_size(4 * four + k, count - 1), length, i, general);
        }
        vint lows[4], highs[4];
        for (size_t k = 0; k < 4; k++) {
            lows[k] = vf32_bits(ranges[k].min);
            highs[k] = vf32_bits(ranges[k].max);
        }
        mins[four] = fold_four(lows, 0, FOLD_MIN_F32);
        maxs[four] = fold_four(highs, 0, FOLD_MAX_F32);
    }
    return (lane_range){vf32_from_bits(fold_finish(mins, FOLD_MIN_F32)),
                        vf32_from_bits(fold_finish(maxs, FOLD_MAX_F32))};
}

QNT_NOINLINE QNT_ONE_COPY void blocks_ranges_general(const void *x, size_t count, size_t length, float *mins,
                                                     float *maxs) {
    const lane_range range = blocks_scan(x, count, length, true);
    vf32_store_real(mins, 0, QNT_FLOAT32, count, range.min);
    vf32_store_real(maxs, 0, QNT_FLOAT32, count, range.max);
}

/* Of the first `count` <= V_LANES of `blocks`. */
QNT_INLINE void blocks_ranges_of(const void *x, size_t blocks, size_t count, size_t length, float *mins,
                                 float *maxs) {
    lane_range range = lane_range_empty();
    const bool has_room = (blocks - count + 1) * length >= V_LANES;
    if (has_room)
        range = blocks_scan(x, count, length, false);
    vf32_store_real(mins, 0, QNT_FLOAT32, count, vf32_add(range.min, vf32_set(0)));
    vf32_store_real(maxs, 0, QNT_FLOAT32, count, vf32_add(range.max, vf32_set(0)));
    if (!has_room || vmask_any(vf32_equal(vf32_max(vf32_negate(range.min), range.max), vf32_set(INFINITY))))
        blocks_ranges_general(x, count, length, mins, maxs);
}

QNT_NOINLINE void blocks_ranges_last(const void *x, size_t count, size_t length, float *mins, float *maxs) {
    blocks_ranges_of(x, count, count, length, mins, maxs);
}

QNT_INLINE void blocks_ranges(const void *x, size_t blocks, size_t length, float *mins, float *maxs) {
    V_FOR_EACH(block, count, 0, blocks, {
        const void *start = qnt_source_at(x, block * length, QNT_FLOAT32);
        if (count == V_LANES)
            blocks_ranges_of(start, blocks - block, V_LANES, length, mins + block, maxs + block);
        else
            blocks_ranges_last(start, count, length, mins + block, maxs + block);
    });
}

#endif
