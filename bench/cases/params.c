#include "bench/cases/affine.h"

/* With blocks this short, working out parameters is a large share of the call. */
#define SHORT_BLOCKS(name, codes, chosen_scheme)                                    \
    {                                                                               \
        BENCH_AFFINE_CASE(name, bench_set_up_quantize_dynamic, QNT_FLOAT32, codes,  \
                          .encoding.scheme = (chosen_scheme), BENCH_BLOCKS_OF(16)), \
            .variant = "block16", .multiple = 16, .flags = BENCH_IN_CACHE           \
    }

static const bench_case cases[] = {
    SHORT_BLOCKS("params_symmetric", QNT_INT8, QNT_SYMMETRIC),
    SHORT_BLOCKS("params_asymmetric", QNT_UINT8, QNT_ASYMMETRIC),
    {BENCH_AFFINE_CASE("params_microscaled", bench_set_up_quantize_dynamic, QNT_BFLOAT16, QNT_MXFP8,
                       .columns = 32),
     .variant = "bf16-mxfp8", .multiple = 32, .flags = BENCH_IN_CACHE},
};
BENCH_FAMILY(params, cases);
