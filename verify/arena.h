/* A trial arena on a hosted system, and a way to survive touching its guard pages. */
#ifndef VERIFY_ARENA_H
#define VERIFY_ARENA_H

#include "support/failure.h"
#include "verify/trial.h"

bool arena_map(trial_arena *arena, failure *why);

/* Also takes a zeroed arena. */
void arena_unmap(trial_arena *arena);

/* The slot that holds the address or is guarded by its page, or TRIAL_BUFFERS if there is none. */
size_t arena_slot_near(const trial_arena *arena, const void *address);

typedef struct crash {
    int signal;
    const void *address;
} crash;

/* False if `work` crashed. Safe from several threads at once. */
bool run_guarded(void (*work)(void *context), void *context, crash *how);

#endif
