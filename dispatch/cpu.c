#include "dispatch/cpu.h"

#include <stddef.h>

#include "dispatch/tiers.h"

static bool has_all_bits(uint64_t value, uint64_t bits) { return (value & bits) == bits; }

uint32_t qnt_x86_features(qnt_x86_cpuid cpuid, uint64_t (*read_xcr0)(void)) {
    const uint32_t fma = 1U << 12, sse41 = 1U << 19, osxsave = 1U << 27, avx = 1U << 28, f16c = 1U << 29;
    const uint32_t avx2 = 1U << 5, avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    const uint32_t avx512_vnni = 1U << 11;
    const uint64_t ymm_state = 0x06, zmm_state = 0xE6;

    const uint64_t xcr0 = has_all_bits(cpuid.leaf1_ecx, osxsave) ? read_xcr0() : 0;
    uint32_t features = 0;
    if (has_all_bits(cpuid.leaf1_ecx, sse41))
        features |= QNT_CPU_SSE41;
    if (has_all_bits(cpuid.leaf1_ecx, avx | fma | f16c) && has_all_bits(cpuid.leaf7_ebx, avx2) &&
        has_all_bits(xcr0, ymm_state))
        features |= QNT_CPU_AVX2;
    if (has_all_bits(cpuid.leaf7_ebx, avx512_f_dq_bw_vl) && has_all_bits(xcr0, zmm_state))
        features |= QNT_CPU_AVX512;
    if (has_all_bits(cpuid.leaf7_ecx, avx512_vnni))
        features |= QNT_CPU_AVX512_VNNI;
    return features;
}

#if defined(QNT_ARCH_X86)
#include <cpuid.h>

static uint64_t read_own_xcr0(void) {
    uint32_t low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return (uint64_t)high << 32 | low;
}

uint32_t qnt_cpu_features(void) {
    qnt_x86_cpuid cpuid = {0};
    unsigned unused = 0;
    /* A leaf that the CPU lacks leaves its registers 0. */
    __get_cpuid(1, &unused, &unused, &cpuid.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &unused, &cpuid.leaf7_ebx, &cpuid.leaf7_ecx, &unused);
    return qnt_x86_features(cpuid, read_own_xcr0);
}

#elif defined(QNT_ARCH_ARM)

/* Only the operating system may read Arm's feature registers. OpenBSD has the header from 7.6 on. */
#if defined(__linux__) || ((defined(__FreeBSD__) || defined(__OpenBSD__)) && __has_include(<sys/auxv.h>))
#include <sys/auxv.h>

static bool has_dotprod(void) {
    const unsigned long hwcap_asimddp = 1UL << 20;
#ifdef __linux__
    return has_all_bits(getauxval(AT_HWCAP), hwcap_asimddp);
#else
    unsigned long hwcap = 0;
    return elf_aux_info(AT_HWCAP, &hwcap, sizeof hwcap) == 0 && has_all_bits(hwcap, hwcap_asimddp);
#endif
}

#elif defined(__NetBSD__)
#include <aarch64/armreg.h>
#include <sys/sysctl.h>

static bool has_dotprod(void) {
    struct aarch64_sysctl_cpu_id id;
    size_t size = sizeof id;
    return sysctlbyname("machdep.cpu0.cpu_id", &id, &size, NULL, 0) == 0 && (id.ac_aa64isar0 >> 44 & 15) != 0;
}

#elif defined(__APPLE__)
#include <sys/sysctl.h>

static bool has_dotprod(void) {
    int present = 0;
    size_t size = sizeof present;
    return sysctlbyname("hw.optional.arm.FEAT_DotProd", &present, &size, NULL, 0) == 0 && present;
}

#else
static bool has_dotprod(void) { return false; }
#endif

uint32_t qnt_cpu_features(void) { return QNT_CPU_NEON | (has_dotprod() ? QNT_CPU_DOTPROD : 0); }

#else

uint32_t qnt_cpu_features(void) { return 0; }

#endif
