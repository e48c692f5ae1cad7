#include "kernels/affine_simd.h"
#include "kernels/fake_quantize/kernels.h"

QNT_INLINE void fake_quantize_dividing(const void *x, void *y, qnt_tile tile, qnt_layout layout){
    V_FOR_EACH_IN_TILE(&tile, layout, x == y, i, count, params,
                       {
                           const vint steps =
                               affine_steps(vf32_load_real(x, i, QNT_FLOAT32, count), params, tile.rule);
                           vf32_store_real(y, i, QNT_FLOAT32, count,
                                           vf32_mul(vf32_from_i32(steps), params.scale));
                       })}

/* The input itself is clamped, to the values of the two end codes: they divide back to within 2^-14 of those
 * codes, and the shortcut then never sees an infinity. */
QNT_INLINE void fake_quantize_by_shortcut(const void *x, void *y, size_t n, float scale, int32_t fewest_steps,
                                          int32_t most_steps) {
    const split_reciprocal divisor = shortcut_prepare(vf32_set(scale));
    const vf32 low = vf32_set((float)fewest_steps * scale), high = vf32_set((float)most_steps * scale);
    /* Adding and subtracting this rounds to a whole number, and never gives -0. */
    const vf32 rounder = vf32_set(0x1.8p23F);
    V_FOR_EACH(i, count, 0, n, {
        const vf32 values = vf32_clamp(vf32_zero_nan(vf32_load_real(x, i, QNT_FLOAT32, count)), low, high);
        const vf32 steps = vf32_sub(vf32_add(shortcut_divide(values, divisor), rounder), rounder);
        vf32_store_real(y, i, QNT_FLOAT32, count, vf32_mul(steps, vf32_set(scale)));
    });
}

void KERNEL(fake_quantize_f32)(const void *x, void *y, const qnt_tile *tile) {
    const qnt_code_rule rule = tile->rule;
    const size_t n = tile->columns;
    if (rule.ties_away || rule.reciprocal || n < 4 * V_LANES) {
        fake_quantize_dividing(x, y, *tile, QNT_BY_ROW);
        return;
    }
    for (size_t row = 0; row < tile->rows; row++) {
        const void *in = qnt_source_at(x, row * n, QNT_FLOAT32);
        void *out = qnt_target_at(y, row * n, QNT_FLOAT32);
        const float scale = tile->scales[row];
        const int32_t fewest = rule.qmin - qnt_tile_zero_point(tile, row),
                      most = fewest + rule.qmax - rule.qmin;
        if (fewest >= -UINT8_MAX && most <= UINT8_MAX && shortcut_takes(scale))
            fake_quantize_by_shortcut(in, out, n, scale, fewest, most);
        else
            fake_quantize_dividing(in, out, qnt_tile_part(tile, QNT_BY_ROW, row, 0, n), QNT_BY_ROW);
    }
}

void KERNEL(fake_quantize_columns_f32)(const void *x, void *y, const qnt_tile *tile) {
    fake_quantize_dividing(x, y, *tile, QNT_BY_COLUMN);
}
