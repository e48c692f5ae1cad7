/* Steps 1 and 2 of recipes.h for a chunk of blocks. This is one body for all types. */
#ifndef QNT_KERNELS_GGML_FIT_CHUNK_H_PER_TIER
#define QNT_KERNELS_GGML_FIT_CHUNK_H_PER_TIER

#include "kernels/ggml/searches.h"

typedef struct ggml_chunk {
    const qnt_ggml_layout *layout;
    const qnt_ggml_recipe *recipe;
    const void *x;
    const float *importance, *row_sizes;
    size_t blocks;

    ggml_fits groups, of_scales, of_offsets; /* the last two have a fit for each block of 256 */
    vf32 levels[GGML_CHUNK / V_LANES];       /* in the order of the batches; final only if polished */
    float sizes[GGML_CHUNK_GROUPS],
        totals[GGML_CHUNK_GROUPS]; /* what goes into a group's weights, and their sum */
    uint16_t scales[GGML_CHUNK / QNT_GGML_BLOCK],
        offsets[GGML_CHUNK / QNT_GGML_BLOCK]; /* float16, of each block */
} ggml_chunk;

/* Reads `step` elements at a time, in whole vectors. The bits of a magnitude rise with it, and NaN's are the
 * highest. */
QNT_INLINE bool ggml_all_below(const void *x, size_t n, size_t step, float magnitude) {
    vint greatest[2] = {vi32_set(0), vi32_set(0)};
    for (size_t first = 0; first < n; first += step) {
        for (size_t v = 0; v < step / V_LANES; v++)
            greatest[v % 2] =
                vi32_max(greatest[v % 2],
                         vf32_bits(vf32_abs(vf32_load_real(x, first + v * V_LANES, QNT_FLOAT32, V_LANES))));
    }
    return (uint32_t)vi32_reduce_max(vi32_max(greatest[0], greatest[1])) < qnt_f32_bits(magnitude);
}

/* Each sum has one order, so several are kept going at once. */
QNT_INLINE void ggml_find_block_sizes(ggml_chunk *chunk) {
    enum { AT_ONCE = GGML_CHUNK / QNT_GGML_LONG_BLOCK };
    const size_t length = chunk->layout->length, groups = qnt_ggml_groups(chunk->layout);
    for (size_t first = 0; first < chunk->blocks; first += AT_ONCE) {
        float sums[AT_ONCE] = {0};
        const void *starts[AT_ONCE];
        for (size_t k = 0; k < AT_ONCE; k++)
            starts[k] =
                qnt_source_at(chunk->x, qnt_min_size(first + k, chunk->blocks - 1) * length, QNT_FLOAT32);
        for (size_t i = 0; i < length; i++) {
            for (size_t k = 0; k < AT_ONCE; k++)
                sums[k] = qnt_ggml_add_squares(sums[k], qnt_source_at(starts[k], i, QNT_FLOAT32), 1);
        }
        for (size_t k = 0; k < AT_ONCE; k++) {
            for (size_t j = 0; j < groups; j++)
                chunk->sizes[(first + k) * groups + j] = sums[k] / chunk->recipe->divisor;
        }
    }
}

/* `w` comes with the importance, if there is one. */
QNT_INLINE void ggml_weigh(const vf32 *x, vf32 *w, size_t length, qnt_ggml_weights weights, vf32 size) {
    if (weights == QNT_GGML_BY_GROUP_SIZE) {
        vf32 squares = vf32_set(0);
        for (size_t i = 0; i < length; i++)
            squares = ggml_add_product(squares, x[i], x[i]);
        size = vf32_sqrt(vf32_div(squares, vf32_set((float)length)));
    }
    for (size_t i = 0; i < length; i++) {
        if (weights == QNT_GGML_BY_SQUARE)
            w[i] = ggml_times(x[i], x[i]);
        else if (weights == QNT_GGML_BY_MAGNITUDE || weights == QNT_GGML_BY_GROUP_SIZE)
            w[i] = vf32_add(size, vf32_abs(x[i]));
        else if (weights != QNT_GGML_BY_IMPORTANCE)
            w[i] = ggml_times(w[i], vf32_sqrt(ggml_add_product(size, x[i], x[i])));
    }
}

QNT_INLINE vf32 ggml_total(const vf32 *w, size_t length) {
    vf32 total = vf32_set(0);
    for (size_t i = 0; i < length; i++)
        total = vf32_add(total, w[i]);
    return total;
}

/* Whether the search for multipliers takes weights. */
QNT_INLINE bool ggml_weighs_groups(const ggml_chunk *chunk) {
    const qnt_ggml_method method = chunk->recipe->multipliers.method;
    return method == QNT_GGML_SYMMETRIC || method == QNT_GGML_NON_NEGATIVE;
}

QNT_INLINE void ggml_fit_groups(ggml_chunk *chunk, ggml_batch *batch) {
    const qnt_ggml_weights weights = chunk->recipe->weights;
    const size_t length = chunk->layout->group, groups = chunk->blocks * qnt_ggml_groups(chunk->layout);
    if (weights != QNT_GGML_UNWEIGHTED)
        memset(chunk->sizes, 0, sizeof chunk->sizes);
    if (weights == QNT_GGML_BY_ROW_SIZE)
        memcpy(chunk->sizes, chunk->row_sizes, groups * sizeof(float));
    else if (weights == QNT_GGML_BY_BLOCK_SIZE)
        ggml_find_block_sizes(chunk);
    for (size_t first = 0; first < groups; first += GGML_BATCH / length) {
        const size_t count = qnt_min_size(GGML_BATCH / length, groups - first);
        ggml_load_batch(batch, qnt_source_at(chunk->x, first * length, QNT_FLOAT32), count, length);
        batch->levels = chunk->levels + first * length / V_LANES;
        if (chunk->importance)
            ggml_transpose(chunk->importance + first * length, count, length, batch->w);
        for (size_t set = 0; set < batch->sets && weights != QNT_GGML_UNWEIGHTED; set++) {
            const size_t j = first + set * V_LANES;
            ggml_weigh(batch->x + set * length, batch->w + set * length, length, weights,
                       vf32_load(chunk->sizes + j));
            if (ggml_weighs_groups(chunk))
                vf32_store(chunk->totals + j, ggml_total(batch->w + set * length, length));
        }
        ggml_search(batch, &chunk->recipe->groups, false, &chunk->groups, first);
    }
}

/* Now a lane holds a block, and the values are its groups' scales or offsets. */
QNT_INLINE void ggml_fit_multipliers(ggml_chunk *chunk, ggml_batch *batch) {
    const size_t groups = qnt_ggml_groups(chunk->layout);
    ggml_load_batch(batch, chunk->groups.scale, chunk->blocks, groups);
    if (ggml_weighs_groups(chunk))
        ggml_transpose(chunk->totals, chunk->blocks, groups, batch->w);
    ggml_search(batch, &chunk->recipe->multipliers, true, &chunk->of_scales, 0);
    if (!chunk->layout->offset_at)
        return;
    ggml_load_batch(batch, chunk->groups.offset, chunk->blocks, groups);
    for (size_t i = 0; i < batch->sets * groups; i++)
        batch->x[i] = vf32_negate(batch->x[i]);
    ggml_search(batch, &chunk->recipe->multipliers, true, &chunk->of_offsets, 0);
}

/* False on overflow. */
QNT_INLINE bool ggml_narrow(const float *values, size_t n, uint16_t *halves) {
    bool fit = true;
    for (size_t i = 0; i < n && fit; i += V_LANES) {
        const vf32 x = vf32_load(values + i);
        fit = ggml_all(vf32_less(vf32_abs(x), vf32_set(QNT_GGML_F16_OVERFLOW)));
        vf32_store_real(halves, i, QNT_FLOAT16, V_LANES, x);
    }
    return fit;
}

/* False if a value is not finite, or a scale overflows. */
QNT_NOINLINE bool ggml_fit_chunk(ggml_chunk *chunk) {
    const qnt_ggml_layout *layout = chunk->layout;
    const size_t groups = qnt_ggml_groups(layout);
    ggml_batch batch;
    vf32 multipliers[QNT_GGML_GROUPS * ((GGML_CHUNK / QNT_GGML_LONG_BLOCK + V_LANES - 1) / V_LANES)];
    if (!ggml_all_below(chunk->x, chunk->blocks * layout->length, QNT_GGML_BLOCK, QNT_GGML_TOO_LARGE))
        return false;
    ggml_fit_groups(chunk, &batch);
    if (groups > 1) {
        if (!ggml_all_below(chunk->groups.scale, chunk->blocks * groups, V_LANES, INFINITY))
            return false;
        batch.levels = multipliers;
        ggml_fit_multipliers(chunk, &batch);
    }
    return ggml_narrow(groups > 1 ? chunk->of_scales.scale : chunk->groups.scale, chunk->blocks,
                       chunk->scales) &&
           (!layout->offset_at || ggml_narrow(groups > 1 ? chunk->of_offsets.scale : chunk->groups.offset,
                                              chunk->blocks, chunk->offsets));
}

#endif
