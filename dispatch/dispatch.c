#include "dispatch/dispatch.h"

#include "dispatch/platform.h"
#include "quantkern/isa.h"

#define QNT_DECLARE_TABLE(tier) extern const qnt_kernels qnt_table_##tier;
QNT_TIERS(QNT_DECLARE_TABLE)

/* A build that leaves tiers out defines this as the qnt_tier_set that it has. */
#ifndef QNT_BUILT_TIERS
#define QNT_BUILT_TIERS UINT32_MAX
#endif
#define QNT_TABLE_IF_BUILT(name) (QNT_BUILT_TIERS >> QNT_TIER_##name & 1 ? &qnt_table_##name : NULL)

_Atomic(const qnt_kernels *) qnt_kernels_in_use;

/* Remembered because CPUID takes microseconds in a virtual machine. Racing threads store the same value. */
static qnt_tier_set supported_tiers(void) {
    static _Atomic qnt_tier_set remembered;
    qnt_tier_set tiers = atomic_load_explicit(&remembered, memory_order_relaxed);
    if (!tiers) {
        tiers = qnt_detect_tiers();
        atomic_store_explicit(&remembered, tiers, memory_order_relaxed);
    }
    return tiers;
}

const qnt_kernels *qnt_native_kernels(qnt_tier tier) {
#define QNT_TABLE_ROW(name) QNT_IF_NATIVE(name, [QNT_TIER_##name] = QNT_TABLE_IF_BUILT(name), )
    static const qnt_kernels *const tables[QNT_TIER_COUNT] = {QNT_TIERS(QNT_TABLE_ROW)};
    return supported_tiers() >> tier & 1 ? tables[tier] : NULL;
}

void qnt_use_kernels(const qnt_kernels *kernels) {
    atomic_store_explicit(&qnt_kernels_in_use, kernels, memory_order_release);
}

static qnt_status named_kernels(const char *name, const qnt_kernels **kernels) {
    qnt_tier tier = QNT_TIER_scalar;
    if (!qnt_tier_from_name(name, &tier))
        return QNT_ERROR_ISA_UNKNOWN;
    *kernels = qnt_native_kernels(tier);
    return *kernels ? QNT_OK : QNT_ERROR_ISA_UNSUPPORTED;
}

static qnt_status default_kernels(const qnt_kernels **kernels) {
    const char *name = qnt_platform_environment("QUANTKERN_ISA");
    if (name && *name)
        return named_kernels(name, kernels);
    qnt_tier best = QNT_TIER_COUNT - 1;
    while (!qnt_native_kernels(best))
        best--;
    *kernels = qnt_native_kernels(best);
    return QNT_OK;
}

qnt_status qnt_choose_kernels(const qnt_kernels **kernels) {
    const qnt_status status = default_kernels(kernels);
    const qnt_kernels *earlier = NULL;
    /* A qnt_set_isa that another thread got in first must not be undone. */
    if (status == QNT_OK && !atomic_compare_exchange_strong(&qnt_kernels_in_use, &earlier, *kernels))
        *kernels = earlier;
    return status;
}

qnt_status qnt_set_isa(const char *tier) {
    const qnt_kernels *kernels = NULL;
    const qnt_status status = tier ? named_kernels(tier, &kernels) : default_kernels(&kernels);
    if (status == QNT_OK)
        qnt_use_kernels(kernels);
    return status;
}

const char *qnt_isa(void) {
    const qnt_kernels *kernels = NULL;
    return qnt_active_kernels(&kernels) == QNT_OK ? qnt_tier_name(kernels->tier) : "none";
}

const char *qnt_supported_isa(size_t index) {
    for (qnt_tier tier = 0; tier < QNT_TIER_COUNT; tier++) {
        if (qnt_native_kernels(tier) && index-- == 0)
            return qnt_tier_name(tier);
    }
    return NULL;
}
