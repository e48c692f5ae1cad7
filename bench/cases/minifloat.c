#include "bench/cases/affine.h"

#define QUANTIZE(name, ...) BENCH_AFFINE_CASE(name, bench_set_up_quantize, __VA_ARGS__)
#define DEQUANTIZE(name, ...) BENCH_AFFINE_CASE(name, bench_set_up_dequantize, __VA_ARGS__)

/* The four kernels of a type. */
#define TYPE(name, codes, case_flags)                                                                     \
    {QUANTIZE("quantize_f32_" name, QNT_FLOAT32, codes, .yardstick = true), .flags = (case_flags)},       \
        {DEQUANTIZE("dequantize_" name "_f32", QNT_FLOAT32, codes, .columns = 0), .flags = (case_flags)}, \
        {QUANTIZE("quantize_columns_f32_" name, QNT_FLOAT32, codes, BENCH_COLUMNS(256)), .multiple = 256, \
         .flags = BENCH_IN_CACHE},                                                                        \
    {                                                                                                     \
        DEQUANTIZE("dequantize_columns_" name "_f32", QNT_FLOAT32, codes, BENCH_COLUMNS(256)),            \
            .multiple = 256, .flags = BENCH_IN_CACHE                                                      \
    }

static const bench_case cases[] = {
    TYPE("e4m3", QNT_FLOAT8_E4M3FN, 0),
    TYPE("e5m2", QNT_FLOAT8_E5M2, BENCH_IN_CACHE),
    TYPE("e2m1", QNT_FLOAT4_E2M1FN, BENCH_IN_CACHE),
    {QUANTIZE("quantize_bf16_e4m3", QNT_BFLOAT16, QNT_FLOAT8_E4M3FN, .columns = 0), .flags = BENCH_IN_CACHE},
    {DEQUANTIZE("dequantize_e4m3_bf16", QNT_BFLOAT16, QNT_FLOAT8_E4M3FN, .columns = 0),
     .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(minifloat, cases);
