/* A convolution whose every output channel reads only the input channel of the same number. */
#ifndef QNT_KERNELS_DEPTHWISE_KERNELS_H
#define QNT_KERNELS_DEPTHWISE_KERNELS_H

#include "kernels/gemm/job.h"

/* Larger filters run as grouped convolutions. */
#define QNT_DEPTHWISE_MAX_TAPS QNT_WEIGHT_CHUNK

#define QNT_DEPTHWISE_KERNELS(X) X(depthwise, depthwise, qnt_layer_planner)

#endif
