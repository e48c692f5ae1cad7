/* The vector steps that the affine families share. */
#ifndef QNT_KERNELS_AFFINE_SIMD_H_PER_TIER
#define QNT_KERNELS_AFFINE_SIMD_H_PER_TIER

#include "kernels/affine.h"
#include "kernels/simd/simd.h"

typedef struct affine_params {
    vf32 scale;
    vint zero_point;
} affine_params;

QNT_INLINE affine_params row_params(const qnt_tile *tile, size_t row) {
    return (affine_params){vf32_set(tile->scales[row]), vi32_set(qnt_tile_zero_point(tile, row))};
}

QNT_INLINE affine_params column_params(const qnt_tile *tile, size_t column, size_t count) {
    return (affine_params){vf32_load_real(tile->scales, column, QNT_FLOAT32, count),
                           tile->zero_points ? vi32_load_code(tile->zero_points, column, QNT_INT32, count)
                                             : vi32_set(0)};
}

/* Runs a step for each vector of a tile: `count` elements from index `i`, whose parameters are `params`.
 * Unless the step works `in_place`, a row with its own parameters ends in a whole vector wherever the tile
 * has room: that runs into the next row, which is written afterwards. */
#define V_FOR_EACH_IN_TILE(tile, layout, in_place, i, count, params, ...)                      \
    for (size_t row = 0, start = 0, total = (tile)->rows * (tile)->columns; start < total;     \
         row++, start += (tile)->columns) {                                                    \
        const affine_params of_row = row_params(tile, (layout) == QNT_BY_ROW ? row : 0);       \
        const size_t padded = qnt_divide_up((tile)->columns, V_LANES) * V_LANES;               \
        const bool overrun = (layout) == QNT_BY_ROW && !(in_place) && start + padded <= total; \
        V_FOR_EACH(column, count, 0, overrun ? padded : (tile)->columns, {                     \
            const size_t i = start + column;                                                   \
            const affine_params params =                                                       \
                (layout) == QNT_BY_ROW ? of_row : column_params(tile, column, count);          \
            __VA_ARGS__;                                                                       \
        });                                                                                    \
    }

/* x / scale as the rule defines it, with NaN made 0. */
QNT_INLINE vf32 affine_quotient(vf32 x, vf32 scale, qnt_code_rule rule) {
    return vf32_zero_nan(rule.reciprocal ? vf32_mul(x, vf32_div(vf32_set(1), scale)) : vf32_div(x, scale));
}

/* The code minus its zero point, for codes of up to 16 bits. The limits are whole numbers, so clamping
 * before rounding is the same as after, and keeps the conversion in range. */
QNT_INLINE vint affine_steps(vf32 x, affine_params params, qnt_code_rule rule) {
    const vf32 low = vf32_from_i32(vi32_sub(vi32_set(rule.qmin), params.zero_point));
    const vf32 high = vf32_from_i32(vi32_sub(vi32_set(rule.qmax), params.zero_point));
    return vi32_from_f32(vf32_clamp(affine_quotient(x, params.scale, rule), low, high), rule.ties_away);
}

/* Exact division without dividing. 1/s is split into major = f32(1/s) and minor = f32(1/s - major), and
 * fma(x, major, x * minor) is x/s to within an ulp. It rounds to the same integer as x/s, under both tie
 * rules, as long as that integer is within 256 of 0: `verify --exhaustive` proves it for every mantissa of s
 * at every threshold. The exponent of s plays no part while nothing underflows or overflows, which these
 * bounds ensure. The shortcut is wrong for 16-bit codes. */
#define QNT_SHORTCUT_LEAST_SCALE 0x1p-60F
#define QNT_SHORTCUT_GREATEST_SCALE 0x1p50F

typedef struct split_reciprocal {
    vf32 major, minor;
} split_reciprocal;

QNT_INLINE vmask shortcut_refuses(vf32 scale) {
    return vmask_or(vf32_less(scale, vf32_set(QNT_SHORTCUT_LEAST_SCALE)),
                    vf32_less(vf32_set(QNT_SHORTCUT_GREATEST_SCALE), scale));
}

QNT_INLINE bool shortcut_takes(float scale) {
    const uint32_t least = qnt_f32_bits(QNT_SHORTCUT_LEAST_SCALE);
    return qnt_f32_bits(scale) - least <= qnt_f32_bits(QNT_SHORTCUT_GREATEST_SCALE) - least;
}

#if V_HAS_FMA

QNT_INLINE split_reciprocal shortcut_prepare(vf32 scale) {
    const vf32 major = vf32_div(vf32_set(1), scale);
    /* The residual is exact. Multiplying it by major, in place of this division, fails for one mantissa. */
    const vf32 residual = vf32_fma(vf32_negate(major), scale, vf32_set(1));
    return (split_reciprocal){major, vf32_div(residual, scale)};
}

/* Beyond 2^60, x * minor may overflow and give NaN or the wrong infinity. */
QNT_INLINE vf32 shortcut_divide(vf32 x, split_reciprocal by) {
    return vf32_fma(x, by.major, vf32_mul(x, by.minor));
}

#else

QNT_INLINE split_reciprocal shortcut_prepare(vf32 scale) { return (split_reciprocal){scale, scale}; }
QNT_INLINE vf32 shortcut_divide(vf32 x, split_reciprocal by) { return vf32_div(x, by.major); }

#endif
#endif
