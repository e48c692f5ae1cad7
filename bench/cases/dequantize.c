#include "bench/cases/affine.h"

#define DEQUANTIZE(name, ...) BENCH_AFFINE_CASE(name, bench_set_up_dequantize, __VA_ARGS__)
#define I8_F32(name, ...) DEQUANTIZE(name, QNT_FLOAT32, QNT_INT8, __VA_ARGS__)

/* Both kernels of a pair of types. */
#define PAIR(types, codes, real, z, case_flags)                                                      \
    {DEQUANTIZE("dequantize_" types, real, codes, .zero_point = (z)), .flags = (case_flags)}, {      \
        DEQUANTIZE("dequantize_columns_" types, real, codes, .zero_point = (z), BENCH_COLUMNS(256)), \
            .multiple = 256, .flags = BENCH_IN_CACHE                                                 \
    }

static const bench_case cases[] = {
    {I8_F32("dequantize_i8_f32", .zero_point = 3), .flags = BENCH_HEADLINE},
    {I8_F32("dequantize_i8_f32", .zero_point = 0), .variant = "zp0", .flags = BENCH_IN_CACHE},
    {I8_F32("dequantize_i8_f32", BENCH_ROWS_OF(256)), .variant = "rows256", .multiple = 256},
    {I8_F32("dequantize_i8_f32", BENCH_ROWS_OF(3)), .variant = "rows3", .multiple = 3,
     .flags = BENCH_AWKWARD},
    {I8_F32("dequantize_i8_f32", BENCH_ROWS_OF(9)), .variant = "rows9", .multiple = 9,
     .flags = BENCH_AWKWARD},
    {I8_F32("dequantize_i8_f32", .zero_point = 3), .variant = "all-cores", .sizes = bench_all_cores_sizes,
     .flags = BENCH_ALL_CORES},
    {I8_F32("dequantize_columns_i8_f32", BENCH_COLUMNS(256)), .multiple = 256},
    {I8_F32("dequantize_columns_i8_f32", BENCH_COLUMNS(3)), .variant = "columns3", .multiple = 3,
     .flags = BENCH_AWKWARD},
    {I8_F32("dequantize_columns_i8_f32", BENCH_COLUMNS(9)), .variant = "columns9", .multiple = 9,
     .flags = BENCH_AWKWARD},
    PAIR("u8_f32", QNT_UINT8, QNT_FLOAT32, 125, 0),
    PAIR("i8_f16", QNT_INT8, QNT_FLOAT16, 3, 0),
    PAIR("u8_f16", QNT_UINT8, QNT_FLOAT16, 125, BENCH_IN_CACHE),
    PAIR("i8_bf16", QNT_INT8, QNT_BFLOAT16, 3, 0),
    PAIR("u8_bf16", QNT_UINT8, QNT_BFLOAT16, 125, BENCH_IN_CACHE),
    PAIR("i16_f32", QNT_INT16, QNT_FLOAT32, 3, BENCH_IN_CACHE),
    PAIR("u16_f32", QNT_UINT16, QNT_FLOAT32, 32765, BENCH_IN_CACHE),
    PAIR("i32_f32", QNT_INT32, QNT_FLOAT32, 0, BENCH_IN_CACHE),
};
BENCH_FAMILY(dequantize, cases);
