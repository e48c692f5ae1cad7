/* Names and conditions for source that is compiled once for each tier.
 *
 * The build sets QNT_TIER to the tier's name, and QNT_EMULATED for a SIMDe build. Everything here expands
 * where it is used, so the single file can hold all tiers by redefining QNT_TIER between them. A header
 * whose contents depend on the tier has a guard that ends in _PER_TIER, and is repeated there for each.
 */
#ifndef QNT_KERNELS_TIER_H
#define QNT_KERNELS_TIER_H

#include "base/numbers.h"
#include "kernels/tiers.h"

#define QNT_PARENT QNT_CELL(parent, QNT_TIER)
#define QNT_GRANDPARENT QNT_CELL(parent, QNT_CELL(parent, QNT_TIER))
#define QNT_VOCABULARY QNT_CELL(vocabulary, QNT_TIER)

/* The preprocessor compares only numbers, so each vocabulary and each architecture has one. */
#define QNT_NUMBER_scalar 1
#define QNT_NUMBER_sse4 2
#define QNT_NUMBER_avx2 3
#define QNT_NUMBER_avx512 4
#define QNT_NUMBER_neon 5
#define QNT_NUMBER_wasm128 6
#define QNT_NUMBER_any 10
#define QNT_NUMBER_x86 11
#define QNT_NUMBER_arm 12
#define QNT_NUMBER_wasm 13

/* Select on these, never on __AVX2__ and its kin: clang's target pragma leaves those undefined. */
#define QNT_ON(vocabulary) (QNT_PASTE(QNT_NUMBER_, QNT_VOCABULARY) == QNT_NUMBER_##vocabulary)
#define QNT_ON_X86 (QNT_PASTE(QNT_NUMBER_, QNT_CELL(arch, QNT_TIER)) == QNT_NUMBER_x86)
#define QNT_ON_ARM (QNT_PASTE(QNT_NUMBER_, QNT_CELL(arch, QNT_TIER)) == QNT_NUMBER_arm)
#define QNT_ON_WASM (QNT_PASTE(QNT_NUMBER_, QNT_CELL(arch, QNT_TIER)) == QNT_NUMBER_wasm)
/* For a feature that a tier adds to its vocabulary, such as QNT_HAS(DOTPROD). */
#define QNT_HAS(feature)                                               \
    (((QNT_CELL(features, QNT_TIER) | QNT_CELL(features, QNT_PARENT) | \
       QNT_CELL(features, QNT_GRANDPARENT)) &                          \
      QNT_CPU_##feature) != 0)

#ifdef QNT_EMULATED
#define QNT_KERNEL_OF(name, tier) QNT_PASTE(qnt_##name##_emulated_, tier)
#else
#define QNT_KERNEL_OF(name, tier) QNT_PASTE(qnt_##name##_, tier)
#endif

/* The name of what a file exports. */
#define KERNEL(name) QNT_KERNEL_OF(name, QNT_TIER)

#if defined(__GNUC__) || defined(__clang__)
#define QNT_NOINLINE static __attribute__((noinline, unused))
#else
#define QNT_NOINLINE static
#endif

/* After QNT_NOINLINE, for code with no speed target: gcc would compile it again for each constant argument.
 */
#if defined(__GNUC__) && !defined(__clang__)
#define QNT_ONE_COPY __attribute__((noclone))
#else
#define QNT_ONE_COPY
#endif

#endif
