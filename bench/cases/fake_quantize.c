#include "bench/cases/affine.h"

#define FAKE(name, ...) \
    BENCH_AFFINE_CASE(name, bench_set_up_fake_quantize, QNT_FLOAT32, QNT_INT8, __VA_ARGS__)

static const bench_case cases[] = {
    {FAKE("fake_quantize_f32", .zero_point = 3, .yardstick = true)},
    {FAKE("fake_quantize_f32", BENCH_ROWS_OF(256)), .variant = "rows256", .multiple = 256,
     .flags = BENCH_IN_CACHE},
    {FAKE("fake_quantize_f32", BENCH_ROWS_OF(9)), .variant = "rows9", .multiple = 9, .flags = BENCH_AWKWARD},
    {FAKE("fake_quantize_columns_f32", BENCH_COLUMNS(256)), .multiple = 256, .flags = BENCH_IN_CACHE},
    {FAKE("fake_quantize_columns_f32", BENCH_COLUMNS(3)), .variant = "columns3", .multiple = 3,
     .flags = BENCH_AWKWARD},
};
BENCH_FAMILY(fake_quantize, cases);
