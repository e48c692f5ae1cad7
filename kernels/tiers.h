/* The one table of tiers. Meson and scripts/lib/tiers.py read this file too, so each row stays on one line.
 *
 *   parent      a tier needs its parent's CPU features and compiler flags as well as its own
 *   arch        the folder of its ops in kernels/simd/
 *   vocabulary  a tier that names itself here compiles every family's simd.c. Any other runs its parent's
 *               kernels, except its overrides
 *   overrides   the kernels that it defines in its own files, kernels/FAMILY/TIER.c
 *   features    what it asks of the CPU
 *   flags       for the compiler. Those of scalar keep the benchmarks' baseline plain, and are not passed on
 */
#ifndef QNT_KERNELS_TIERS_H
#define QNT_KERNELS_TIERS_H

// clang-format off
/*                         parent   arch vocabulary overrides             features             flags */
#define QNT_ROW_scalar     scalar,  any, scalar,    QNT_NO_OVERRIDES,     0,                   "-fno-tree-vectorize -fno-tree-slp-vectorize"
#define QNT_ROW_sse4       scalar,  x86, sse4,      QNT_NO_OVERRIDES,     QNT_CPU_SSE41,       "-msse4.1"
#define QNT_ROW_avx2       sse4,    x86, avx2,      QNT_NO_OVERRIDES,     QNT_CPU_AVX2,        "-mavx2 -mfma -mf16c"
#define QNT_ROW_avxvnni    avx2,    x86, avx2,      QNT_DOT_OVERRIDES,    QNT_CPU_AVX_VNNI,    "-mavxvnni"
#define QNT_ROW_avx512     avx2,    x86, avx512,    QNT_NO_OVERRIDES,     QNT_CPU_AVX512,      "-mavx512f -mavx512bw -mavx512dq -mavx512vl"
#define QNT_ROW_avx512vnni avx512,  x86, avx512,    QNT_DOT_OVERRIDES,    QNT_CPU_AVX512_VNNI, "-mavx512vnni"
#define QNT_ROW_neon       scalar,  arm, neon,      QNT_NO_OVERRIDES,     QNT_CPU_NEON,        ""
#define QNT_ROW_neondot    neon,    arm, neon,      QNT_DOT_OVERRIDES,    QNT_CPU_DOTPROD,     "-march=armv8.2-a+dotprod"
#define QNT_ROW_neoni8mm   neondot, arm, neon,      QNT_MATRIX_OVERRIDES, QNT_CPU_I8MM,        "-march=armv8.2-a+dotprod+i8mm"
#define QNT_ROW_wasm128    scalar,  wasm, wasm128,  QNT_NO_OVERRIDES,     QNT_CPU_SIMD128,     "-msimd128"

/* In the order of the rows. The last that a CPU supports is its best, but it may lack an earlier one: many have
 * avx512vnni without avxvnni. */
#define QNT_VECTOR_TIERS(X) X(sse4) X(avx2) X(avxvnni) X(avx512) X(avx512vnni) X(neon) X(neondot) X(neoni8mm) X(wasm128)
#define QNT_TIERS(X) X(scalar) QNT_VECTOR_TIERS(X)

#define QNT_NO_OVERRIDES(X)
#define QNT_DOT_OVERRIDES(X) X(gemm) X(conv) X(depthwise) X(linear)
#define QNT_MATRIX_OVERRIDES(X) X(gemm) X(conv) X(linear)
// clang-format on

/* dispatch/cpu.c detects these. */
#define QNT_CPU_SSE41 0x01
#define QNT_CPU_AVX2 0x02   /* with FMA and F16C */
#define QNT_CPU_AVX512 0x04 /* F, BW, DQ and VL */
#define QNT_CPU_AVX512_VNNI 0x08
#define QNT_CPU_NEON 0x10
#define QNT_CPU_DOTPROD 0x20
#define QNT_CPU_SIMD128 0x40
#define QNT_CPU_AVX_VNNI 0x100
#define QNT_CPU_I8MM 0x200

/* For every tier, where the compiler has them. Unaligned, a loop's speed depends on the link order. Without
 * renaming, gcc leaves register copies in pipelined loops, up to a fifth of their instructions. */
#define QNT_TUNING_FLAGS "-falign-functions=64 -falign-loops=32 -frename-registers"

#define QNT_PASTE_EXPANDED(a, b) a##b
#define QNT_PASTE(a, b) QNT_PASTE_EXPANDED(a, b)

/* The cells of a tier's row. */
#define QNT_CELL_OF_ROW(column, ...) column(__VA_ARGS__)
#define QNT_CELL(column, tier) QNT_CELL_OF_ROW(QNT_COLUMN_##column, QNT_PASTE(QNT_ROW_, tier))
#define QNT_COLUMN_parent(parent, ...) parent
#define QNT_COLUMN_arch(parent, arch, ...) arch
#define QNT_COLUMN_vocabulary(parent, arch, vocabulary, ...) vocabulary
#define QNT_COLUMN_overrides(parent, arch, vocabulary, overrides, ...) overrides
#define QNT_COLUMN_features(parent, arch, vocabulary, overrides, features, flags) (features)

#endif
