#include "models/checkpoint/clipping.h"

#include "base/numbers.h"

/* For each group, the range that its codes reach. */
typedef struct reach {
    float *lows, *highs;
} reach;

static void set_reach(const reach *bounds, size_t group, double one_end, double other_end) {
    bounds->lows[group] = (float)(one_end < other_end ? one_end : other_end);
    bounds->highs[group] = (float)(one_end < other_end ? other_end : one_end);
}

bool can_count_clipped(qnt_type type) {
    const qnt_type_info *info = qnt_type_describe(type);
    return info->kind != QNT_KIND_SELF_SCALED ||
           (info->block_bytes == qnt_element_size(info->scale) + info->block * (size_t)info->bits / 8 &&
            info->max - info->min < 1 << info->bits);
}

/* Such a block starts with its scale, which may be negative. */
static void find_reach_of_blocks(const encoded_piece *encoded, size_t groups, const reach *bounds) {
    const qnt_type_info *info = qnt_type_describe(encoded->encoding->type);
    for (size_t i = 0; i < groups; i++) {
        const double scale = qnt_load_real(encoded->codes + i * info->block_bytes, 0, info->scale);
        set_reach(bounds, i, (info->min - 0.5) * scale, (info->max + 0.5) * scale);
    }
}

static void find_reach(const encoded_piece *encoded, size_t groups, const reach *bounds) {
    const qnt_type_info *info = qnt_type_describe(encoded->encoding->type);
    /* A minifloat's scale is itself rounded, and may fall just short of the value that it was made for. */
    double high = info->max * (1 + (double)FLT_EPSILON);
    double low = -high;
    if (info->kind == QNT_KIND_INTEGER) {
        low = info->min + (encoded->encoding->scheme == QNT_SYMMETRIC) - 0.5;
        high = info->max + 0.5;
    }
    for (size_t i = 0; i < groups; i++) {
        const double zero_point = encoded->zero_points ? encoded->zero_points[i] : 0;
        set_reach(bounds, i, (low - zero_point) * encoded->scales[i],
                  (high - zero_point) * encoded->scales[i]);
    }
}

static inline uint32_t is_outside(float value, float low, float high) {
    const uint32_t below = value < low;
    const uint32_t above = value > high;
    return (below | above) & (uint32_t)(fabsf(value) <= FLT_MAX);
}

/* Values that share a group if `stride` is 0, or have one each if it is 1. */
static inline size_t count_outside(const void *values, size_t count, const reach *bounds, size_t group,
                                   size_t stride) {
    const float *lows = bounds->lows + group;
    const float *highs = bounds->highs + group;
    size_t outside = 0;
    for (size_t i = 0; i < count;) {
        uint32_t some = 0; /* a counter as narrow as the values vectorises far better */
        for (const size_t end = i + qnt_min_size(count - i, UINT32_MAX); i < end; i++)
            some += is_outside(qnt_load_f32(values, i), lows[i * stride], highs[i * stride]);
        outside += some;
    }
    return outside;
}

/* One index of the outer axis. Its groups start at `group`. */
static size_t count_in_slice(const encoded_piece *encoded, const void *values, const reach *bounds,
                             size_t group) {
    const size_t along = encoded->part.extents[ALONG];
    const size_t inner = encoded->part.extents[INNER];
    const bool blocked = encoded->encoding->granularity == QNT_PER_BLOCK;
    const size_t block = encoded->encoding->block;
    if (!blocked && inner == 1)
        return count_outside(values, along, bounds, group, 1);
    size_t outside = 0;
    for (size_t i = 0; i < along; i += inner == 1 ? block : 1) {
        const void *run = qnt_source_at(values, i * inner, QNT_FLOAT32);
        if (!blocked)
            outside += count_outside(run, inner, bounds, group + i, 0);
        else if (inner == 1)
            outside += count_outside(run, qnt_min_size(block, along - i), bounds, group++, 0);
        else
            outside += count_outside(run, inner, bounds, group + i / block * inner, 1);
    }
    return outside;
}

bool count_clipped(const encoded_piece *encoded, workers *member, uint64_t *clipped, failure *why) {
    const piece *part = &encoded->part;
    const bool self_scaled = qnt_type_describe(encoded->encoding->type)->kind == QNT_KIND_SELF_SCALED;
    const size_t groups = self_scaled ? part->count / encoded->encoding->block : part->group_count;
    float *ends = workers_scratch(member, SCRATCH_BOUNDS, 2 * groups * sizeof *ends, why);
    if (!ends)
        return false;
    const reach bounds = {ends, ends + groups};
    if (self_scaled)
        find_reach_of_blocks(encoded, groups, &bounds);
    else
        find_reach(encoded, groups, &bounds);

    const size_t slices = part->extents[OUTER];
    const size_t slice_groups = encoded->encoding->granularity == QNT_PER_BLOCK ? groups / slices : 0;
    *clipped = 0;
    for (size_t i = 0; i < slices; i++)
        *clipped +=
            count_in_slice(encoded, qnt_source_at(encoded->values, i * (part->count / slices), QNT_FLOAT32),
                           &bounds, i * slice_groups);
    return true;
}
