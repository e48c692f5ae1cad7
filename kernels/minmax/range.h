/* A running range in each lane. */
#ifndef QNT_KERNELS_MINMAX_RANGE_H_PER_TIER
#define QNT_KERNELS_MINMAX_RANGE_H_PER_TIER

#include "kernels/simd/simd.h"

typedef struct lane_range {
    vf32 min, max;
} lane_range;

QNT_INLINE lane_range lane_range_empty(void) { return (lane_range){vf32_set(INFINITY), vf32_set(-INFINITY)}; }

QNT_INLINE lane_range lane_range_join(lane_range a, lane_range b) {
    return (lane_range){vf32_min(a.min, b.min), vf32_max(a.max, b.max)};
}

/* Skips NaN, at no cost on x86, but lets infinities in. */
QNT_INLINE lane_range lane_range_widen(lane_range range, vf32 x) {
    return (lane_range){vf32_min_skipping_nan(x, range.min), vf32_max_skipping_nan(x, range.max)};
}

/* x - x is NaN for an infinity and otherwise +0, so this also turns -0 into +0. */
QNT_INLINE lane_range lane_range_widen_finite(lane_range range, vf32 x) {
    return lane_range_widen(range, vf32_add(x, vf32_sub(x, x)));
}

#endif
