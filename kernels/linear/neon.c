/* 6 rows by 8 columns. SMLAL keeps each of a step's four depths in an int16 of its own, so a vector of
 * columns takes two registers. No activation is -128, so even two products of 8-bit codes fit. */
#include "kernels/simd/simd.h"

#define LINEAR_VECTORS 2U
#define LINEAR_HALVES 0
#define LINEAR_BYTE_STEPS 2U

typedef struct linear_part {
    vint low, high;
    int32_t seed;
} linear_part;

QNT_INLINE linear_part linear_start(int32_t seed) { return (linear_part){vi32_set(0), vi32_set(0), seed}; }

QNT_INLINE linear_part linear_product(vint w, vint x, bool bytes) {
    (void)bytes;
    return (linear_part){vi16_product(w, x, false), vi16_product(w, x, true), 0};
}

/* Assembly, because clang 14 extracts each upper half first. */
QNT_INLINE linear_part linear_add(linear_part part, vint w, vint x, bool bytes) {
    (void)bytes;
#ifdef QNT_EMULATED
    part.low = vi16_add_product(part.low, w, x, false);
    part.high = vi16_add_product(part.high, w, x, true);
#else
    __asm__("smlal %0.8h, %2.8b, %3.8b\n\t"
            "smlal2 %1.8h, %2.16b, %3.16b"
            : "+&w"(part.low), "+w"(part.high)
            : "w"(w), "w"(x));
#endif
    return part;
}

QNT_INLINE linear_part linear_now(linear_part part) {
    return (linear_part){v_computed_now(part.low), v_computed_now(part.high), part.seed};
}

QNT_INLINE vint linear_sum(linear_part part, bool bytes) {
    (void)bytes;
    return vi32_add(vpaddq_s32(vpaddlq_s16(AS_I16(part.low)), vpaddlq_s16(AS_I16(part.high))),
                    vi32_set(part.seed));
}

QNT_INLINE vint linear_spread(vint multipliers) { return multipliers; }
QNT_INLINE vint linear_weigh(linear_part part, vint spread) {
    return vi32_mul(linear_sum(part, false), spread);
}

#include "kernels/linear/blocking.h"
