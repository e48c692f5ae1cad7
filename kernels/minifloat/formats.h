/* The small floating-point types, and the conversion of one value. A code is sign, exponent and mantissa. */
#ifndef QNT_KERNELS_MINIFLOAT_FORMATS_H
#define QNT_KERNELS_MINIFLOAT_FORMATS_H

#include "kernels/scalar.h"

typedef struct qnt_minifloat {
    int exponent_bits, mantissa_bits;
    float largest;
    int32_t largest_code;  /* magnitudes above it are NaN, except for infinity_code */
    int32_t nan_code;      /* what NaN becomes */
    int32_t infinity_code; /* 0 if there is none; it is read, but never written */
} qnt_minifloat;

#define QNT_E4M3 ((qnt_minifloat){4, 3, 448, 0x7E, 0x7F, 0})
#define QNT_E5M2 ((qnt_minifloat){5, 2, 57344, 0x7B, 0x7E, 0x7C})
#define QNT_E2M1 ((qnt_minifloat){2, 1, 6, 0x7, 0, 0})

QNT_INLINE int qnt_minifloat_bits(qnt_minifloat format) {
    return 1 + format.exponent_bits + format.mantissa_bits;
}
QNT_INLINE int32_t qnt_minifloat_sign(qnt_minifloat format) { return 1 << (qnt_minifloat_bits(format) - 1); }

/* The greatest magnitude that is not a NaN's. */
QNT_INLINE int32_t qnt_minifloat_last_number(qnt_minifloat format) {
    return format.infinity_code ? format.infinity_code : format.largest_code;
}

/* The exponent of the smallest normal value, whose spacing the subnormals share. */
QNT_INLINE int qnt_minifloat_least_exponent(qnt_minifloat format) {
    return 2 - (1 << (format.exponent_bits - 1));
}

QNT_INLINE float qnt_f32_power_of_two(int exponent) {
    return qnt_f32_from_bits((uint32_t)(exponent + 127) << 23);
}

/* To nearest-even, saturating. Codes count the representable magnitudes in order. */
QNT_INLINE uint8_t qnt_minifloat_encode(float x, qnt_minifloat format) {
    if (qnt_f32_is_nan(x))
        return (uint8_t)format.nan_code;
    const float magnitude = qnt_f32_clamp(qnt_f32_abs(x), 0, format.largest);
    const int least = qnt_minifloat_least_exponent(format), own = (int)(qnt_f32_bits(magnitude) >> 23) - 127;
    const int exponent = own < least ? least : own;
    const int32_t steps =
        (int32_t)qnt_f32_round(magnitude * qnt_f32_power_of_two(format.mantissa_bits - exponent), false);
    const int32_t sign = qnt_f32_bits(x) & QNT_F32_SIGN ? qnt_minifloat_sign(format) : 0;
    return (uint8_t)(sign + ((exponent - least) << format.mantissa_bits) + steps);
}

/* Ignores any bits above the sign. */
QNT_INLINE float qnt_minifloat_decode(int32_t code, qnt_minifloat format) {
    const int32_t magnitude = code & (qnt_minifloat_sign(format) - 1),
                  field = magnitude >> format.mantissa_bits;
    const int32_t binade = field > 0 ? field - 1 : 0, steps = magnitude - (binade << format.mantissa_bits);
    float value = (float)steps *
                  qnt_f32_power_of_two(qnt_minifloat_least_exponent(format) + binade - format.mantissa_bits);
    if (magnitude > format.largest_code)
        value = magnitude == format.infinity_code ? INFINITY : NAN;
    return code & qnt_minifloat_sign(format) ? -value : value;
}

#endif
