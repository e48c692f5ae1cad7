#include "dispatch/cpu.h"

#include <stddef.h>

#include "dispatch/tiers.h"

static bool has_all_bits(uint64_t value, uint64_t bits) { return (value & bits) == bits; }

uint32_t qnt_x86_features(qnt_x86_cpuid cpuid, uint64_t (*read_xcr0)(void)) {
    const uint32_t fma = 1U << 12, sse41 = 1U << 19, osxsave = 1U << 27, avx = 1U << 28, f16c = 1U << 29;
    const uint32_t avx2 = 1U << 5, avx512_f_dq_bw_vl = 1U << 16 | 1U << 17 | 1U << 30 | 1U << 31;
    const uint32_t avx512_vnni = 1U << 11, avx_vnni = 1U << 4;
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
    if (has_all_bits(cpuid.leaf7_1_eax, avx_vnni))
        features |= QNT_CPU_AVX_VNNI;
    return features;
}

#if defined(__APPLE__) && (defined(QNT_ARCH_X86) || defined(QNT_ARCH_ARM))
#include <stdlib.h>
#include <sys/sysctl.h>

static bool darwin_offers(const char *name) {
    int present = 0;
    size_t size = sizeof present;
    return sysctlbyname(name, &present, &size, NULL, 0) == 0 && present;
}
#endif

#if defined(QNT_ARCH_X86)
#include <cpuid.h>

#ifdef __APPLE__
/* Before Darwin 21.3, which is macOS 12.2, a signal can corrupt AVX-512's mask registers. */
static bool darwin_keeps_masks(void) {
    char release[32] = "", *dot = NULL;
    size_t size = sizeof release - 1;
    if (sysctlbyname("kern.osrelease", release, &size, NULL, 0) != 0)
        return false;
    const long major = strtol(release, &dot, 10);
    return major > 21 || (major == 21 && *dot == '.' && strtol(dot + 1, NULL, 10) >= 3);
}
#endif

static uint64_t read_own_xcr0(void) {
    uint32_t low = 0, high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
#ifdef __APPLE__
    /* A thread gets AVX-512's state at its first such instruction, so XCR0 does not tell. */
    const uint32_t avx512_state = 0xE0;
    low = darwin_offers("hw.optional.avx512f") && darwin_keeps_masks() ? low | avx512_state
                                                                       : low & ~avx512_state;
#endif
    return (uint64_t)high << 32 | low;
}

uint32_t qnt_cpu_features(void) {
    qnt_x86_cpuid cpuid = {0};
    unsigned unused = 0, last_subleaf = 0;
    /* A leaf that the CPU lacks leaves its registers 0. */
    __get_cpuid(1, &unused, &unused, &cpuid.leaf1_ecx, &unused);
    __get_cpuid_count(7, 0, &last_subleaf, &cpuid.leaf7_ebx, &cpuid.leaf7_ecx, &unused);
    if (last_subleaf >= 1)
        __get_cpuid_count(7, 1, &cpuid.leaf7_1_eax, &unused, &unused, &unused);
    return qnt_x86_features(cpuid, read_own_xcr0);
}

#elif defined(QNT_ARCH_ARM)

static uint32_t arm_features(bool dotprod, bool i8mm) {
    return QNT_CPU_NEON | (dotprod ? QNT_CPU_DOTPROD : 0) | (i8mm ? QNT_CPU_I8MM : 0);
}

/* Only the operating system may read Arm's feature registers. OpenBSD has the header from 7.6 on. */
#if defined(__linux__) || ((defined(__FreeBSD__) || defined(__OpenBSD__)) && __has_include(<sys/auxv.h>))
#include <sys/auxv.h>

static bool has_hwcap(int word, int bit) {
#ifdef __linux__
    return getauxval((unsigned long)word) >> bit & 1;
#else
    unsigned long hwcap = 0;
    return elf_aux_info(word, &hwcap, sizeof hwcap) == 0 && hwcap >> bit & 1;
#endif
}

uint32_t qnt_cpu_features(void) { return arm_features(has_hwcap(AT_HWCAP, 20), has_hwcap(AT_HWCAP2, 13)); }

#elif defined(__NetBSD__)
#include <aarch64/armreg.h>
#include <sys/sysctl.h>

uint32_t qnt_cpu_features(void) {
    struct aarch64_sysctl_cpu_id id;
    size_t size = sizeof id;
    const bool known = sysctlbyname("machdep.cpu0.cpu_id", &id, &size, NULL, 0) == 0;
    return arm_features(known && id.ac_aa64isar0 >> 44 & 15, known && id.ac_aa64isar1 >> 52 & 15);
}

#elif defined(__APPLE__)

uint32_t qnt_cpu_features(void) {
    return arm_features(darwin_offers("hw.optional.arm.FEAT_DotProd"),
                        darwin_offers("hw.optional.arm.FEAT_I8MM"));
}

#elif defined(_WIN32)

/* In place of windows.h, whose macros would reach all of the single file. */
__declspec(dllimport) int IsProcessorFeaturePresent(unsigned long feature);

/* Older releases report the matrix instructions only as part of SVE, which implies NEON's. */
uint32_t qnt_cpu_features(void) {
    const unsigned long dotprod = 43, sve_i8mm = 57, i8mm = 66;
    return arm_features(IsProcessorFeaturePresent(dotprod),
                        IsProcessorFeaturePresent(i8mm) || IsProcessorFeaturePresent(sve_i8mm));
}

#else

uint32_t qnt_cpu_features(void) { return arm_features(false, false); }

#endif

#elif defined(QNT_ARCH_WASM)

uint32_t qnt_cpu_features(void) { return QNT_CPU_SIMD128; }

#else

uint32_t qnt_cpu_features(void) { return 0; }

#endif
