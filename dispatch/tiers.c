#include "dispatch/tiers.h"

#include "dispatch/platform.h"

#ifdef QNT_ARCH_X86
#include <cpuid.h>
#endif

const char *qnt_tier_name(qnt_tier tier) {
#define QNT_TIER_NAME_ROW(name) [QNT_TIER_##name] = #name,
    static const char *const names[] = {QNT_TIER_NAME_ROW(scalar) QNT_VECTOR_TIERS(QNT_TIER_NAME_ROW)};
    return names[tier];
}

bool qnt_tier_from_name(const char *name, qnt_tier *tier) {
    for (qnt_tier candidate = 0; candidate < QNT_TIER_COUNT; candidate++) {
        if (qnt_same_text(name, qnt_tier_name(candidate))) {
            *tier = candidate;
            return true;
        }
    }
    return false;
}

static bool has_all_bits(uint64_t value, uint64_t bits) { return (value & bits) == bits; }

qnt_tier_set qnt_x86_tiers(qnt_x86_cpuid cpuid, uint64_t (*read_xcr0)(void)) {
    const uint32_t fma = 1U << 12, sse41 = 1U << 19, osxsave = 1U << 27, avx = 1U << 28, f16c = 1U << 29;
    const uint32_t avx2 = 1U << 5, avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    const uint32_t avx512_vnni = 1U << 11;
    const uint64_t ymm_state = 0x06, zmm_state = 0xE6;

    const uint64_t xcr0 = has_all_bits(cpuid.leaf1_ecx, osxsave) ? read_xcr0() : 0;
    const bool on_sse4 = has_all_bits(cpuid.leaf1_ecx, sse41);
    const bool on_avx2 = on_sse4 && has_all_bits(cpuid.leaf1_ecx, avx | fma | f16c) &&
                         has_all_bits(cpuid.leaf7_ebx, avx2) && has_all_bits(xcr0, ymm_state);
    const bool on_avx512 =
        on_avx2 && has_all_bits(cpuid.leaf7_ebx, avx512_f_dq_bw_vl) && has_all_bits(xcr0, zmm_state);
    const bool on_vnni = on_avx512 && has_all_bits(cpuid.leaf7_ecx, avx512_vnni);
    return 1U << QNT_TIER_scalar | (qnt_tier_set)on_sse4 << QNT_TIER_sse4 |
           (qnt_tier_set)on_avx2 << QNT_TIER_avx2 | (qnt_tier_set)on_avx512 << QNT_TIER_avx512 |
           (qnt_tier_set)on_vnni << QNT_TIER_avx512vnni;
}

#if defined(QNT_ARCH_X86)

static uint64_t read_own_xcr0(void) {
    uint32_t low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}

qnt_tier_set qnt_detect_tiers(void) {
    qnt_x86_cpuid cpuid = {0};
    unsigned unused = 0;
    /* A leaf that the CPU lacks leaves its registers 0. */
    __get_cpuid(1, &unused, &unused, &cpuid.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &unused, &cpuid.leaf7_ebx, &cpuid.leaf7_ecx, &unused);
    return qnt_x86_tiers(cpuid, read_own_xcr0);
}

#elif defined(QNT_ARCH_ARM)

qnt_tier_set qnt_detect_tiers(void) {
    return 1U << QNT_TIER_scalar | 1U << QNT_TIER_neon |
           (qnt_tier_set)qnt_platform_has_dotprod() << QNT_TIER_neondot;
}

#else

qnt_tier_set qnt_detect_tiers(void) { return 1U << QNT_TIER_scalar; }

#endif
