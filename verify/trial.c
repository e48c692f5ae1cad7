#include "verify/trial.h"

enum {
    CACHE_LINE = 64,
    MARGIN = 64, /* bytes watched on each side of a buffer */
    FILLER = 0xA5,
    SHORT_LENGTHS = 4 * 64 + 45, /* past four turns of the widest loop */
    /* Each length comes once in each placement. */
    LENGTH_TRIALS = 3 * SHORT_LENGTHS,
    LONG_TRIALS = 3 * 16
};

typedef enum placement { AT_END, AT_START, AT_OFFSET } placement;

size_t trial_count(void) { return LENGTH_TRIALS + LONG_TRIALS; }

void trial_run(trial *t, trial_case *run, const qnt_kernels *kernels, const trial_arena *arena, uint64_t seed,
               size_t number) {
    *t = (trial){.kernels = kernels, .number = number, .random_state = seed, .arena = arena};
    t->random_state = trial_random(t) + number * 0x632BE59BD9B4E019U;
    if (number < LENGTH_TRIALS)
        t->length = number / 3;
    else if (number % 16 == 0)
        t->length = TRIAL_LONGEST - trial_below(t, 1000);
    else
        t->length = 2600 + trial_below(t, 2600);
    run(t);
}

static size_t offset_in_slot(const trial *t, size_t bytes, size_t alignment) {
    /* Neighbouring buffers step through the offsets at different rates, so their relative offsets vary too.
     */
    const size_t misalignment = t->number / 3 * (2 * t->buffer_count + 1) % CACHE_LINE;
    switch ((placement)(t->number % 3)) {
    case AT_END: return (TRIAL_SLOT_BYTES - bytes) / alignment * alignment;
    case AT_START: return 0;
    default: return MARGIN + misalignment / alignment * alignment;
    }
}

/* The watched bytes, as offsets in the slot. */
static size_t watch_begin(size_t offset) { return offset < MARGIN ? 0 : offset - MARGIN; }
static size_t watch_end(size_t offset, size_t bytes) {
    return qnt_min_size(offset + bytes + MARGIN, TRIAL_SLOT_BYTES);
}

static void *place(trial *t, trial_buffer buffer, size_t alignment) {
    const size_t bytes = trial_buffer_bytes(&buffer);
    if (t->buffer_count == TRIAL_BUFFERS || bytes > TRIAL_SLOT_BYTES - 4 * MARGIN)
        __builtin_trap();
    uint8_t *slot = t->arena->slots[t->buffer_count];
    const size_t offset = offset_in_slot(t, bytes, alignment);
    memset(slot + watch_begin(offset), FILLER, watch_end(offset, bytes) - watch_begin(offset));
    buffer.data = slot + offset;
    t->buffers[t->buffer_count++] = buffer;
    return buffer.data;
}

void *trial_input(trial *t, const char *name, qnt_type type, size_t count) {
    return place(t, (trial_buffer){name, TRIAL_INPUT, type, count, NULL}, 1);
}

void *trial_output(trial *t, const char *name, qnt_type type, size_t count) {
    return place(t, (trial_buffer){name, TRIAL_OUTPUT, type, count, NULL}, 1);
}

void *trial_aligned_input(trial *t, const char *name, qnt_type type, size_t count) {
    return place(t, (trial_buffer){name, TRIAL_INPUT, type, count, NULL}, qnt_element_size(type));
}

void *trial_aligned_output(trial *t, const char *name, qnt_type type, size_t count) {
    return place(t, (trial_buffer){name, TRIAL_OUTPUT, type, count, NULL}, qnt_element_size(type));
}

void *trial_scratch(trial *t, const char *name, size_t bytes) {
    return place(t, (trial_buffer){name, TRIAL_SCRATCH, QNT_UINT8, bytes, NULL}, CACHE_LINE);
}

void trial_result(trial *t, const char *name, uint64_t value) {
    memcpy(trial_output(t, name, QNT_INT32, 2), &value, sizeof value);
}

void trial_mention(trial *t, const char *name, double value) {
    if (t->note_count < TRIAL_NOTES)
        t->notes[t->note_count++] = (trial_note){name, value};
}

bool trial_find_overwrite(const trial *t, size_t index, ptrdiff_t *offset) {
    const uint8_t *slot = t->arena->slots[index];
    const size_t start = (size_t)(t->buffers[index].data - slot),
                 bytes = trial_buffer_bytes(&t->buffers[index]);
    for (size_t at = watch_begin(start); at < watch_end(start, bytes); at++) {
        at += at == start ? bytes : 0;
        if (at < TRIAL_SLOT_BYTES && slot[at] != FILLER) {
            *offset = (ptrdiff_t)at - (ptrdiff_t)start;
            return true;
        }
    }
    return false;
}
