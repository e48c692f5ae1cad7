/* Which kernels and tiers are verified. */
#ifndef VERIFY_SELECTION_H
#define VERIFY_SELECTION_H

#include "support/failure.h"
#include "support/globs.h"
#include "verify/catalog.h"
#include "verify/exhaustive/sweep.h"

typedef struct verify_selection {
    string_list filters;
    const qnt_kernels *tables[QNT_TIER_COUNT];
    size_t table_count;
} verify_selection;

/* Unless a flag says otherwise, a table is native if this CPU has the tier, and emulated if not. */
bool select_one_table(verify_selection *selection, qnt_tier tier, bool emulated, failure *why);
bool select_all_tables(verify_selection *selection, bool native, bool emulated, failure *why);

/* Whether the filters name the kernel's family, the kernel, or KERNEL/TIER. */
bool verify_wants(const verify_selection *selection, const catalog_kernel *kernel, qnt_tier tier);

/* The selected tiers, less scalar and any that only borrows the code of the one before. */
sweep_plan plan_sweep(const verify_selection *selection, const sweep *s);

const catalog_kernel *kernel_named(const char *name); /* which must be in the catalog */

#endif
