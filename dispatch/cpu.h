/* What the CPU and its operating system offer, as the QNT_CPU_ bits of kernels/tiers.h. */
#ifndef QNT_DISPATCH_CPU_H
#define QNT_DISPATCH_CPU_H

#include <stdint.h>

typedef struct qnt_x86_cpuid {
    uint32_t leaf1_ecx, leaf7_ebx, leaf7_ecx, leaf7_1_eax;
} qnt_x86_cpuid;

/* XGETBV traps unless the OS has set OSXSAVE, so read_xcr0 is called only then. */
uint32_t qnt_x86_features(qnt_x86_cpuid cpuid, uint64_t (*read_xcr0)(void));

uint32_t qnt_cpu_features(void);

#endif
