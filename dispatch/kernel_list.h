/* The one list of kernels. It feeds dispatch, `list`, `verify` and `bench`, and Meson and the amalgamator
 * read the families from it. Each family's kernels.h gives rows of the form X(family, name, function type).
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
#include "kernels/ggml/kernels.h"
#include "kernels/histogram/kernels.h"
#include "kernels/linear/kernels.h"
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
    QNT_LINEAR_KERNELS(X)        \
    QNT_BITSTREAM_KERNELS(X)     \
    QNT_PACK_KERNELS(X)          \
    QNT_MINIFLOAT_KERNELS(X)     \
    QNT_BLOCKS_KERNELS(X)        \
    QNT_GGML_KERNELS(X)

/* The single file sets this to 0 for the kernels that it leaves out. */
#define QNT_INCLUDES(kernel) 1

#endif
