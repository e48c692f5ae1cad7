/* Every kernel with its case and its golden digest. Like the cases, this also runs on bare metal. */
#ifndef VERIFY_CATALOG_H
#define VERIFY_CATALOG_H

#include "verify/trial.h"

typedef struct catalog_kernel {
    const char *family, *name;
    trial_case *run;
} catalog_kernel;

extern const catalog_kernel catalog[];
extern const size_t catalog_size;

typedef struct digest_text {
    char hex[17];
} digest_text;

/* XXH3 over the kernel's outputs in a fixed set of trials. `t` holds the trial under way, should it crash. */
digest_text catalog_digest(const catalog_kernel *kernel, const qnt_kernels *kernels, const trial_arena *arena,
                           trial *t);

/* The committed digest, or NULL. */
const char *catalog_golden_digest(const catalog_kernel *kernel);

#endif
