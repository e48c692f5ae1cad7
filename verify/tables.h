/* The kernel tables that this program can run: native ones, and SIMDe builds of the rest. */
#ifndef VERIFY_TABLES_H
#define VERIFY_TABLES_H

#include "dispatch/dispatch.h"

/* NULL if the program was built without it. */
const qnt_kernels *emulated_kernels(qnt_tier tier);

/* The native table if this CPU has the tier, or else the emulated one, or else NULL. */
const qnt_kernels *runnable_kernels(qnt_tier tier);

/* Such as "avx2" or "neon (emulated)". Use it as table_label(kernels).text. */
typedef struct label_text {
    char text[32];
} label_text;
label_text table_label(const qnt_kernels *kernels);

#endif
