#include "bench/cases/affine.h"

#define QUANTIZE(name, ...) BENCH_AFFINE_CASE(name, bench_set_up_quantize, __VA_ARGS__)
#define DYNAMIC(name, ...) BENCH_AFFINE_CASE(name, bench_set_up_quantize_dynamic, __VA_ARGS__)
#define F32_I8(name, ...) QUANTIZE(name, QNT_FLOAT32, QNT_INT8, __VA_ARGS__)

/* Both kernels of a pair of types. */
#define PAIR(types, real, codes, z, case_flags)                                                  \
    {QUANTIZE("quantize_" types, real, codes, .zero_point = (z)), .flags = (case_flags)}, {      \
        QUANTIZE("quantize_columns_" types, real, codes, .zero_point = (z), BENCH_COLUMNS(256)), \
            .multiple = 256, .flags = BENCH_IN_CACHE                                             \
    }

static const bench_size short_calls[] = {{"77", .dims = {77}}, {"1001", .dims = {1001}}, {0}};

static const bench_case cases[] = {
    {F32_I8("quantize_f32_i8", .zero_point = 3), .flags = BENCH_HEADLINE},
    {F32_I8("quantize_f32_i8", .zero_point = 3), .variant = "short", .sizes = short_calls},
    {F32_I8("quantize_f32_i8", .zero_point = 3, .general = true), .variant = "general", .sizes = short_calls},
    {F32_I8("quantize_f32_i8", .zero_point = 0), .variant = "zp0"},
    {F32_I8("quantize_f32_i8", .zero_point = 3, .encoding.reciprocal = true), .variant = "reciprocal"},
    {F32_I8("quantize_f32_i8", .zero_point = 3, .encoding.ties = QNT_TIES_AWAY), .variant = "away",
     .flags = BENCH_IN_CACHE},
    {F32_I8("quantize_f32_i8", .encoding.scheme = QNT_SYMMETRIC), .variant = "symmetric",
     .flags = BENCH_IN_CACHE},
    {F32_I8("quantize_f32_i8", BENCH_ROWS_OF(256), .yardstick = true), .variant = "rows256", .multiple = 256},
    {F32_I8("quantize_f32_i8", BENCH_ROWS_OF(3)), .variant = "rows3", .multiple = 3, .flags = BENCH_AWKWARD},
    {F32_I8("quantize_f32_i8", BENCH_ROWS_OF(9)), .variant = "rows9", .multiple = 9, .flags = BENCH_AWKWARD},
    {F32_I8("quantize_f32_i8", .zero_point = 3), .variant = "all-cores", .sizes = bench_all_cores_sizes,
     .flags = BENCH_ALL_CORES},
    {F32_I8("quantize_columns_f32_i8", BENCH_COLUMNS(256), .yardstick = true), .multiple = 256},
    {F32_I8("quantize_columns_f32_i8", BENCH_COLUMNS(3)), .variant = "columns3", .multiple = 3,
     .flags = BENCH_AWKWARD},
    {F32_I8("quantize_columns_f32_i8", BENCH_COLUMNS(9)), .variant = "columns9", .multiple = 9,
     .flags = BENCH_AWKWARD},
    PAIR("f32_u8", QNT_FLOAT32, QNT_UINT8, 125, 0),
    PAIR("f16_i8", QNT_FLOAT16, QNT_INT8, 3, 0),
    PAIR("f16_u8", QNT_FLOAT16, QNT_UINT8, 125, BENCH_IN_CACHE),
    PAIR("bf16_i8", QNT_BFLOAT16, QNT_INT8, 3, 0),
    PAIR("bf16_u8", QNT_BFLOAT16, QNT_UINT8, 125, BENCH_IN_CACHE),
    PAIR("f32_i16", QNT_FLOAT32, QNT_INT16, 3, BENCH_IN_CACHE),
    PAIR("f32_u16", QNT_FLOAT32, QNT_UINT16, 32765, BENCH_IN_CACHE),
    PAIR("f32_i32", QNT_FLOAT32, QNT_INT32, 0, BENCH_IN_CACHE),
    {DYNAMIC("quantize_dynamic_f32_u8", QNT_FLOAT32, QNT_UINT8, .yardstick = true)},
    {DYNAMIC("quantize_dynamic_f32_i8", QNT_FLOAT32, QNT_INT8, BENCH_ROWS_OF(256), .yardstick = true),
     .variant = "rows256", .multiple = 256},
};
BENCH_FAMILY(quantize, cases);
