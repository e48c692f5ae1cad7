/* The problem of the operation "layer", as peers see it: a square convolution of one image. A matrix product
 * is a 1 by 1 convolution of an image one pixel high. */
#ifndef QNT_BENCH_PROBLEMS_LAYER_H
#define QNT_BENCH_PROBLEMS_LAYER_H

#include "quantkern.h"

typedef struct bench_layer_problem {
    /* uint8 input and int8 output, both with zero point 0, which no library pays for. Weights are int8 in
     * QNT_OHWI order with a scale for each channel, and there are bias codes. No extent is left 0. */
    qnt_layer_spec spec;
    const uint8_t *x;
    int8_t *y;
    size_t height, width, output_height, output_width;
} bench_layer_problem;

#endif
