#include "kernels/ggml/kernels.h"
#include "kernels/ggml/one_step.h"
#include "kernels/ggml/reference.h"

QNT_INLINE uint8_t ggml_one_step_code(float x, float reciprocal, qnt_type type) {
    if (!qnt_f32_is_finite(reciprocal))
        return 0;
    const float product = qnt_f32_unfused(x * reciprocal), steps = qnt_f32_is_nan(product) ? 0 : product;
    if (type == QNT_Q8_0)
        return (uint8_t)(int32_t)qnt_f32_round(qnt_f32_clamp(steps, -127, 127), true);
    return (uint8_t)qnt_f32_clamp(steps + 8.5F, 0, 15);
}

QNT_INLINE bool ggml_one_step(const void *x, uint8_t *block, size_t n, qnt_type type) {
    const size_t half = QNT_GGML_BLOCK / 2;
    bool none_empty = true;
    for (size_t i = 0; i < n; i += QNT_GGML_BLOCK, block += qnt_ggml_block_bytes(type)) {
        float peak;
        none_empty &= qnt_ggml_find_peak(qnt_source_at(x, i, QNT_FLOAT32), &peak);
        const float step = type == QNT_Q8_0 ? qnt_f32_abs(peak) / 127 : peak / -8;
        const float reciprocal = step == 0 ? 0 : 1 / step;
        qnt_store_u16(block, 0, qnt_f16_from_f32(step));
        uint8_t *codes = block + QNT_GGML_HEADER;
        for (size_t j = 0; j < half; j++) {
            const uint8_t first = ggml_one_step_code(qnt_load_f32(x, i + j), reciprocal, type);
            const uint8_t second = ggml_one_step_code(qnt_load_f32(x, i + j + half), reciprocal, type);
            codes[j] = type == QNT_Q8_0 ? first : (uint8_t)(first | second << 4);
            if (type == QNT_Q8_0)
                codes[j + half] = second;
        }
    }
    return none_empty;
}

/* Correctly rounded, for finite x >= 0; kernels may not call libm. A root lies at least 2^-51 of itself from
 * any tie between two floats, and four of Heron's steps in float64 come nearer than that. */
static float ggml_square_root(float x) {
    if (x == 0)
        return 0;
    const float normal = x < 1 ? x * 0x1p48F : x;
    double root = qnt_f32_from_bits((qnt_f32_bits(normal) + qnt_f32_bits(1)) / 2);
    for (int step = 0; step < 4; step++)
        root = (root + normal / root) / 2;
    return (float)(x < 1 ? root * 0x1p-24 : root);
}

static void ggml_weigh(const float *x, const float *importance, float row_size, const qnt_ggml_layout *layout,
                       const qnt_ggml_recipe *recipe, float *w) {
    float size = row_size;
    if (recipe->weights == QNT_GGML_BY_BLOCK_SIZE)
        size = qnt_f32_unfused(qnt_ggml_add_squares(0, x, layout->length) / recipe->divisor);
    for (size_t i = 0; i < layout->length; i++) {
        if (recipe->weights == QNT_GGML_BY_GROUP_SIZE && i % layout->group == 0)
            size = ggml_square_root(qnt_ggml_add_squares(0, x + i, layout->group) / (float)layout->group);
        switch (recipe->weights) {
        case QNT_GGML_UNWEIGHTED: w[i] = 1; break;
        case QNT_GGML_BY_SQUARE: w[i] = ggml_times(x[i], x[i]); break;
        case QNT_GGML_BY_MAGNITUDE: w[i] = qnt_f32_abs(x[i]); break;
        case QNT_GGML_BY_GROUP_SIZE: w[i] = size + qnt_f32_abs(x[i]); break;
        case QNT_GGML_BY_IMPORTANCE: w[i] = importance[i]; break;
        default: w[i] = ggml_times(importance[i], ggml_square_root(size + ggml_times(x[i], x[i])));
        }
    }
}

static bool ggml_all_below(const float *x, size_t n, float magnitude) {
    bool all = true;
    for (size_t i = 0; i < n; i++)
        all &= qnt_f32_abs(x[i]) < magnitude;
    return all;
}

/* Step 2 of recipes.h: stores the multipliers, and gives the block's scale and offset. */
static qnt_ggml_line ggml_share_scales(const ggml_fit *fits, const float *w, const qnt_ggml_layout *layout,
                                       const qnt_ggml_recipe *recipe, uint8_t *block) {
    const size_t groups = qnt_ggml_groups(layout);
    float scales[QNT_GGML_GROUPS] = {0}, offsets[QNT_GGML_GROUPS] = {0}, totals[QNT_GGML_GROUPS] = {0};
    for (size_t j = 0; j < groups; j++) {
        scales[j] = fits[j].scale;
        offsets[j] = -fits[j].offset;
        for (size_t i = 0; i < layout->group; i++)
            totals[j] += w[j * layout->group + i];
    }
    if (!ggml_all_below(scales, groups, INFINITY))
        return (qnt_ggml_line){INFINITY, 0};
    const ggml_fit of_scales = ggml_search((ggml_group){scales, totals, groups}, &recipe->multipliers);
    const ggml_fit of_offsets = layout->offset_at
                                    ? ggml_search((ggml_group){offsets, totals, groups}, &recipe->multipliers)
                                    : ggml_flat(0, 0, 0);
    for (size_t j = 0; j < groups; j++)
        qnt_ggml_store_multipliers(block, layout, j, qnt_ggml_capped(recipe, (uint8_t)of_scales.levels[j]),
                                   qnt_ggml_capped(recipe, (uint8_t)of_offsets.levels[j]));
    return (qnt_ggml_line){of_scales.scale, of_offsets.scale};
}

/* Step 3. `exact` is the block's scale and offset before they became float16. */
static void ggml_store_levels(const float *x, const ggml_fit *fits, qnt_ggml_line exact,
                              const qnt_ggml_layout *layout, uint8_t *block) {
    const qnt_ggml_line whole = layout->codebook ? exact : qnt_ggml_block_line(block, layout);
    const int32_t lowest = (int32_t)layout->codes.lowest;
    const int32_t highest = lowest + (1 << (layout->codes.low.bits + layout->codes.high.bits)) - 1;
    for (size_t j = 0; j < qnt_ggml_groups(layout); j++) {
        const qnt_ggml_line line = qnt_ggml_group_line(block, layout, whole, j);
        for (size_t k = 0, i = j * layout->group; k < layout->group; k++, i++) {
            int32_t level = fits[j].levels[k];
            if (layout->codebook)
                level = ggml_nearest_code(qnt_ggml_inverse(line.step) * x[i]);
            else if (qnt_ggml_groups(layout) > 1 && line.step != 0)
                level = ggml_nearest_in((x[i] - line.base) / line.step, lowest, highest);
            qnt_field_store(block, layout->codes, i, level);
        }
    }
}

static bool ggml_quantize_block(const float *x, const float *importance, float row_size, uint8_t *block,
                                qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    const qnt_ggml_recipe *recipe = qnt_ggml_recipe_of(type, importance);
    float w[QNT_GGML_LONG_BLOCK] = {0};
    ggml_fit fits[QNT_GGML_GROUPS] = {0};
    if (!ggml_all_below(x, layout->length, QNT_GGML_TOO_LARGE))
        return false;
    ggml_weigh(x, importance, row_size, layout, recipe, w);
    for (size_t j = 0; j < qnt_ggml_groups(layout); j++)
        fits[j] = ggml_search((ggml_group){x + j * layout->group, w + j * layout->group, layout->group},
                              &recipe->groups);
    memset(block, 0, layout->bytes);
    const qnt_ggml_line exact = qnt_ggml_groups(layout) > 1
                                    ? ggml_share_scales(fits, w, layout, recipe, block)
                                    : (qnt_ggml_line){fits[0].scale, fits[0].offset};
    qnt_store_u16(block + layout->scale_at, 0, qnt_f16_from_f32(exact.step));
    if (layout->offset_at)
        qnt_store_u16(block + layout->offset_at, 0, qnt_f16_from_f32(exact.base));
    ggml_store_levels(x, fits, exact, layout, block);
    if (qnt_ggml_is_cleared(type, exact.step))
        memset(block, 0, layout->bytes);
    return qnt_ggml_is_finite(block, layout);
}

static bool ggml_by_recipe(const void *x, const float *importance, const float *row_sizes, uint8_t *blocks,
                           size_t n, qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    for (size_t i = 0, k = 0; i < n; i += layout->length, k++) {
        float values[QNT_GGML_LONG_BLOCK] = {0};
        memcpy(values, qnt_source_at(x, i, QNT_FLOAT32), layout->length * sizeof(float));
        if (!ggml_quantize_block(values, importance ? importance + i : NULL, row_sizes ? row_sizes[k] : 0,
                                 blocks + k * layout->bytes, type))
            return false;
    }
    return true;
}

QNT_INLINE void ggml_dequantize(const uint8_t *block, void *x, size_t n, qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    for (size_t first = 0; first < n; first += layout->length, block += layout->bytes) {
        const qnt_ggml_line whole = qnt_ggml_block_line(block, layout);
        for (size_t j = 0; j < qnt_ggml_groups(layout); j++) {
            const qnt_ggml_line line = qnt_ggml_group_line(block, layout, whole, j);
            for (size_t i = j * layout->group; i < (j + 1) * layout->group; i++) {
                const float product = ggml_times(line.step, (float)qnt_ggml_level(block, layout, i));
                const float value = layout->offset_at ? product + line.base : product;
                qnt_store_f32(x, first + i,
                              qnt_f32_is_nan(value) ? qnt_f32_from_bits(QNT_F32_QUIET_NAN) : value);
            }
        }
    }
}

#include "kernels/ggml/exports.h"
