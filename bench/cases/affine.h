/* Set-ups for the general forms of quantkern/quantize.h. A case names one, with a bench_affine as config. */
#ifndef QNT_BENCH_CASES_AFFINE_H
#define QNT_BENCH_CASES_AFFINE_H

#include "bench/case.h"

typedef struct bench_affine {
    qnt_type real;
    qnt_encoding encoding; /* axis 0 is the rows and axis 1 the columns */
    size_t columns;        /* 0 for a single row; otherwise the case's `multiple` must be a multiple of it */
    int32_t zero_point;
    bench_data data;
    bool general;   /* never call the short form */
    bool yardstick; /* if no peer does this, time XNNPACK's plain quantize beside it */
} bench_affine;

#define BENCH_AFFINE(...) (&(const bench_affine){__VA_ARGS__})

/* The first fields of a case. The arguments after `codes` go on filling its bench_affine. */
#define BENCH_AFFINE_CASE(name, function, real_type, codes, ...) \
    .kernel = (name), .set_up = (function),                      \
    .config = BENCH_AFFINE(.real = (real_type), .encoding.type = (codes), __VA_ARGS__)

/* Layouts, for a bench_affine. */
#define BENCH_ROWS_OF(length) .encoding.granularity = QNT_PER_AXIS, .columns = (length)
#define BENCH_BLOCKS_OF(length) \
    .encoding.granularity = QNT_PER_BLOCK, .encoding.axis = 1, .encoding.block = (length), .columns = (length)
#define BENCH_COLUMNS(count) .encoding.granularity = QNT_PER_AXIS, .encoding.axis = 1, .columns = (count)

/* One size beyond the caches, for BENCH_ALL_CORES. */
extern const bench_size bench_all_cores_sizes[];

/* Per tensor between float32 and 8-bit codes, the short forms are the ones that are called. */
bench_call *bench_set_up_quantize(bench_job *job);
bench_call *bench_set_up_quantize_dynamic(bench_job *job);
bench_call *bench_set_up_dequantize(bench_job *job);
bench_call *bench_set_up_fake_quantize(bench_job *job);
bench_call *bench_set_up_minmax(bench_job *job);

#endif
