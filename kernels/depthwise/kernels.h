/* A convolution whose every output channel reads only the input channel of the same number. */
#ifndef QNT_KERNELS_DEPTHWISE_H
#define QNT_KERNELS_DEPTHWISE_H

#include "kernels/gemm/job.h"

#define QNT_DEPTHWISE_KERNELS(X) X(depthwise, depthwise, qnt_layer_kernel, DOT)

#endif
