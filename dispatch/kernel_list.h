/* The one list of kernels. It feeds dispatch, `list`, `verify` and `bench`.
 *
 * Each family's kernels.h contributes rows of the form X(family, name, function type, mark). The mark is BASE
 * if the dot-product tiers borrow the kernel from avx512 and neon, or DOT if they have their own.
 */
#ifndef QNT_DISPATCH_KERNEL_LIST_H
#define QNT_DISPATCH_KERNEL_LIST_H

#include "kernels/bitstream/kernels.h"
#include "kernels/blocks/kernels.h"
#include "kernels/convert/kernels.h"
#include "kernels/depthwise/kernels.h"
#include "kernels/dequantize/kernels.h"
#include "kernels/fake_quantize/kernels.h"
#include "kernels/gemm/kernels.h"
#include "kernels/histogram/kernels.h"
#include "kernels/minifloat/kernels.h"
#include "kernels/minmax/kernels.h"
#include "kernels/pack/kernels.h"
#include "kernels/params/kernels.h"
#include "kernels/quantize/kernels.h"
#include "kernels/range/kernels.h"
#include "kernels/requantize/kernels.h"
#include "kernels/select/kernels.h"
#include "kernels/summary/kernels.h"
#include "kernels/tier.h"

#define QNT_KERNELS(X)           \
    QNT_CONVERT_KERNELS(X)       \
    QNT_MINMAX_KERNELS(X)        \
    QNT_PARAMS_KERNELS(X)        \
    QNT_QUANTIZE_KERNELS(X)      \
    QNT_DEQUANTIZE_KERNELS(X)    \
    QNT_FAKE_QUANTIZE_KERNELS(X) \
    QNT_SUMMARY_KERNELS(X)       \
    QNT_HISTOGRAM_KERNELS(X)     \
    QNT_SELECT_KERNELS(X)        \
    QNT_RANGE_KERNELS(X)         \
    QNT_REQUANTIZE_KERNELS(X)    \
    QNT_GEMM_KERNELS(X)          \
    QNT_DEPTHWISE_KERNELS(X)     \
    QNT_BITSTREAM_KERNELS(X)     \
    QNT_PACK_KERNELS(X)          \
    QNT_MINIFLOAT_KERNELS(X)     \
    QNT_BLOCKS_KERNELS(X)

/* The tier whose code a row runs on `tier`. */
#define QNT_CODE_TIER(mark, tier) QNT_CODE_TIER_##mark(tier)
#define QNT_CODE_TIER_DOT(tier) tier
#define QNT_CODE_TIER_BASE(tier) QNT_PASTE(QNT_BASE_OF_, tier)
#define QNT_BASE_OF_scalar scalar
#define QNT_BASE_OF_sse4 sse4
#define QNT_BASE_OF_avx2 avx2
#define QNT_BASE_OF_avx512 avx512
#define QNT_BASE_OF_avx512vnni avx512
#define QNT_BASE_OF_neon neon
#define QNT_BASE_OF_neondot neon

#endif
