/* Argument checks that the public functions share. */
#ifndef QNT_QUANT_CHECKS_H
#define QNT_QUANT_CHECKS_H

#include "kernels/scalar.h"
#include "quantkern/tensor.h"

#define QNT_TRY(call)                    \
    do {                                 \
        const qnt_status tried = (call); \
        if (tried != QNT_OK)             \
            return tried;                \
    } while (0)

#define QNT_REQUIRE(condition, error) \
    do {                              \
        if (!(condition))             \
            return (error);           \
    } while (0)

/* Reserved fields become options in later releases, so a value there must never be ignored. */
#define QNT_RESERVED_IS_ZERO(options) \
    qnt_all_zero((options)->reserved, sizeof(options)->reserved / sizeof(options)->reserved[0])

static inline bool qnt_all_zero(const uint64_t *words, size_t n) {
    uint64_t any = 0;
    for (size_t i = 0; i < n; i++)
        any |= words[i];
    return any == 0;
}

/* Finite, normal and positive. */
static inline bool qnt_is_scale(float scale) {
    const uint32_t smallest_normal = 0x00800000;
    return qnt_f32_bits(scale) - smallest_normal < QNT_F32_INFINITY - smallest_normal;
}

static inline bool qnt_is_range(float min, float max) {
    return qnt_f32_is_finite(min) && qnt_f32_is_finite(max) && min <= max;
}

/* Every computed scale goes through this, which makes it a valid one. */
static inline float qnt_fix_scale(float scale) { return qnt_f32_clamp(scale, FLT_MIN, FLT_MAX); }

/* False on overflow. */
static inline bool qnt_multiply_sizes(size_t a, size_t b, size_t *product) {
#if defined(__GNUC__) || defined(__clang__)
    return !__builtin_mul_overflow(a, b, product);
#else
    *product = a * b;
    return a == 0 || b <= SIZE_MAX / a;
#endif
}

/* Replaces a stride of 0 by the dense one, and checks that such a matrix can exist. */
static inline qnt_status qnt_check_matrix(const void *data, qnt_type type, size_t rows, size_t columns,
                                          size_t *stride) {
    if (*stride == 0)
        *stride = columns;
    QNT_REQUIRE(*stride >= columns, QNT_ERROR_SHAPE);
    size_t elements = 0;
    QNT_REQUIRE(qnt_multiply_sizes(rows, *stride, &elements), QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE(elements <= PTRDIFF_MAX / qnt_element_size(type), QNT_ERROR_TOO_LARGE);
    QNT_REQUIRE(data || rows == 0 || columns == 0, QNT_ERROR_NULL);
    return QNT_OK;
}

/* Checks that x is a tensor of a real type with its data present, and gives its element count. */
qnt_status qnt_check_real_tensor(const qnt_tensor *x, size_t *n);

#endif
