#ifndef QNT_KERNELS_GEMM_H
#define QNT_KERNELS_GEMM_H

#define QNT_GEMM_KERNELS(X)

#endif
