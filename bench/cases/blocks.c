#include "bench/cases/affine.h"

#define DYNAMIC(name, ...) BENCH_AFFINE_CASE(name, bench_set_up_quantize_dynamic, __VA_ARGS__)

/* A format with blocks of 32, in both directions. */
#define FORMAT(name, codes, case_flags)                                                                   \
    {DYNAMIC("quantize_f32_" name, QNT_FLOAT32, codes, .columns = 32, .yardstick = true), .multiple = 32, \
     .flags = (case_flags)},                                                                              \
    {                                                                                                     \
        BENCH_AFFINE_CASE("dequantize_" name "_f32", bench_set_up_dequantize, QNT_FLOAT32, codes,         \
                          .columns = 32),                                                                 \
            .multiple = 32, .flags = BENCH_IN_CACHE                                                       \
    }

#define GIVEN(name, function, codes, z)                                                                \
    {                                                                                                  \
        BENCH_AFFINE_CASE(name, function, QNT_FLOAT32, codes, .zero_point = (z), BENCH_BLOCKS_OF(32)), \
            .multiple = 32, .flags = BENCH_IN_CACHE                                                    \
    }

#define INT4(name, real, length)                                                                 \
    {                                                                                            \
        DYNAMIC(name, real, QNT_INT4, .encoding.scheme = QNT_SYMMETRIC, BENCH_BLOCKS_OF(length), \
                .yardstick = true),                                                              \
            .variant = "block" #length, .multiple = (length), .flags = BENCH_IN_CACHE            \
    }

static const bench_case cases[] = {
    FORMAT("mxfp4", QNT_MXFP4, 0),
    FORMAT("mxfp8", QNT_MXFP8, BENCH_IN_CACHE),
    {BENCH_AFFINE_CASE("minmax_blocks_f32", bench_set_up_minmax, QNT_FLOAT32, QNT_INT8, BENCH_BLOCKS_OF(32)),
     .multiple = 32, .flags = BENCH_IN_CACHE},
    GIVEN("quantize_blocks_f32_i8", bench_set_up_quantize, QNT_INT8, 3),
    GIVEN("quantize_blocks_f32_u8", bench_set_up_quantize, QNT_UINT8, 125),
    GIVEN("dequantize_blocks_i8_f32", bench_set_up_dequantize, QNT_INT8, 3),
    GIVEN("dequantize_blocks_u8_f32", bench_set_up_dequantize, QNT_UINT8, 125),
    INT4("quantize_dynamic_f32_i4", QNT_FLOAT32, 16),
    INT4("quantize_dynamic_f32_i4", QNT_FLOAT32, 32),
    INT4("quantize_dynamic_f32_i4", QNT_FLOAT32, 128),
    INT4("quantize_dynamic_bf16_i4", QNT_BFLOAT16, 128),
    {DYNAMIC("quantize_dynamic_f32_u4", QNT_FLOAT32, QNT_UINT4, .encoding.granularity = QNT_PER_BLOCK,
             .encoding.block = 32, .columns = 128, .yardstick = true),
     .variant = "block32-axis0", .multiple = 128, .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(blocks, cases);
