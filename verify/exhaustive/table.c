/* The sweeps of `quantkern verify --exhaustive`. A row over every float32 costs some ten CPU seconds. */
#include <stddef.h>

#include "verify/exhaustive/sweep.h"

/* The sweep's kernel in a tier's table. */
#define KERNEL_OF(type, s, kernels) (*(type *const *)((const char *)(kernels) + (s)->table_offset))

static void convert(const sweep *s, const qnt_kernels *kernels, const sweep_piece *piece, void *outputs) {
    KERNEL_OF(qnt_convert_fn, s, kernels)(piece->inputs, outputs, PIECE_ROWS * piece->columns);
}

static void by_row(const sweep *s, const qnt_kernels *kernels, const sweep_piece *piece, void *outputs) {
    int32_t zero_points[PIECE_ROWS];
    for (size_t row = 0; row < PIECE_ROWS; row++)
        zero_points[row] = s->zero_point;
    const qnt_tile tile = {.rows = PIECE_ROWS,
                           .columns = piece->columns,
                           .scales = piece->scales,
                           .zero_points = s->zero_point ? zero_points : NULL,
                           .rule = s->rule};
    KERNEL_OF(qnt_tile_fn, s, kernels)(piece->inputs, outputs, &tile);
}

/* For domains with one scale in a piece. */
static void by_column(const sweep *s, const qnt_kernels *kernels, const sweep_piece *piece, void *outputs) {
    float scales[PIECE_COLUMNS];
    int32_t zero_points[PIECE_COLUMNS];
    for (size_t column = 0; column < PIECE_COLUMNS; column++) {
        scales[column] = piece->scales[0];
        zero_points[column] = s->zero_point;
    }
    const qnt_tile tile = {.rows = PIECE_ROWS,
                           .columns = piece->columns,
                           .scales = scales,
                           .zero_points = zero_points,
                           .rule = s->rule};
    KERNEL_OF(qnt_tile_fn, s, kernels)(piece->inputs, outputs, &tile);
}

#define SWEEP(name, how, from, to, ...)                                                                   \
    {                                                                                                     \
        .kernel = #name, .table_offset = offsetof(qnt_kernels, name), .call = (how), .input = QNT_##from, \
        .output = QNT_##to, .domain = &__VA_ARGS__                                                        \
    }

#define LIMITS(least, greatest) .rule.qmin = (least), .rule.qmax = (greatest)
#define I8 LIMITS(INT8_MIN, INT8_MAX)
#define U8 LIMITS(0, UINT8_MAX)
#define I16 LIMITS(INT16_MIN, INT16_MAX)
#define U16 LIMITS(0, UINT16_MAX)
#define I32 LIMITS(INT32_MIN, INT32_MAX)
#define AWAY .rule.ties_away = true
#define RECIPROCAL .rule.reciprocal = true

/* clang-format off */
#define FROM_F32(pair, code, ...) SWEEP(quantize_##pair, by_row, FLOAT32, code, every_float32, __VA_ARGS__)

#define BOTH_LAYOUTS(group, pair, from, to, ...)                  \
    SWEEP(group##_##pair, by_row, from, to, __VA_ARGS__),  \
    SWEEP(group##_columns_##pair, by_column, from, to, __VA_ARGS__)

#define FROM_HALF(pair, real, code, ...)                                                \
    BOTH_LAYOUTS(quantize, pair, real, code, every_16_bits, __VA_ARGS__),               \
    BOTH_LAYOUTS(quantize, pair, real, code, every_16_bits, __VA_ARGS__, AWAY),         \
    BOTH_LAYOUTS(quantize, pair, real, code, every_16_bits, __VA_ARGS__, RECIPROCAL),   \
    BOTH_LAYOUTS(quantize, pair, real, code, every_16_bits, __VA_ARGS__, AWAY, RECIPROCAL)

#define TO_REAL(suffix, real)                                                                 \
    BOTH_LAYOUTS(dequantize, i8_##suffix, INT8, real, every_8_bits, I8, .zero_point = -128),  \
    BOTH_LAYOUTS(dequantize, u8_##suffix, UINT8, real, every_8_bits, U8, .zero_point = 131)

const sweep sweeps[] = {
    /* The division-free shortcut, as far from the zero point as an 8-bit code can be. */
    SWEEP(quantize_f32_u8, by_row, FLOAT32, UINT8, positive_thresholds, U8),
    SWEEP(quantize_f32_i8, by_row, FLOAT32, INT8, negative_thresholds, I8, .zero_point = 127),
    SWEEP(quantize_f32_u8, by_row, FLOAT32, UINT8, positive_thresholds, U8, AWAY),
    SWEEP(quantize_f32_i8, by_row, FLOAT32, INT8, negative_thresholds, I8, .zero_point = 127, AWAY),
    SWEEP(fake_quantize_f32, by_row, FLOAT32, FLOAT32, positive_thresholds, U8),

    /* Each option, and each loop that the kernels specialise. */
    FROM_F32(f32_i8, INT8, I8, .scale = 1),
    FROM_F32(f32_i8, INT8, I8, .scale = 0.1F, .zero_point = -7),
    FROM_F32(f32_i8, INT8, LIMITS(-127, 127), .scale = 1 / 127.0F),
    FROM_F32(f32_i8, INT8, I8, .scale = 0.1F, AWAY),
    FROM_F32(f32_i8, INT8, LIMITS(-127, 127), .scale = 0.3F, RECIPROCAL),
    FROM_F32(f32_i8, INT8, I8, .scale = 0.3F, .zero_point = 5, AWAY, RECIPROCAL),
    FROM_F32(f32_i8, INT8, I8, .scale = 0.3F, .zero_point = 5, RECIPROCAL),
    FROM_F32(f32_u8, UINT8, U8, .scale = 6 / 255.0F),
    FROM_F32(f32_u8, UINT8, LIMITS(3, 200), .scale = 0.7F, .zero_point = 90),
    FROM_F32(f32_u8, UINT8, U8, .scale = 0.5F, .zero_point = 128, AWAY),
    FROM_F32(f32_u8, UINT8, U8, .scale = 3, .zero_point = 255, RECIPROCAL),
    FROM_F32(f32_i16, INT16, I16, .scale = 0.1F, .zero_point = -300),
    FROM_F32(f32_u16, UINT16, U16, .scale = 0.001F, .zero_point = 40000, AWAY),
    FROM_F32(f32_i32, INT32, I32, .scale = 0.3F, .zero_point = 1234567891),
    SWEEP(quantize_columns_f32_i8, by_column, FLOAT32, INT8, every_float32, I8, .scale = 0.7F, .zero_point = 3),
    SWEEP(quantize_columns_f32_u8, by_column, FLOAT32, UINT8, every_float32, U8, .scale = 0.7F, .zero_point = 99, RECIPROCAL),
    SWEEP(fake_quantize_f32, by_row, FLOAT32, FLOAT32, every_float32, I8, .scale = 0.1F, .zero_point = -7),

    /* The two ends of the shortcut's range of scales, and of all scales. */
    FROM_F32(f32_u8, UINT8, U8, .scale = 0x1.000002p-60F, .zero_point = 128),
    FROM_F32(f32_u8, UINT8, U8, .scale = 0x1.fffffep49F, .zero_point = 128),
    FROM_F32(f32_i8, INT8, I8, .scale = FLT_MIN),
    FROM_F32(f32_i8, INT8, I8, .scale = FLT_MAX),

    FROM_HALF(f16_i8, FLOAT16, INT8, I8),
    FROM_HALF(f16_u8, FLOAT16, UINT8, U8, .zero_point = 131),
    FROM_HALF(bf16_i8, BFLOAT16, INT8, LIMITS(-127, 127)),
    FROM_HALF(bf16_u8, BFLOAT16, UINT8, U8, .zero_point = 131),

    TO_REAL(f32, FLOAT32),
    TO_REAL(f16, FLOAT16),
    TO_REAL(bf16, BFLOAT16),
    BOTH_LAYOUTS(dequantize, i16_f32, INT16, FLOAT32, every_16_bits, I16, .zero_point = 32767),
    BOTH_LAYOUTS(dequantize, u16_f32, UINT16, FLOAT32, every_16_bits, U16, .zero_point = 9),

    /* At scale 1 the quotient is every float32, so these cover the conversion under any scale. */
    FROM_F32(f32_e4m3, UINT8, .scale = 1),
    FROM_F32(f32_e5m2, UINT8, .scale = 1),
    FROM_F32(f32_e2m1, UINT8, .scale = 1),
    SWEEP(quantize_columns_f32_e4m3, by_column, FLOAT32, UINT8, every_float32, .scale = 0.1F),
    SWEEP(quantize_columns_f32_e5m2, by_column, FLOAT32, UINT8, every_float32, .scale = 3),
    SWEEP(quantize_columns_f32_e2m1, by_column, FLOAT32, UINT8, every_float32, .scale = 0.7F),
    BOTH_LAYOUTS(dequantize, e4m3_f32, UINT8, FLOAT32, every_8_bits),
    BOTH_LAYOUTS(dequantize, e5m2_f32, UINT8, FLOAT32, every_8_bits),
    BOTH_LAYOUTS(dequantize, e2m1_f32, UINT8, FLOAT32, every_8_bits),

    SWEEP(quantize_blocks_f32_i8, by_row, FLOAT32, INT8, every_float32, LIMITS(-8, 7), .scale = 0.3F, .zero_point = -3),

    SWEEP(convert_f16_f32, convert, FLOAT16, FLOAT32, every_16_bits),
    SWEEP(convert_bf16_f32, convert, BFLOAT16, FLOAT32, every_16_bits),
    SWEEP(convert_f32_f16, convert, FLOAT32, FLOAT16, every_float32),
    SWEEP(convert_f32_bf16, convert, FLOAT32, BFLOAT16, every_float32),
};
/* clang-format on */

const size_t sweep_count = sizeof sweeps / sizeof sweeps[0];
