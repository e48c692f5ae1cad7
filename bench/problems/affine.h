/* The problem of the operations "convert", "minmax", "quantize", "quantize_dynamic", "dequantize" and
 * "fake_quantize", as peers see it. */
#ifndef QNT_BENCH_PROBLEMS_AFFINE_H
#define QNT_BENCH_PROBLEMS_AFFINE_H

#include "quantkern.h"

typedef struct bench_affine_problem {
    qnt_tensor input; /* always of rank 2, with one row if the encoding is per tensor */
    qnt_type output_type;
    void *output; /* for "minmax", each group's minimum and then each group's maximum */
    qnt_encoding encoding;
    float *scales; /* one for each group; "quantize_dynamic" writes them */
    int32_t *zero_points;
    size_t groups;
} bench_affine_problem;

#endif
