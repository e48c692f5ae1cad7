/* The data that inputs are filled with. */
#ifndef QNT_BENCH_VALUES_H
#define QNT_BENCH_VALUES_H

#include "bench/case.h"

/* Zero-initialise for normal values. */
typedef struct bench_values {
    const float *given; /* a real tensor's values, repeated to any length */
    size_t count;
    float magnitude;
} bench_values;

/* Generates the normal values now, and not on first use, so that forked processes share them. */
void bench_values_prepare(void);

/* False if no value is finite. */
bool bench_values_use(bench_values *values, const float *given, size_t count);

float bench_values_magnitude(const bench_values *values);

/* Buffers of one `stream` get the same data. `type` must be real unless `data` is BENCH_BITS. */
void bench_values_fill(const bench_values *values, qnt_type type, bench_data data, size_t stream,
                       void *buffer, size_t bytes);

#endif
