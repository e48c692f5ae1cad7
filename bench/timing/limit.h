/* The memory limit: the fastest way found to read and write a case's bytes while computing nothing. */
#ifndef QNT_BENCH_TIMING_LIMIT_H
#define QNT_BENCH_TIMING_LIMIT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct limit_method {
    size_t width;   /* an index into the vector widths that the CPU has */
    size_t streams; /* places in the buffers that advance together */
    bool bypass;    /* non-temporal stores */
} limit_method;

/* Both buffers start on a cache line. */
typedef struct limit_traffic {
    const uint8_t *input;
    uint8_t *output;
    size_t bytes_read, bytes_written;
    size_t mix;
    limit_method method;
} limit_traffic;

/* Sets `mix` and `method`, by trying every method once for each mix and order of size. */
void limit_tune(limit_traffic *traffic);

/* `traffic` is a tuned limit_traffic. */
void limit_repeat(const void *traffic, size_t calls);

/* Reads whole steps of 512 bytes, with the widest vectors. */
void limit_read(const uint8_t *input, size_t bytes, size_t streams);

#endif
