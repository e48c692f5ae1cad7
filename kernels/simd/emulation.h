/* Tools to stand in for an intrinsic that some SIMDe release lacks, or gets wrong in a bit.
 *
 * #undef SIMDe's alias, then define a function of the same name from an expression for lane i. The operands
 * are a, b and c, each readable as any lane type. */
#ifndef QNT_KERNELS_SIMD_EMULATION_H
#define QNT_KERNELS_SIMD_EMULATION_H

#define SIMDE_ENABLE_NATIVE_ALIASES

#include "kernels/scalar.h"

typedef union qnt_lanes {
    int8_t i8[64];
    uint8_t u8[64];
    int16_t i16[32];
    uint16_t u16[32];
    int32_t i32[16];
    uint32_t u32[16];
    int64_t i64[8];
    uint64_t u64[8];
    float f32[16];
    double f64[8];
} qnt_lanes;

#define QNT_LANES_OF(name, operand) \
    qnt_lanes name;                 \
    memcpy(&(name), &(operand), sizeof(operand))

#define QNT_RETURN_LANES(type, lane, expression)                 \
    qnt_lanes r;                                                 \
    for (size_t i = 0; i < sizeof(type) / sizeof r.lane[0]; i++) \
        r.lane[i] = (expression);                                \
    type result;                                                 \
    memcpy(&result, &r, sizeof result);                          \
    return result

#define QNT_FILL1(name, type, lane, a_type, expression) \
    static inline type name(a_type first) {             \
        QNT_LANES_OF(a, first);                         \
        QNT_RETURN_LANES(type, lane, expression);       \
    }

#define QNT_FILL2(name, type, lane, a_type, b_type, expression) \
    static inline type name(a_type first, b_type second) {      \
        QNT_LANES_OF(a, first);                                 \
        QNT_LANES_OF(b, second);                                \
        QNT_RETURN_LANES(type, lane, expression);               \
    }

#define QNT_FILL3(name, type, lane, a_type, b_type, c_type, expression)  \
    static inline type name(a_type first, b_type second, c_type third) { \
        QNT_LANES_OF(a, first);                                          \
        QNT_LANES_OF(b, second);                                         \
        QNT_LANES_OF(c, third);                                          \
        QNT_RETURN_LANES(type, lane, expression);                        \
    }

/* How each architecture converts a whole number that may not fit. */
static inline int32_t qnt_x86_to_i32(double x) { return x >= -0x1p31 && x < 0x1p31 ? (int32_t)x : INT32_MIN; }
static inline int32_t qnt_arm_to_i32(double x) {
    return isnan(x) ? 0 : x >= 0x1p31 ? INT32_MAX : qnt_x86_to_i32(x);
}

/* x86's rounding immediates. */
static inline double qnt_x86_round(double x, int32_t mode) {
    return mode % 4 == 0 ? rint(x) : mode % 4 == 1 ? floor(x) : mode % 4 == 2 ? ceil(x) : trunc(x);
}

#define QNT_FOUR_PRODUCTS(x, w) \
    (uint32_t)((x)[0] * (w)[0] + (x)[1] * (w)[1] + (x)[2] * (w)[2] + (x)[3] * (w)[3])

#endif
