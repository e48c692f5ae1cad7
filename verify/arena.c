#include "verify/arena.h"

#include <pthread.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>

/* A multiple of every page size. Each slot has a guard of its own on both sides, so a fault names its slot.
 */
#define GUARD_BYTES ((size_t)1 << 16)
#define SLOT_STRIDE (TRIAL_SLOT_BYTES + 2 * GUARD_BYTES)

bool arena_map(trial_arena *arena, failure *why) {
    uint8_t *memory = mmap(NULL, TRIAL_BUFFERS * SLOT_STRIDE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED)
        return failed_errno(why, "cannot map memory for the trials");
    for (size_t slot = 0; slot < TRIAL_BUFFERS; slot++) {
        arena->slots[slot] = memory + slot * SLOT_STRIDE + GUARD_BYTES;
        if (mprotect(arena->slots[slot], TRIAL_SLOT_BYTES, PROT_READ | PROT_WRITE) != 0) {
            failed_errno(why, "cannot map memory for the trials");
            arena_unmap(arena);
            return false;
        }
    }
    return true;
}

void arena_unmap(trial_arena *arena) {
    if (arena->slots[0])
        munmap(arena->slots[0] - GUARD_BYTES, TRIAL_BUFFERS * SLOT_STRIDE);
    *arena = (trial_arena){0};
}

size_t arena_slot_near(const trial_arena *arena, const void *address) {
    return qnt_min_size(((uintptr_t)address - (uintptr_t)(arena->slots[0] - GUARD_BYTES)) / SLOT_STRIDE,
                        TRIAL_BUFFERS);
}

static _Thread_local sigjmp_buf *way_back;
static _Thread_local crash last_crash;

static void on_crash(int number, siginfo_t *info, void *context) {
    (void)context;
    if (!way_back) {
        signal(number, SIG_DFL);
        raise(number);
        return;
    }
    last_crash = (crash){number, info->si_addr};
    siglongjmp(*way_back, 1);
}

/* With SA_NODEFER nothing gets blocked, so each trial need not pay for saving the signal mask. */
static void catch_crashes(void) {
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_NODEFER};
    const int signals[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGTRAP};
    for (size_t i = 0; i < sizeof signals / sizeof signals[0]; i++)
        sigaction(signals[i], &action, NULL);
}

bool run_guarded(void (*work)(void *context), void *context, crash *how) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, catch_crashes);
    sigjmp_buf here;
    if (sigsetjmp(here, 0) != 0) {
        way_back = NULL;
        *how = last_crash;
        return false;
    }
    way_back = &here;
    work(context);
    way_back = NULL;
    return true;
}
