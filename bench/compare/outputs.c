#include "bench/compare/outputs.h"

#include <stdlib.h>

#include "base/numbers.h"

static uint64_t bits_at(const uint8_t *data, size_t width, size_t i) {
    uint64_t bits = 0;
    memcpy(&bits, data + i * width / 8, (width + 7) / 8);
    return width < 8 ? bits >> (i * width % 8) & ((1U << width) - 1) : bits;
}

/* Numbers the values of a type in their order, so that neighbours differ by 1. */
static uint64_t rank_of(const qnt_type_info *type, uint64_t bits) {
    const uint64_t sign = (uint64_t)1 << (type->bits - 1);
    if (type->kind == QNT_KIND_INTEGER)
        return type->min < 0 ? bits ^ sign : bits;
    return bits & sign ? sign - 1 - (bits ^ sign) : bits | sign;
}

static double real_of(qnt_type type, uint64_t bits) {
    double wide = 0;
    memcpy(&wide, &bits, sizeof wide);
    return type == QNT_FLOAT64   ? wide
           : type == QNT_FLOAT32 ? qnt_f32_from_bits((uint32_t)bits)
           : type == QNT_FLOAT16 ? qnt_f32_from_f16((uint16_t)bits)
                                 : qnt_f32_from_bf16((uint16_t)bits);
}

static void add_distance(output_change *change, qnt_type type, uint64_t old, uint64_t new) {
    const qnt_type_info *info = qnt_type_describe(type);
    const uint64_t a = rank_of(info, old), b = rank_of(info, new);
    change->most_steps = fmax(change->most_steps, (double)(a > b ? a - b : b - a));
    if (info->kind != QNT_KIND_REAL)
        return;
    const double difference = fabs(real_of(type, new) - real_of(type, old));
    change->most_difference = fmax(change->most_difference, isnan(difference) ? INFINITY : difference);
    change->has_reals = true;
}

static void add_buffer(output_change *change, const bench_buffer *new, const uint8_t *old) {
    const qnt_type_info *info = qnt_type_describe(new->type);
    const bool blocks = info->kind == QNT_KIND_SELF_SCALED;
    const size_t width = blocks ? 8 : (size_t)info->bits, count = new->bytes * 8 / width;
    change->outputs += count;
    for (size_t i = 0; i < count; i++) {
        const uint64_t before = bits_at(old, width, i), after = bits_at(new->data, width, i);
        change->changed += before != after;
        if (before != after && !blocks)
            add_distance(change, new->type, before, after);
    }
}

static bool same_layout(const bench_arena *a, const bench_arena *b) {
    bool same = a->count == b->count;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->buffers[i].type == b->buffers[i].type && a->buffers[i].bytes == b->buffers[i].bytes;
    return same;
}

output_change measure_output_change(bench_task *old, bench_task *new) {
    const bench_arena *outputs = &new->outputs;
    output_change change = {.reshaped = !same_layout(&old->outputs, outputs)};
    const bench_buffer *last = &outputs->buffers[outputs->count - 1];
    const size_t extent = (size_t)(last->data - outputs->start) + last->bytes;
    uint8_t *before = change.reshaped ? NULL : malloc(extent + 1);
    if (!before)
        return change;
    uint64_t digest = 0;
    bench_task_check(old, &digest);
    memcpy(before, outputs->start, extent);
    bench_task_check(new, &digest);
    for (const bench_buffer *buffer = outputs->buffers; buffer <= last; buffer++)
        add_buffer(&change, buffer, before + (buffer->data - outputs->start));
    free(before);
    return change;
}
