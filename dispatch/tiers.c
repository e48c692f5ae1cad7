#include "dispatch/tiers.h"

#include "dispatch/cpu.h"
#include "dispatch/platform.h"

#define QNT_KERNEL_NAME(name) #name,
#define QNT_TIER_ROW(name)                                                                                  \
    {#name, QNT_PASTE(QNT_TIER_, QNT_CELL(parent, name)), QNT_PASTE(QNT_TIER_, QNT_CELL(vocabulary, name)), \
     QNT_CELL(features, name), (const char *const[]){QNT_CELL(overrides, name)(QNT_KERNEL_NAME) NULL}},

static const struct {
    const char *name;
    qnt_tier parent, vocabulary;
    uint32_t features;
    const char *const *overrides;
} tier_rows[] = {QNT_TIERS(QNT_TIER_ROW)};

const char *qnt_tier_name(qnt_tier tier) { return tier_rows[tier].name; }

bool qnt_tier_from_name(const char *name, qnt_tier *tier) {
    for (qnt_tier candidate = 0; candidate < QNT_TIER_COUNT; candidate++) {
        if (qnt_same_text(name, qnt_tier_name(candidate))) {
            *tier = candidate;
            return true;
        }
    }
    return false;
}

qnt_tier qnt_tier_vocabulary(qnt_tier tier) { return tier_rows[tier].vocabulary; }

qnt_tier qnt_code_tier(const char *kernel, qnt_tier tier) {
    for (; tier != tier_rows[tier].vocabulary; tier = tier_rows[tier].parent) {
        for (const char *const *own = tier_rows[tier].overrides; *own; own++) {
            if (qnt_same_text(*own, kernel))
                return tier;
        }
    }
    return tier;
}

qnt_tier_set qnt_tiers_for(uint32_t features) {
    qnt_tier_set tiers = 1U << QNT_TIER_scalar;
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        if (tiers >> tier_rows[tier].parent & 1 && !(tier_rows[tier].features & ~features))
            tiers |= 1U << tier;
    }
    return tiers;
}

qnt_tier_set qnt_detect_tiers(void) { return qnt_tiers_for(qnt_cpu_features()); }
