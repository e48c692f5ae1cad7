#include "kernels/blocks/kernels.h"
#include "kernels/blocks/ranges.h"
#include "kernels/runs.h"

void KERNEL(minmax_blocks_f32)(const void *x, size_t blocks, size_t length, float *mins, float *maxs) {
    /* A constant length unrolls the scan, which matters most to the shortest. */
    if (length == 16)
        blocks_ranges(x, blocks, 16, mins, maxs);
    else if (length == 32)
        blocks_ranges(x, blocks, 32, mins, maxs);
    else if (length < V_LANES) /* here the scan is known to be one step */
        blocks_ranges(x, blocks, length, mins, maxs);
    else
        blocks_ranges(x, blocks, length, mins, maxs);
}

/* Two vectors as 16-bit codes. Unless `general`, x86 leaves INT16_MIN in `least` for NaN or overflow. */
QNT_INLINE vint blocks_quantize_pair(const void *x, const tile_run *run, size_t i, size_t first, size_t count,
                                     bool general, vint *least) {
    const qnt_code_rule rule = run->tile.rule;
    vint steps[2], zero_points[2];
    for (size_t k = 0; k < 2; k++) {
        const size_t part = first + k, lanes = run_part_count(count, part);
        steps[k] = zero_points[k] = vi32_set(0);
        if (lanes == 0)
            continue;
        const affine_params params = run_params(run, i, part, lanes);
        const vf32 values = run_load(x, run, i, part, lanes);
        steps[k] =
            general ? affine_steps(values, params, rule) : vi32_from_f32_even(vf32_div(values, params.scale));
        zero_points[k] = params.zero_point;
    }
    const vint packed = vi16_pack(steps[0], steps[1]);
    *least = first == 0 ? packed : vi16_min(*least, packed);
    return run->tile.zero_points ? vi16_add_saturated(packed, vi16_pack(zero_points[0], zero_points[1]))
                                 : packed;
}

/* With a scale for every few vectors, dividing costs little more than preparing a shortcut would. False if
 * the group needs `general`. */
QNT_INLINE bool blocks_quantize_group(const void *x, uint8_t *q, const tile_run *run, size_t i, size_t count,
                                      qnt_type code, bool general) {
    const qnt_code_rule rule = run->tile.rule;
    vint least = vi32_set(0);
    run_read_ahead(x, run, i);
    const vint first = blocks_quantize_pair(x, run, i, 0, count, general, &least);
    const vint second = blocks_quantize_pair(x, run, i, 2, count, general, &least);
    const vint qmin = vi8_set((int8_t)rule.qmin), qmax = vi8_set((int8_t)rule.qmax);
    const vint codes = code == QNT_INT8 ? vi8_min(vi8_max(vi8_pack(first, second), qmin), qmax)
                                        : vu8_min(vu8_max(vu8_pack(first, second), qmin), qmax);
    if (count < V_BYTES)
        v_store_partial(q + run->start + i, codes, count);
    else
        v_store(q + run->start + i, codes);
    return general || V_CONVERT_SATURATES || !vi16_any_equal(least, vi16_set(INT16_MIN));
}

QNT_INLINE bool blocks_quantize_runs(const void *x, uint8_t *q, qnt_tile tile, qnt_type code, bool general) {
    V_FOR_EACH_IN_RUNS(tile, QNT_BY_ROW, run, i, count, {
        if (!blocks_quantize_group(x, q, &run, i, count, code, general))
            return false;
    })
    return true;
}

QNT_NOINLINE QNT_ONE_COPY void blocks_quantize_general(const void *x, uint8_t *q, const qnt_tile *tile,
                                                       qnt_type code) {
    blocks_quantize_runs(x, q, *tile, code, true);
}

/* Each call sees different constants, and so compiles to its own loop. */
QNT_INLINE bool blocks_quantize_fast(const void *x, uint8_t *q, qnt_tile tile, qnt_type code) {
    if (tile.zero_points)
        return blocks_quantize_runs(x, q, tile, code, false);
    tile.zero_points = NULL;
    return blocks_quantize_runs(x, q, tile, code, false);
}

QNT_INLINE void blocks_quantize(const void *x, uint8_t *q, const qnt_tile *tile, qnt_type code) {
    if (tile->rule.ties_away || tile->rule.reciprocal || !blocks_quantize_fast(x, q, *tile, code))
        blocks_quantize_general(x, q, tile, code);
}

QNT_INLINE void blocks_dequantize_group(const void *q, void *x, const tile_run *run, size_t i, size_t count,
                                        qnt_type code) {
    /* Stores come last, or each would make the compiler load the parameters again. */
    vf32 values[4];
    for (size_t part = 0; part * V_LANES < count; part++) {
        const size_t lanes = run_part_count(count, part);
        const affine_params params = run_params(run, i, part, lanes);
        const vint steps =
            vi32_sub(vi32_load_code(q, run->start + i + part * V_LANES, code, lanes), params.zero_point);
        values[part] = vf32_mul(vf32_from_i32(steps), params.scale);
    }
    for (size_t part = 0; part * V_LANES < count; part++)
        vf32_store_real(x, run->start + i + part * V_LANES, QNT_FLOAT32, run_part_count(count, part),
                        values[part]);
}

QNT_INLINE void blocks_dequantize(const void *q, void *x, qnt_tile tile, qnt_type code){
    V_FOR_EACH_IN_RUNS(tile, QNT_BY_ROW, run, i, count, blocks_dequantize_group(q, x, &run, i, count, code))}

#define QNT_DEFINE_BLOCKS(suffix, code)                                                           \
    void KERNEL(quantize_blocks_f32_##suffix)(const void *x, void *q, const qnt_tile *tile) {     \
        blocks_quantize(x, q, tile, code);                                                        \
    }                                                                                             \
    void KERNEL(dequantize_blocks_##suffix##_f32)(const void *q, void *x, const qnt_tile *tile) { \
        blocks_dequantize(q, x, *tile, code);                                                     \
    }
QNT_BLOCKS_CODE_TYPES(QNT_DEFINE_BLOCKS)
