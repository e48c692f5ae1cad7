/* The rows of kernels/tiers.h as values, and the tiers that a CPU can run. */
#ifndef QNT_DISPATCH_TIERS_H
#define QNT_DISPATCH_TIERS_H

#include <stdbool.h>
#include <stdint.h>

#include "kernels/tiers.h"

/* The vector tiers are GNU C. clang-cl speaks it too, but before 19 hides AVX's types from a target pragma.
 */
#if defined(__GNUC__) || (defined(__clang__) && __clang_major__ >= 19)
#define QNT_HAS_VECTOR_TIERS 1
#endif

#if defined(QNT_HAS_VECTOR_TIERS) && defined(__x86_64__) && !defined(__arm64ec__)
#define QNT_ARCH_X86 1
#define QNT_IF_x86(...) __VA_ARGS__
#else
#define QNT_IF_x86(...)
#endif

#if defined(QNT_HAS_VECTOR_TIERS) && defined(__aarch64__) && !defined(__AARCH64EB__)
#define QNT_ARCH_ARM 1
#define QNT_IF_arm(...) __VA_ARGS__
#else
#define QNT_IF_arm(...)
#endif

/* A runtime without SIMD refuses a whole module that has any, so here the compiler's flags choose. */
#ifdef __wasm_simd128__
#define QNT_ARCH_WASM 1
#define QNT_IF_wasm(...) __VA_ARGS__
#else
#define QNT_IF_wasm(...)
#endif

#define QNT_IF_any(...) __VA_ARGS__

/* Keeps the text only if the tier is of the architecture being compiled for. */
#define QNT_IF_NATIVE(tier, ...) QNT_PASTE(QNT_IF_, QNT_CELL(arch, tier))(__VA_ARGS__)

#define QNT_TIER_VALUE(name) QNT_TIER_##name,
typedef enum qnt_tier { QNT_TIERS(QNT_TIER_VALUE) QNT_TIER_COUNT } qnt_tier;

typedef uint32_t qnt_tier_set; /* bit t stands for tier t */

const char *qnt_tier_name(qnt_tier tier);
bool qnt_tier_from_name(const char *name, qnt_tier *tier);

/* The nearest of a tier and its ancestors that has every kernel. */
qnt_tier qnt_tier_vocabulary(qnt_tier tier);

/* The tier whose code runs for this kernel on `tier`. */
qnt_tier qnt_code_tier(const char *kernel, qnt_tier tier);

/* The tiers that a CPU with these QNT_CPU_ bits can run. */
qnt_tier_set qnt_tiers_for(uint32_t features);

/* Those that this CPU and operating system can run. */
qnt_tier_set qnt_detect_tiers(void);

#endif
