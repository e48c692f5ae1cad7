#include "bench/buffers.h"

#include <sys/mman.h>

enum { LINE = 64, PAGE = 4096, HUGE_PAGE = 2 * BENCH_MI };

/* Address space only: pages are touched as cases need them. */
static const size_t arena_bytes = (size_t)768 * BENCH_MI;
static const size_t mapping_bytes = (size_t)768 * BENCH_MI + 2 * (size_t)HUGE_PAGE;

static uint8_t *round_up(uint8_t *address, size_t boundary) {
    return address + (-(uintptr_t)address & (boundary - 1));
}

static bool open_arena(bench_arena *arena, uint64_t random) {
    void *mapping =
        mmap(NULL, mapping_bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return false;
#ifdef MADV_HUGEPAGE
    /* Small pages land on cache sets by chance, which makes one run differ from the next. */
    madvise(mapping, mapping_bytes, MADV_HUGEPAGE);
#endif
    arena->mapping = mapping;
    arena->start = round_up(mapping, HUGE_PAGE) + random % (PAGE / LINE) * LINE;
    return true;
}

bool bench_buffers_open(bench_buffers *buffers, bench_values *values, uint64_t seed) {
    *buffers = (bench_buffers){.values = values};
    if (open_arena(&buffers->inputs, bench_random(seed)) &&
        open_arena(&buffers->outputs, bench_random(seed + 1)) && open_arena(&buffers->sources, 0))
        return true;
    bench_buffers_close(buffers);
    return false;
}

static void close_arena(bench_arena *arena) {
    if (arena->mapping)
        munmap(arena->mapping, mapping_bytes);
    arena->mapping = NULL;
}

void bench_buffers_close(bench_buffers *buffers) {
    close_arena(&buffers->inputs);
    close_arena(&buffers->outputs);
    close_arena(&buffers->sources);
}

void bench_buffers_rewind(bench_buffers *buffers) {
    buffers->inputs.count = buffers->outputs.count = buffers->sources.count = 0;
}

static bool same_contents(const bench_buffer *a, const bench_buffer *b) {
    return a->data == b->data && a->bytes == b->bytes && a->type == b->type && a->fill == b->fill;
}

const bench_buffer *bench_arena_take(bench_arena *arena, qnt_type type, size_t n, bool misaligned,
                                     bench_values *values, bench_data fill) {
    bench_buffer wanted = {.data = arena->start, .type = type, .fill = fill};
    const size_t index = arena->count;
    if (index == BENCH_MAX_BUFFERS || qnt_storage_size(type, n, &wanted.bytes) != QNT_OK)
        return NULL;
    if (index)
        wanted.data = round_up(arena->buffers[index - 1].data + arena->buffers[index - 1].bytes, LINE);
    if (misaligned)
        wanted.data += (qnt_type_describe(type)->bits + 7) / 8;
    if (wanted.bytes > arena_bytes || (size_t)(wanted.data - arena->start) > arena_bytes - wanted.bytes)
        return NULL;

    if (!values || index >= arena->filled || !same_contents(&arena->buffers[index], &wanted)) {
        if (arena->filled > index)
            arena->filled = index;
        if (values)
            bench_values_fill(values, type, fill, index, wanted.data, wanted.bytes);
        if (values && arena->filled == index)
            arena->filled++;
    }
    arena->buffers[arena->count++] = wanted;
    return &arena->buffers[index];
}
