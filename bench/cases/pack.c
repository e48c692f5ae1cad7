#include "bench/cases/affine.h"

/* Packing has no public function of its own, so these time the calls that it is part of. */
#define PACK(name, codes)                                                                    \
    {                                                                                        \
        BENCH_AFFINE_CASE(name, bench_set_up_quantize, QNT_FLOAT32, codes, .zero_point = 1), \
            .variant = "from-f32", .flags = BENCH_IN_CACHE                                   \
    }
#define UNPACK(name, codes)                                                                    \
    {                                                                                          \
        BENCH_AFFINE_CASE(name, bench_set_up_dequantize, QNT_FLOAT32, codes, .zero_point = 1), \
            .variant = "to-f32", .flags = BENCH_IN_CACHE                                       \
    }

static const bench_case cases[] = {
    PACK("pack_4", QNT_INT4),       PACK("pack_2", QNT_INT2),      UNPACK("unpack_i4", QNT_INT4),
    UNPACK("unpack_u4", QNT_UINT4), UNPACK("unpack_i2", QNT_INT2), UNPACK("unpack_u2", QNT_UINT2),
};
BENCH_FAMILY(pack, cases);
