/* The shapes of 8-bit layers. */
#ifndef QNT_BENCH_CASES_LAYER_SIZES_H
#define QNT_BENCH_CASES_LAYER_SIZES_H

#include "bench/case.h"

/* The meaning of a size's dims. The padding is half the kernel. */
enum { LAYER_HEIGHT, LAYER_WIDTH, LAYER_INPUTS, LAYER_OUTPUTS, LAYER_KERNEL, LAYER_STRIDE, LAYER_GROUPS };

bench_size_reader layer_read_matrix;      /* "1x576x1536" */
bench_size_reader layer_read_convolution; /* "3x3-56-64", "3x3s2-56x40-64-128" */
bench_size_reader layer_read_depthwise;   /* the same, with one count of channels */

#endif
