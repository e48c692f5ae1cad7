/* The tiers, and which of them a CPU can run. */
#ifndef QNT_DISPATCH_TIERS_H
#define QNT_DISPATCH_TIERS_H

#include <stdbool.h>
#include <stdint.h>

#if defined(__GNUC__) && defined(__x86_64__)
#define QNT_ARCH_X86 1
#define QNT_NATIVE_TIERS(X) X(scalar) X(sse4) X(avx2) X(avx512) X(avx512vnni)
#elif defined(__GNUC__) && defined(__aarch64__) && !defined(__AARCH64EB__)
#define QNT_ARCH_ARM 1
#define QNT_NATIVE_TIERS(X) X(scalar) X(neon) X(neondot)
#else
#define QNT_NATIVE_TIERS(X) X(scalar)
#endif

#define QNT_VECTOR_TIERS(X) X(sse4) X(avx2) X(avx512) X(avx512vnni) X(neon) X(neondot)

/* Of the tiers that one CPU supports, later is faster. */
typedef enum qnt_tier {
    QNT_TIER_scalar,
    QNT_TIER_sse4,
    QNT_TIER_avx2,
    QNT_TIER_avx512,
    QNT_TIER_avx512vnni,
    QNT_TIER_neon,
    QNT_TIER_neondot,
    QNT_TIER_COUNT
} qnt_tier;

typedef uint32_t qnt_tier_set; /* bit t stands for tier t */

const char *qnt_tier_name(qnt_tier tier);
bool qnt_tier_from_name(const char *name, qnt_tier *tier);

typedef struct qnt_x86_cpuid {
    uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx;
} qnt_x86_cpuid;

/* XGETBV traps unless the OS has set OSXSAVE, so read_xcr0 is called only then. */
qnt_tier_set qnt_x86_tiers(qnt_x86_cpuid cpuid, uint64_t (*read_xcr0)(void));

/* The tiers that this CPU and operating system can run. */
qnt_tier_set qnt_detect_tiers(void);

#endif
