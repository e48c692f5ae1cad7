/* The ranges of V_LANES blocks at a time. */
#ifndef QNT_KERNELS_BLOCKS_RANGES_H_PER_TIER
#define QNT_KERNELS_BLOCKS_RANGES_H_PER_TIER

#include "kernels/blocks/fold.h"
#include "kernels/minmax/range.h"

/* Unless `careful`, infinities get in, and a whole vector is read from the start of a shorter block. */
QNT_INLINE TIERED(lane_range) TIERED(blocks_widen)(TIERED(lane_range) range, const void *x, size_t block,
                                                   size_t length, size_t i, bool careful) {
    if (!careful && length < V_LANES)
        return TIERED(lane_range_widen)(
            range, vf32_select(vmask_first(length), vf32_load_real(x, block * length, QNT_FLOAT32, V_LANES),
                               vf32_set(NAN)));
    if (!careful) /* The last vector steps back over values already seen. */
        return TIERED(lane_range_widen)(
            range,
            vf32_load_real(x, block * length + qnt_min_size(i, length - V_LANES), QNT_FLOAT32, V_LANES));
    const size_t count = qnt_min_size(length - i, V_LANES);
    const vf32 values = vf32_load_real(x, block * length + i, QNT_FLOAT32, count);
    return TIERED(lane_range_widen_finite)(range, vf32_select(vmask_first(count), values, vf32_set(NAN)));
}

/* Lanes from `count` on repeat the last block. */
QNT_INLINE TIERED(lane_range) TIERED(blocks_scan)(const void *x, size_t count, size_t length, bool careful) {
    vint mins[V_LANES / 4], maxs[V_LANES / 4];
    for (size_t four = 0; four < V_LANES / 4; four++) {
        TIERED(lane_range) ranges[4];
        for (size_t k = 0; k < 4; k++)
            ranges[k] = TIERED(lane_range_empty)();
        for (size_t i = 0; i < length; i += V_LANES) {
            for (size_t k = 0; k < 4; k++)
                ranges[k] = TIERED(blocks_widen)(ranges[k], x, qnt_min_size(4 * four + k, count - 1), length,
                                                 i, careful);
        }
        vint lows[4], highs[4];
        for (size_t k = 0; k < 4; k++) {
            lows[k] = vf32_bits(ranges[k].min);
            highs[k] = vf32_bits(ranges[k].max);
        }
        mins[four] = TIERED(fold_four)(lows, 0, TIERED(FOLD_MIN_F32));
        maxs[four] = TIERED(fold_four)(highs, 0, TIERED(FOLD_MAX_F32));
    }
    return (TIERED(lane_range)){vf32_from_bits(TIERED(fold_finish)(mins, TIERED(FOLD_MIN_F32))),
                                vf32_from_bits(TIERED(fold_finish)(maxs, TIERED(FOLD_MAX_F32)))};
}

QNT_NOINLINE void TIERED(blocks_ranges_carefully)(const void *x, size_t count, size_t length, float *mins,
                                                  float *maxs) {
    const TIERED(lane_range) range = TIERED(blocks_scan)(x, count, length, true);
    vf32_store_real(mins, 0, QNT_FLOAT32, count, range.min);
    vf32_store_real(maxs, 0, QNT_FLOAT32, count, range.max);
}

QNT_INLINE void TIERED(blocks_ranges)(const void *x, size_t blocks, size_t length, float *mins, float *maxs) {
    V_FOR_EACH(block, count, 0, blocks, {
        const void *start = qnt_source_at(x, block * length, QNT_FLOAT32);
        TIERED(lane_range) range = TIERED(lane_range_empty)();
        const bool has_room = (blocks - block - count + 1) * length >= V_LANES;
        if (has_room)
            range = TIERED(blocks_scan)(start, count, length, false);
        vf32_store_real(mins, block, QNT_FLOAT32, count, vf32_add(range.min, vf32_set(0)));
        vf32_store_real(maxs, block, QNT_FLOAT32, count, vf32_add(range.max, vf32_set(0)));
        if (!has_room ||
            vmask_any(vf32_equal(vf32_max(vf32_negate(range.min), range.max), vf32_set(INFINITY))))
            TIERED(blocks_ranges_carefully)(start, count, length, mins + block, maxs + block);
    });
}

#endif
