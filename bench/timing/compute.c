/* Stored runs are compared by this loop's time, so it must never change. */
#include "bench/timing/compute.h"

#include <stdint.h>

enum { STEPS = 1024 };

/* The empty asm keeps a compiler from folding or vectorising the steps. */
#define STEP(x)                       \
    (x) = ((x) << 5 | (x) >> 27) + i; \
    __asm__ volatile("" : "+r"(x))

/* Eight independent chains fill the core as a kernel does, so a busy sibling thread slows this too. */
void compute_repeat(const void *unused, size_t calls) {
    (void)unused;
    uint32_t a = 1, b = 2, c = 3, d = 4, e = 5, f = 6, g = 7, h = 8;
    while (calls--) {
        for (uint32_t i = 0; i < STEPS; i++) {
            STEP(a);
            STEP(b);
            STEP(c);
            STEP(d);
            STEP(e);
            STEP(f);
            STEP(g);
            STEP(h);
        }
    }
}
