/* One run of one kernel on generated inputs.
 *
 * Each kernel has a case, `void case_NAME(trial *t)` in verify/cases/FAMILY.c, that asks for buffers, fills
 * the inputs and calls t->kernels->NAME. The harness runs the same trial on scalar and on another tier, and
 * compares the outputs. So a case must depend on nothing but t->length and trial_random, make its inputs with
 * integer arithmetic, and call no library function except memcpy and memset: it also runs on bare metal.
 */
#ifndef VERIFY_TRIAL_H
#define VERIFY_TRIAL_H

#include "dispatch/dispatch.h"
#include "kernels/scalar.h"

enum {
    TRIAL_BUFFERS = 12,
    TRIAL_NOTES = 12,
    TRIAL_SLOT_BYTES = 1 << 20, /* a buffer may take all but 256 of these */
    TRIAL_LONGEST = 20000       /* the greatest t->length */
};

/* Memory from the host: page-aligned slots of TRIAL_SLOT_BYTES, each with an unmapped page on both sides. */
typedef struct trial_arena {
    uint8_t *slots[TRIAL_BUFFERS];
} trial_arena;

typedef enum trial_role { TRIAL_INPUT, TRIAL_OUTPUT, TRIAL_SCRATCH } trial_role;

typedef struct trial_buffer {
    const char *name;
    trial_role role;
    qnt_type type;
    size_t count;
    uint8_t *data;
} trial_buffer;

typedef struct trial_note {
    const char *name;
    double value;
} trial_note;

typedef struct trial {
    const qnt_kernels *kernels;
    size_t length; /* every one from 0 to a few hundred, then some in the thousands */

    /* The harness's own. */
    size_t number;
    uint64_t random_state;
    const trial_arena *arena;
    trial_buffer buffers[TRIAL_BUFFERS];
    size_t buffer_count;
    trial_note notes[TRIAL_NOTES];
    size_t note_count;
} trial;

typedef void trial_case(trial *t);

/* Buffers of a whole-byte type. From trial to trial they end at a guard page, start at one, or sit at each
 * byte offset from a cache line. A report shows the element of each input that is as long as the output. An
 * output that the kernel also reads may be filled by the case. The `aligned` forms are for typed pointers. */
void *trial_input(trial *t, const char *name, qnt_type type, size_t count);
void *trial_output(trial *t, const char *name, qnt_type type, size_t count);
void *trial_aligned_input(trial *t, const char *name, qnt_type type, size_t count);
void *trial_aligned_output(trial *t, const char *name, qnt_type type, size_t count);

/* On a 64-byte boundary, guarded but not compared: for what may differ between tiers, like packed weights. */
void *trial_scratch(trial *t, const char *name, size_t bytes);

/* Makes a kernel's return value an output. */
void trial_result(trial *t, const char *name, uint64_t value);

/* An argument worth printing beside a mismatch. */
void trial_mention(trial *t, const char *name, double value);

/* SplitMix64. Draw once in each statement: C leaves the order within an expression to the compiler. */
static inline uint64_t trial_random(trial *t) {
    uint64_t z = t->random_state += 0x9E3779B97F4A7C15U;
    z = (z ^ z >> 30) * 0xBF58476D1CE4E5B9U;
    z = (z ^ z >> 27) * 0x94D049BB133111EBU;
    return z ^ z >> 31;
}

/* For 0 < bound <= 2^32. */
static inline size_t trial_below(trial *t, uint64_t bound) { return (trial_random(t) >> 32) * bound >> 32; }
static inline bool trial_one_in(trial *t, uint64_t n) { return trial_below(t, n) == 0; }

static inline int32_t trial_between(trial *t, int32_t least, int32_t greatest) {
    return (int32_t)(least + (int64_t)trial_below(t, (uint64_t)((int64_t)greatest - least + 1)));
}

/* True in a few dozen trials, in every placement, all of which count towards the digest. A kernel that costs
 * hundreds of operations an element does its work only in those. */
static inline bool trial_is_one_of_few(const trial *t) { return t->number % 28 == 0; }

/* For the harness. */

size_t trial_count(void);
void trial_run(trial *t, trial_case *run, const qnt_kernels *kernels, const trial_arena *arena, uint64_t seed,
               size_t number);

static inline size_t trial_buffer_bytes(const trial_buffer *buffer) {
    return buffer->count * qnt_element_size(buffer->type);
}

/* Whether a byte near buffer `index` was overwritten, and its offset from the buffer's start. */
bool trial_find_overwrite(const trial *t, size_t index, ptrdiff_t *offset);

#endif
