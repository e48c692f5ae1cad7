/* The memory that the jobs of one case and size share. It is mapped once and reused from case to case. */
#ifndef QNT_BENCH_BUFFERS_H
#define QNT_BENCH_BUFFERS_H

#include "bench/values.h"

enum { BENCH_MAX_BUFFERS = 12 };

typedef struct bench_buffer {
    uint8_t *data;
    size_t bytes;
    qnt_type type;
    bench_data fill;
} bench_buffer;

/* Buffers follow one another, so that the memory limit can be measured on the very same bytes. */
typedef struct bench_arena {
    uint8_t *mapping, *start;
    bench_buffer buffers[BENCH_MAX_BUFFERS];
    size_t count;  /* handed out since the last rewind */
    size_t filled; /* this many still hold what their entries say */
} bench_arena;

typedef struct bench_buffers {
    bench_arena inputs, outputs, sources;
    bench_values *values;
} bench_buffers;

/* The seed decides where in a page each arena starts. `values` is borrowed. */
bool bench_buffers_open(bench_buffers *buffers, bench_values *values, uint64_t seed);
void bench_buffers_close(bench_buffers *buffers);

/* Makes the next requests return the same addresses again. */
void bench_buffers_rewind(bench_buffers *buffers);

/* The next buffer, or NULL if it does not fit. With `values` it is filled; without, the caller writes it. */
const bench_buffer *bench_arena_take(bench_arena *arena, qnt_type type, size_t n, bool misaligned,
                                     bench_values *values, bench_data fill);

#endif
