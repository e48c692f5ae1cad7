/* Names and conditions for source that is compiled once for each tier.
 *
 * The build sets QNT_TIER to the tier's name, and QNT_EMULATED for a SIMDe build. Everything here expands
 * where it is used, so one translation unit can hold all tiers by redefining QNT_TIER between them. A header
 * whose contents depend on the tier has a guard that ends in _PER_TIER, which such a unit undefines too.
 */
#ifndef QNT_KERNELS_TIER_H
#define QNT_KERNELS_TIER_H

#define QNT_PASTE_EXPANDED(a, b) a##b
#define QNT_PASTE(a, b) QNT_PASTE_EXPANDED(a, b)

#define QNT_NUMBER_scalar 1
#define QNT_NUMBER_sse4 2
#define QNT_NUMBER_avx2 3
#define QNT_NUMBER_avx512 4
#define QNT_NUMBER_avx512vnni 5
#define QNT_NUMBER_neon 6
#define QNT_NUMBER_neondot 7

/* Select on these, never on __AVX2__ and its kin: clang's target pragma leaves those undefined. */
#define QNT_ON(tier) (QNT_PASTE(QNT_NUMBER_, QNT_TIER) == QNT_NUMBER_##tier)
#define QNT_ON_AVX512 (QNT_ON(avx512) || QNT_ON(avx512vnni))
#define QNT_ON_ARM (QNT_ON(neon) || QNT_ON(neondot))

#ifdef QNT_EMULATED
#define QNT_SUFFIX QNT_PASTE(_emulated_, QNT_TIER)
#else
#define QNT_SUFFIX QNT_PASTE(_, QNT_TIER)
#endif

/* Every file-scope name in per-tier source goes through one of these. */
#define TIERED(name) QNT_PASTE(name, QNT_SUFFIX)
#define KERNEL(name) QNT_PASTE(qnt_##name, QNT_SUFFIX)

/* Forced inlining lets constant arguments specialise a shared body. It makes SIMDe far slower to compile. */
#if defined(__GNUC__) && !defined(QNT_EMULATED) && defined(__OPTIMIZE__)
#define QNT_INLINE static inline __attribute__((always_inline))
#else
#define QNT_INLINE static inline
#endif

#ifdef __GNUC__
#define QNT_NOINLINE static __attribute__((noinline, unused))
#else
#define QNT_NOINLINE static
#endif

#endif
