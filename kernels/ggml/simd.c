#include "kernels/ggml/fit_chunk.h"
#include "kernels/ggml/kernels.h"
#include "kernels/ggml/one_step_simd.h"
#include "kernels/ggml/planes.h"

/* ---- Step 3 of recipes.h, and the packing. Here the lanes hold consecutive elements. ---- */

/* The analyser cannot follow ggml_fit_chunk far enough to see that it fills the chunk. */
// NOLINTBEGIN(clang-analyzer-core.CallAndMessage)

/* ggml_store_field clamps it. */
QNT_INLINE vint ggml_code_of(vf32 level, const qnt_ggml_layout *layout) {
    return vi32_sub(ggml_nearest(level), vi32_set(layout->codes.lowest));
}

/* The codes that the search gave group j of the chunk. */
QNT_INLINE void ggml_searched_codes(const ggml_chunk *chunk, const qnt_ggml_layout *layout, size_t j,
                                    vint *codes) {
    const vf32 factor = vf32_set(chunk->groups.factor[j]), origin = vf32_set(chunk->groups.origin[j]);
    const bool truncates = chunk->recipe->weights == QNT_GGML_UNWEIGHTED;
    for (size_t i = 0; i < layout->group; i += V_LANES) {
        const vf32 level = ggml_times(
            factor, vf32_sub(vf32_load_real(chunk->x, j * layout->group + i, QNT_FLOAT32, V_LANES), origin));
        codes[i / V_LANES] =
            truncates ? vi32_from_f32_trunc(vf32_add(level, vf32_set(0.5F - (float)layout->codes.lowest)))
                      : ggml_code_of(level, layout);
    }
}

/* The same for the groups of long block k whose bits are in `kept`, which is seldom. */
QNT_NOINLINE void ggml_kept_codes(const ggml_chunk *chunk, size_t k, uint32_t kept, vint *codes) {
    const qnt_ggml_layout *layout = chunk->layout;
    for (size_t j = k * qnt_ggml_groups(layout); kept; j++, kept >>= 1, codes += layout->group / V_LANES) {
        if (!(kept & 1))
            continue;
        if (chunk->recipe->groups.method != QNT_GGML_GREEDY) {
            ggml_searched_codes(chunk, layout, j, codes);
            continue;
        }
        const vf32 *levels = chunk->levels + j / V_LANES * layout->group;
        for (size_t i = 0; i < layout->group; i++)
            qnt_store_i32(codes, i, (int32_t)qnt_load_f32(levels + i, j % V_LANES) - layout->codes.lowest);
    }
}

QNT_INLINE void ggml_codebook_codes(const void *x, float step, vint *codes) {
    const vf32 inverse = vf32_set(qnt_ggml_inverse(step));
    for (size_t v = 0; v < QNT_GGML_BLOCK / V_LANES; v += 2) {
        vf32 doubled[2];
        for (size_t k = 0; k < 2; k++) {
            const vf32 level =
                ggml_times(inverse, vf32_load_real(x, (v + k) * V_LANES, QNT_FLOAT32, V_LANES));
            doubled[k] =
                vf32_max(vf32_min_skipping_nan(vf32_add(level, level), vf32_set(256)), vf32_set(-256));
        }
        const vint both = ggml_nearest_codes(doubled[0], doubled[1]);
        codes[v] = vi16_zip(both, vi32_set(0), false);
        codes[v + 1] = vi16_zip(both, vi32_set(0), true);
    }
}

QNT_INLINE void ggml_codes_on_line(const void *x, const qnt_ggml_layout *layout, qnt_ggml_line line,
                                   vint *codes) {
    for (size_t i = 0; i < layout->group; i += V_LANES) {
        const vf32 values = vf32_load_real(x, i, QNT_FLOAT32, V_LANES);
        const vf32 above_base = layout->offset_at ? vf32_sub(values, vf32_set(line.base)) : values;
        codes[i / V_LANES] = ggml_code_of(vf32_div(above_base, vf32_set(line.step)), layout);
    }
}

/* Stores the scales and multipliers of block k of the chunk, and gives the line that it rounds to. */
QNT_INLINE qnt_ggml_line ggml_store_scales(const ggml_chunk *chunk, size_t k, const qnt_ggml_layout *layout,
                                           uint8_t *block) {
    const size_t groups = qnt_ggml_groups(layout);
    if (groups > 1) {
        qnt_ggml_clear_multipliers(block, layout);
        for (size_t j = 0; j < groups; j++)
            qnt_ggml_store_multipliers(
                block, layout, j,
                layout->offset_at ? qnt_ggml_capped(chunk->recipe, chunk->of_scales.levels[j][k])
                                  : chunk->of_scales.levels[j][k],
                layout->offset_at ? qnt_ggml_capped(chunk->recipe, chunk->of_offsets.levels[j][k]) : 0);
    }
    qnt_store_u16(block + layout->scale_at, 0, chunk->scales[k]);
    if (layout->offset_at)
        qnt_store_u16(block + layout->offset_at, 0, chunk->offsets[k]);
    if (groups > 1 && !layout->codebook)
        return qnt_ggml_block_line(block, layout);
    return (qnt_ggml_line){groups > 1 ? chunk->of_scales.scale[k] : chunk->groups.scale[k], 0};
}

QNT_INLINE void ggml_store_blocks(const ggml_chunk *chunk, uint8_t *block, qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    const size_t groups = qnt_ggml_groups(layout);
    for (size_t k = 0; k < chunk->blocks; k++, block += layout->bytes) {
        const void *x = qnt_source_at(chunk->x, k * layout->length, QNT_FLOAT32);
        const qnt_ggml_line whole = ggml_store_scales(chunk, k, layout, block);
        vint codes[QNT_GGML_LONG_BLOCK / V_LANES];
        v_read_ahead(x, GGML_CHUNK * sizeof(float), layout->length * sizeof(float));
        uint32_t kept = 0;
        for (size_t j = 0; j < groups; j++) {
            /* Only multipliers that share bytes with an offset's can read back changed. */
            const qnt_ggml_line line =
                groups > 1 && !layout->offset_at
                    ? (qnt_ggml_line){whole.step * (float)(int8_t)chunk->of_scales.levels[j][k], 0}
                    : qnt_ggml_group_line(block, layout, whole, j);
            vint *of_group = codes + j * layout->group / V_LANES;
            const void *values = qnt_source_at(x, j * layout->group, QNT_FLOAT32);
            if (layout->codebook) {
                ggml_codebook_codes(values, line.step, of_group);
            } else if (groups > 1) {
                ggml_codes_on_line(values, layout, line, of_group);
                kept |= (uint32_t)(line.step == 0) << j;
            } else {
                ggml_searched_codes(chunk, layout, k, of_group);
            }
        }
        if (kept)
            ggml_kept_codes(chunk, k, kept, codes);
        ggml_store_field(block, layout->codes, codes, layout->length);
        if (groups > 1 && qnt_ggml_is_cleared(type, chunk->of_scales.scale[k]))
            memset(block, 0, layout->bytes);
    }
}

// NOLINTEND(clang-analyzer-core.CallAndMessage)

#define QNT_STORE_BLOCKS_OF(name, constant) \
    case constant: ggml_store_blocks(chunk, blocks, constant); break;

QNT_NOINLINE void ggml_store_chunk(const ggml_chunk *restrict chunk, uint8_t *restrict blocks,
                                   qnt_type type) {
    switch (type) {
        QNT_GGML_WEIGHTED_TYPES(QNT_STORE_BLOCKS_OF)
    default: break;
    }
}

QNT_NOINLINE bool ggml_by_recipe(const void *x, const float *importance, const float *row_sizes,
                                 uint8_t *blocks, size_t n, qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    ggml_chunk chunk;
    chunk.layout = layout;
    chunk.recipe = qnt_ggml_recipe_of(type, importance);
    const size_t length = layout->groups > 1 ? QNT_GGML_LONG_BLOCK : QNT_GGML_BLOCK;
    for (size_t i = 0; i < n; i += GGML_CHUNK) {
        const size_t first = i / length;
        chunk.x = qnt_source_at(x, i, QNT_FLOAT32);
        chunk.importance = importance ? importance + i : NULL;
        chunk.row_sizes = row_sizes ? row_sizes + first : NULL;
        chunk.blocks = qnt_min_size(GGML_CHUNK, n - i) / length;
        if (!ggml_fit_chunk(&chunk))
            return false;
        ggml_store_chunk(&chunk, blocks + first * layout->bytes, type);
    }
    return true;
}

/* ---- Dequantizing ---- */

QNT_NOINLINE void ggml_settle_nans(void *x, size_t n) {
    for (size_t i = 0; i < n; i += V_LANES) {
        const vf32 values = vf32_load_real(x, i, QNT_FLOAT32, V_LANES),
                   nan = vf32_from_bits(vi32_set(QNT_F32_QUIET_NAN));
        vf32_store_real(x, i, QNT_FLOAT32, V_LANES, vf32_select(vf32_equal(values, values), values, nan));
    }
}

QNT_INLINE vf32 ggml_load_half(const uint8_t *bytes) {
    return vf32_widen_f16(vi16_set((int16_t)qnt_load_u16(bytes, 0)));
}

QNT_INLINE void ggml_dequantize_group(const uint8_t *block, const qnt_ggml_layout *layout, size_t j,
                                      vf32 step, vf32 base, void *x) {
    for (size_t k = 0; k < layout->group; k += V_LANES) {
        const size_t i = j * layout->group + k;
        const vint codes = ggml_load_field(block, layout->codes, i);
        const vf32 product =
            vf32_mul(step, vf32_from_i32(layout->codebook ? vi32_add(ggml_raised_levels(codes),
                                                                     vi32_set(QNT_GGML_CODEBOOK_LOWEST))
                                                          : codes));
        vf32_store_real(x, i, QNT_FLOAT32, V_LANES,
                        layout->offset_at ? vf32_add(vf32_unfused(product), base) : product);
    }
}

QNT_INLINE void ggml_dequantize(const uint8_t *block, void *x, size_t n, qnt_type type) {
    const qnt_ggml_layout *layout = qnt_ggml_layout_of(type);
    for (size_t first = 0; first < n; first += layout->length, block += layout->bytes) {
        void *values = qnt_target_at(x, first, QNT_FLOAT32);
        if (qnt_ggml_groups(layout) == 1) {
            ggml_dequantize_group(block, layout, 0, ggml_load_half(block + layout->scale_at),
                                  ggml_load_half(block + layout->offset_at), values);
        } else {
            const qnt_ggml_line whole = qnt_ggml_block_line(block, layout);
            for (size_t j = 0; j < qnt_ggml_groups(layout); j++) {
                const qnt_ggml_line line = qnt_ggml_group_line(block, layout, whole, j);
                ggml_dequantize_group(block, layout, j, vf32_set(line.step), vf32_set(line.base), values);
            }
        }
        if (!qnt_ggml_is_finite(block, layout))
            ggml_settle_nans(values, layout->length);
    }
}

#include "kernels/ggml/exports.h"
