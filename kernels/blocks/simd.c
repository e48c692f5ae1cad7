#include "kernels/blocks/ggml_simd.h"
#include "kernels/blocks/kernels.h"
#include "kernels/blocks/ranges.h"
#include "kernels/runs.h"

void KERNEL(minmax_blocks_f32)(const void *x, size_t blocks, size_t length, float *mins, float *maxs) {
    /* A constant length unrolls the scan, which matters most to the shortest. */
    if (length == 16)
        TIERED(blocks_ranges)(x, blocks, 16, mins, maxs);
    else if (length == 32)
        TIERED(blocks_ranges)(x, blocks, 32, mins, maxs);
    else if (length < V_LANES) /* here the scan is known to be one step */
        TIERED(blocks_ranges)(x, blocks, length, mins, maxs);
    else
        TIERED(blocks_ranges)(x, blocks, length, mins, maxs);
}

/* Two vectors as 16-bit codes. Unless `careful`, x86 leaves INT16_MIN in `least` for NaN or overflow. */
QNT_INLINE vint TIERED(blocks_quantize_pair)(const void *x, const TIERED(tile_run) * run, size_t i,
                                             size_t first, size_t count, bool careful, vint *least) {
    const qnt_code_rule rule = run->tile.rule;
    vint steps[2], zero_points[2];
    for (size_t k = 0; k < 2; k++) {
        const size_t part = first + k, lanes = TIERED(run_part_count)(count, part);
        steps[k] = zero_points[k] = vi32_set(0);
        if (lanes == 0)
            continue;
        const TIERED(affine_params) params = TIERED(run_params)(run, i, part, lanes);
        const vf32 values = TIERED(run_load)(x, run, i, part, lanes);
        steps[k] = careful ? TIERED(affine_steps)(values, params, rule)
                           : vi32_from_f32_even(vf32_div(values, params.scale));
        zero_points[k] = params.zero_point;
    }
    const vint packed = vi16_pack(steps[0], steps[1]);
    *least = first == 0 ? packed : vi16_min(*least, packed);
    return run->tile.zero_points ? vi16_add_saturated(packed, vi16_pack(zero_points[0], zero_points[1]))
                                 : packed;
}

/* With a scale for every few vectors, dividing costs little more than preparing a shortcut would. */
QNT_INLINE vint TIERED(blocks_quantize_group)(const void *x, const TIERED(tile_run) * run, size_t i,
                                              size_t count, qnt_type code) {
    const qnt_code_rule rule = run->tile.rule;
    vint first = vi32_set(0), second = first, least = first;
    bool careful = rule.ties_away || rule.reciprocal;
    TIERED(run_read_ahead)(x, run, i);
    if (!careful) {
        first = TIERED(blocks_quantize_pair)(x, run, i, 0, count, false, &least);
        second = TIERED(blocks_quantize_pair)(x, run, i, 2, count, false, &least);
        careful = !V_CONVERT_SATURATES && vi16_any_equal(least, vi16_set(INT16_MIN));
    }
    if (careful) {
        first = TIERED(blocks_quantize_pair)(x, run, i, 0, count, true, &least);
        second = TIERED(blocks_quantize_pair)(x, run, i, 2, count, true, &least);
    }
    const vint qmin = vi8_set((int8_t)rule.qmin), qmax = vi8_set((int8_t)rule.qmax);
    return code == QNT_INT8 ? vi8_min(vi8_max(vi8_pack(first, second), qmin), qmax)
                            : vu8_min(vu8_max(vu8_pack(first, second), qmin), qmax);
}

QNT_INLINE void TIERED(blocks_quantize_runs)(const void *x, uint8_t *q, qnt_tile tile, qnt_type code){
    V_FOR_EACH_IN_RUNS(tile, QNT_BY_ROW, run, i, count,
                       {
                           const vint codes = TIERED(blocks_quantize_group)(x, &run, i, count, code);
                           if (count < V_BYTES)
                               v_store_partial(q + run.start + i, codes, count);
                           else
                               v_store(q + run.start + i, codes);
                       })}

/* Each call sees different constants, and so compiles to its own loop. */
QNT_INLINE void TIERED(blocks_quantize)(const void *x, uint8_t *q, qnt_tile tile, qnt_type code) {
    if (tile.rule.ties_away || tile.rule.reciprocal) {
        TIERED(blocks_quantize_runs)(x, q, tile, code);
        return;
    }
    tile.rule.ties_away = tile.rule.reciprocal = false;
    if (tile.zero_points) {
        TIERED(blocks_quantize_runs)(x, q, tile, code);
    } else {
        tile.zero_points = NULL;
        TIERED(blocks_quantize_runs)(x, q, tile, code);
    }
}

QNT_INLINE void TIERED(blocks_dequantize_group)(const void *q, void *x, const TIERED(tile_run) * run,
                                                size_t i, size_t count, qnt_type code) {
    /* Stores come last, or each would make the compiler load the parameters again. */
    vf32 values[4];
    for (size_t part = 0; part * V_LANES < count; part++) {
        const size_t lanes = TIERED(run_part_count)(count, part);
        const TIERED(affine_params) params = TIERED(run_params)(run, i, part, lanes);
        const vint steps =
            vi32_sub(vi32_load_code(q, run->start + i + part * V_LANES, code, lanes), params.zero_point);
        values[part] = vf32_mul(vf32_from_i32(steps), params.scale);
    }
    for (size_t part = 0; part * V_LANES < count; part++)
        vf32_store_real(x, run->start + i + part * V_LANES, QNT_FLOAT32, TIERED(run_part_count)(count, part),
                        values[part]);
}

QNT_INLINE void TIERED(blocks_dequantize)(const void *q, void *x, qnt_tile tile, qnt_type code){
    V_FOR_EACH_IN_RUNS(tile, QNT_BY_ROW, run, i, count,
                       TIERED(blocks_dequantize_group)(q, x, &run, i, count, code))}

#define QNT_DEFINE_BLOCKS(suffix, code)                                                           \
    void KERNEL(quantize_blocks_f32_##suffix)(const void *x, void *q, const qnt_tile *tile) {     \
        TIERED(blocks_quantize)(x, q, *tile, code);                                               \
    }                                                                                             \
    void KERNEL(dequantize_blocks_##suffix##_f32)(const void *q, void *x, const qnt_tile *tile) { \
        TIERED(blocks_dequantize)(q, x, *tile, code);                                             \
    }
QNT_BLOCKS_CODE_TYPES(QNT_DEFINE_BLOCKS)

#define QNT_DEFINE_GGML(suffix, type)                                                                     \
    QNT_NOINLINE bool TIERED(quantize_batches_##suffix)(const void *x, uint8_t *blocks, size_t batches) { \
        return TIERED(ggml_quantize_batches)(x, blocks, batches, type);                                   \
    }                                                                                                     \
    bool KERNEL(quantize_f32_##suffix)(const void *x, void *blocks, size_t n) {                           \
        return TIERED(ggml_quantize)(x, blocks, n, type, TIERED(quantize_batches_##suffix));              \
    }                                                                                                     \
    void KERNEL(dequantize_##suffix##_f32)(const void *blocks, void *x, size_t n) {                       \
        TIERED(ggml_dequantize)(blocks, x, n, type);                                                      \
    }
    QNT_DEFINE_GGML(q8_0, QNT_Q8_0) QNT_DEFINE_GGML(q4_0, QNT_Q4_0)
