#include "verify/tables.h"

#include <stdio.h>

#include "emulated_tiers.h"

#define DECLARE_EMULATED_TABLE(tier) extern const qnt_kernels qnt_table_emulated_##tier;
EMULATED_TIERS(DECLARE_EMULATED_TABLE)

const qnt_kernels *emulated_kernels(qnt_tier tier) {
#define EMULATED_TABLE_ROW(name) [QNT_TIER_##name] = &qnt_table_emulated_##name,
    static const qnt_kernels *const tables[QNT_TIER_COUNT] = {[QNT_TIER_scalar] = NULL,
                                                              EMULATED_TIERS(EMULATED_TABLE_ROW)};
    return tables[tier];
}

const qnt_kernels *runnable_kernels(qnt_tier tier) {
    const qnt_kernels *native = qnt_native_kernels(tier);
    return native ? native : emulated_kernels(tier);
}

label_text table_label(const qnt_kernels *kernels) {
    label_text label;
    snprintf(label.text, sizeof label.text, "%s%s", qnt_tier_name(kernels->tier),
             kernels->emulated ? " (emulated)" : "");
    return label;
}
