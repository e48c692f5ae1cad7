/* The vector loops are in assembly, so that every compiler gives the same limit. */
#include "bench/score/peak.h"

#include <stdint.h>
#include <string.h>

/* Each step works on this many registers, which hides the latency of any core so far. */
enum { CHAINS = 12 };

#define SCALAR_LOOP(name, type)                                                                         \
    static void name(size_t steps) {                                                                    \
        static volatile type unknown;                                                                   \
        const type factor = unknown, addend = unknown;                                                  \
        type x[CHAINS];                                                                                 \
        for (size_t i = 0; i < CHAINS; i++)                                                             \
            x[i] = unknown;                                                                             \
        while (steps--) {                                                                               \
            _Pragma("GCC unroll 12") for (size_t i = 0; i < CHAINS; i++) x[i] = x[i] * factor + addend; \
        }                                                                                               \
        for (size_t i = 0; i < CHAINS; i++)                                                             \
            if (x[i] != 0)                                                                              \
                unknown = x[i];                                                                         \
    }
SCALAR_LOOP(scalar_int8, uint32_t)
SCALAR_LOOP(scalar_float, float)

/* clang-format off */
#if defined(QNT_ARCH_X86)

#define LOOP(name, before, step, after)                                                                     \
    static void name(size_t steps) {                                                                        \
        __asm__ volatile(before "\n.p2align 6\n1:\n.irp r,0,1,2,3,4,5,6,7,8,9,10,11\n" step "\n.endr\n"     \
                         "dec %0\njnz 1b\n" after                                                           \
                         : "+r"(steps) :                                                                    \
                         : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8",    \
                           "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15");                   \
    }
#define SSE_LOOP(name, multiply, add)                          \
    LOOP(name, "pxor %%xmm14, %%xmm14\npxor %%xmm15, %%xmm15", \
         "movaps %%xmm14, %%xmm\\r\n" multiply " %%xmm15, %%xmm\\r\n" add " %%xmm14, %%xmm\\r", "")
#define AVX_LOOP(name, step) LOOP(name, "vzeroall", step, "vzeroupper")
#define ON(reg, instruction, source) instruction " %%" reg "15, %%" reg source ", %%" reg "\\r\n"

SSE_LOOP(sse4_int8, "pmaddubsw", "paddw")
SSE_LOOP(sse4_float, "mulps", "addps")
AVX_LOOP(avx2_int8, ON("ymm", "vpmaddubsw", "14") ON("ymm", "vpaddw", "\\r"))
AVX_LOOP(avx2_float, ON("ymm", "vmulps", "14") ON("ymm", "vaddps", "\\r"))
AVX_LOOP(avxvnni_int8, ON("ymm", "%{vex%} vpdpbusd", "14"))
AVX_LOOP(avx512_int8, ON("zmm", "vpmaddubsw", "14") ON("zmm", "vpaddw", "\\r"))
AVX_LOOP(avx512_float, ON("zmm", "vmulps", "14") ON("zmm", "vaddps", "\\r"))
AVX_LOOP(avx512vnni_int8, ON("zmm", "vpdpbusd", "14"))

#define VECTOR_ROWS                                 \
    {"sse4", sse4_int8, 16, sse4_float, 4},         \
    {"avx2", avx2_int8, 32, avx2_float, 8},         \
    {"avxvnni", avxvnni_int8, 32, avx2_float, 8},   \
    {"avx512", avx512_int8, 64, avx512_float, 16},  \
    {"avx512vnni", avx512vnni_int8, 64, avx512_float, 16},

#elif defined(QNT_ARCH_ARM)

/* Twice CHAINS registers, since some cores have four or six vector pipes. */
#define EACH(step) ".irp r,2,3,4,5,6,7,8,9,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n" step "\n.endr\n"
#define LOOP(name, step)                                                                                    \
    static void name(size_t steps) {                                                                        \
        __asm__ volatile("movi v0.16b, #0\n" EACH("movi v\\r\\().16b, #0")                                  \
                         ".p2align 6\n1:\n" EACH(step) "subs %0, %0, #2\nb.hi 1b"                           \
                         : "+r"(steps) :                                                                    \
                         : "cc", "v0", "v2", "v3", "v4", "v5", "v6", "v7", "v8", "v9", "v16", "v17", "v18", \
                           "v19", "v20", "v21", "v22", "v23", "v24", "v25", "v26", "v27", "v28", "v29",     \
                           "v30", "v31");                                                                   \
    }

LOOP(neon_int8, "smlal v\\r\\().8h, v0.8b, v0.8b")
LOOP(neon_float, "fmul v\\r\\().4s, v0.4s, v0.4s\nfadd v\\r\\().4s, v\\r\\().4s, v0.4s")
/* As numbers, which need no assembler option: sdot and smmla of v0 by v0. */
LOOP(neondot_int8, ".inst 0x4e809400 + \\r")
LOOP(neoni8mm_int8, ".inst 0x4e80a400 + \\r")

#define VECTOR_ROWS                               \
    {"neon", neon_int8, 8, neon_float, 4},        \
    {"neondot", neondot_int8, 16, neon_float, 4}, \
    {"neoni8mm", neoni8mm_int8, 32, neon_float, 4},

#else
#define VECTOR_ROWS
#endif
/* clang-format on */

/* With the products that each makes in one register. */
static const struct {
    const char *tier;
    void (*int8)(size_t steps);
    size_t int8_products;
    void (*float32)(size_t steps);
    size_t float_products;
} rows[] = {{"scalar", scalar_int8, 1, scalar_float, 1}, VECTOR_ROWS};

peak_loops peak_loops_of(qnt_tier tier) {
    for (size_t i = 0; i < sizeof rows / sizeof rows[0]; i++) {
        if (strcmp(rows[i].tier, qnt_tier_name(tier)) == 0)
            return (peak_loops){{rows[i].int8, 2.0 * CHAINS * (double)rows[i].int8_products},
                                {rows[i].float32, 2.0 * CHAINS * (double)rows[i].float_products}};
    }
    return (peak_loops){{0}, {0}};
}
