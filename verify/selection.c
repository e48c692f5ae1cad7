#include "verify/selection.h"

#include <stdio.h>
#include <string.h>

#include "verify/tables.h"

bool select_one_table(verify_selection *selection, qnt_tier tier, bool emulated, failure *why) {
    selection->tables[0] = emulated ? emulated_kernels(tier) : runnable_kernels(tier);
    selection->table_count = 1;
    return selection->tables[0] || failed(why, "--isa %s: %sthis build has no emulation of that tier",
                                          qnt_tier_name(tier), emulated ? "" : "this CPU lacks it, and ");
}

bool select_all_tables(verify_selection *selection, bool native, bool emulated, failure *why) {
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        const qnt_kernels *kernels = native     ? qnt_native_kernels(tier)
                                     : emulated ? emulated_kernels(tier)
                                                : runnable_kernels(tier);
        if (kernels)
            selection->tables[selection->table_count++] = kernels;
    }
    return selection->table_count || failed(why, "--emulated: this build was made without SIMDe");
}

bool verify_wants(const verify_selection *selection, const catalog_kernel *kernel, qnt_tier tier) {
    char with_tier[128];
    snprintf(with_tier, sizeof with_tier, "%s/%s", kernel->name, qnt_tier_name(tier));
    return globs_allow(&selection->filters, kernel->family) ||
           globs_match(&selection->filters, kernel->name) || globs_match(&selection->filters, with_tier);
}

const catalog_kernel *kernel_named(const char *name) {
    const catalog_kernel *kernel = catalog;
    while (strcmp(kernel->name, name) != 0)
        kernel++;
    return kernel;
}

sweep_plan plan_sweep(const verify_selection *selection, const sweep *s) {
    const catalog_kernel *kernel = kernel_named(s->kernel);
    sweep_plan plan = {0};
    qnt_tier before = QNT_TIER_scalar;
    for (size_t i = 0; i < selection->table_count; i++) {
        const qnt_tier tier = selection->tables[i]->tier, code = qnt_code_tier(kernel->name, tier);
        if (code != before && verify_wants(selection, kernel, tier)) {
            plan.tiers[plan.tier_count++] = selection->tables[i];
            before = code;
        }
    }
    return plan;
}
