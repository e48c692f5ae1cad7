/* verify/arena.h without guard pages or signals. The margins still show a stray write, and a trap ends the
 * program. Stray reads are left to the SIMDe build. */
#include "verify/arena.h"

#include <stdlib.h>

/* mismatch.c names signals, and WASI has none. */
char *strsignal(int number) {
    (void)number;
    return "a trap";
}

bool arena_map(trial_arena *arena, failure *why) {
    uint8_t *memory = aligned_alloc(4096, (size_t)TRIAL_BUFFERS * TRIAL_SLOT_BYTES);
    if (!memory)
        return failed_errno(why, "cannot allocate memory for the trials");
    for (size_t slot = 0; slot < TRIAL_BUFFERS; slot++)
        arena->slots[slot] = memory + slot * TRIAL_SLOT_BYTES;
    return true;
}

void arena_unmap(trial_arena *arena) {
    free(arena->slots[0]);
    *arena = (trial_arena){0};
}

size_t arena_slot_near(const trial_arena *arena, const void *address) {
    return qnt_min_size(((uintptr_t)address - (uintptr_t)arena->slots[0]) / TRIAL_SLOT_BYTES, TRIAL_BUFFERS);
}

bool run_guarded(void (*work)(void *context), void *context, crash *how) {
    (void)how;
    work(context);
    return true;
}
