/* gemm multiplies rows of a matrix by packed weights, and conv the windows of an image. Both hand blocks of
 * sums to gemm_epilogue while those are in the first-level cache. Each tier's file has its tile, and takes
 * the packing and the loops around it from blocking.h. kernels/conv/ has what only images need. */
#ifndef QNT_KERNELS_GEMM_KERNELS_H
#define QNT_KERNELS_GEMM_KERNELS_H

#include "kernels/gemm/job.h"

#define QNT_GEMM_KERNELS(X)          \
    X(gemm, gemm, qnt_layer_planner) \
    X(gemm, conv, qnt_layer_planner) \
    X(gemm, gemm_epilogue, qnt_epilogue_kernel)

#endif
