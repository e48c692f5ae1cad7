/* How each type is quantized, as data. reference.h defines the searches.
 *
 * 1. One search fits each group: a scale, perhaps an offset, and levels. A block of 32 stores just that.
 * 2. In a block of 256, a second search quantizes the groups' scales, and then their negated offsets. That
 * gives the multipliers, and the block's scale and offset. There, a group weighs as much as its elements
 * together.
 * 3. The elements are rounded again, to the steps and bases that the block now decodes to. A group whose step
 *    is 0 keeps its levels.
 *
 * The codebook types always round again, and to the step as it is before the scale becomes a float16.
 */
#ifndef QNT_KERNELS_GGML_RECIPES_H
#define QNT_KERNELS_GGML_RECIPES_H

#include "kernels/ggml/layout.h"

/* No type's scales reach this magnitude. Refusing it at once keeps it from turning into NaN in a search. */
#define QNT_GGML_TOO_LARGE 0x1p29F
#define QNT_GGML_F16_OVERFLOW 65520.0F
/* Most searches take a group of smaller magnitudes for zeros. */
#define QNT_GGML_TINY 1e-15F

/* What the error of an element x counts for, given its importance a. */
typedef enum qnt_ggml_weights {
    QNT_GGML_UNWEIGHTED,
    QNT_GGML_BY_SQUARE,     /* x * x */
    QNT_GGML_BY_MAGNITUDE,  /* |x| */
    QNT_GGML_BY_GROUP_SIZE, /* sqrt(the group's mean square) + |x| */
    QNT_GGML_BY_IMPORTANCE, /* a */
    QNT_GGML_BY_ROW_SIZE,   /* a * sqrt(the row's mean square + x * x) */
    QNT_GGML_BY_BLOCK_SIZE  /* a * sqrt(the block's sum of squares / divisor + x * x) */
} qnt_ggml_weights;

typedef enum qnt_ggml_method {
    QNT_GGML_SIGNED,
    QNT_GGML_RANGE,
    QNT_GGML_TOP,
    QNT_GGML_PEAK,
    QNT_GGML_PEAK_STEP,
    QNT_GGML_SYMMETRIC,
    QNT_GGML_CODEBOOK,
    QNT_GGML_AFFINE,
    QNT_GGML_GREEDY,
    QNT_GGML_NON_NEGATIVE
} qnt_ggml_method;

typedef struct qnt_ggml_search {
    qnt_ggml_method method;
    int32_t n;  /* levels are -n...n - 1, or 0...n */
    float tiny; /* PEAK: a smaller peak gives the scale 0 */
    /* AFFINE: candidate k, from 0 to `last`, spreads the range over first + step * k + n levels. */
    float first, step;
    int32_t last;
    bool absolute; /* AFFINE: errors are not squared */
} qnt_ggml_search;

typedef struct qnt_ggml_recipe {
    qnt_ggml_weights weights;
    float divisor;
    qnt_ggml_search groups, multipliers;
    bool capped; /* multipliers above 63 become 63 */
} qnt_ggml_recipe;

// clang-format off
#define QNT_SEARCH(name, levels) {.method = QNT_GGML_##name, .n = (levels)}
#define QNT_AFFINE(levels, ...) {QNT_GGML_AFFINE, levels, .first = __VA_ARGS__}
#define QNT_FINE(levels) QNT_AFFINE(levels, -0.9F, 0.05F, 36)

QNT_INLINE const qnt_ggml_recipe *qnt_ggml_recipe_of(qnt_type type, bool with_importance) {
    static const qnt_ggml_recipe plain[] = {
        [QNT_Q4_1] = {.groups = QNT_SEARCH(RANGE, 15)},
        [QNT_Q5_0] = {.groups = QNT_SEARCH(SIGNED, 16)},
        [QNT_Q5_1] = {.groups = QNT_SEARCH(RANGE, 31)},
        [QNT_Q2_K] = {QNT_GGML_BY_MAGNITUDE, .groups = QNT_AFFINE(3, -0.5F, 0.1F, 15, true),
                      QNT_SEARCH(TOP, 15)},
        [QNT_Q3_K] = {QNT_GGML_BY_SQUARE, .groups = QNT_SEARCH(GREEDY, 4),
                      {QNT_GGML_PEAK, 32, .tiny = 0x1p-149F}},
        [QNT_Q4_K] = {QNT_GGML_BY_GROUP_SIZE, .groups = QNT_AFFINE(15, -1, 0.1F, 20),
                      QNT_SEARCH(TOP, 63), true},
        [QNT_Q5_K] = {QNT_GGML_BY_GROUP_SIZE, .groups = QNT_AFFINE(31, -0.5F, 0.1F, 15),
                      QNT_SEARCH(TOP, 63), true},
        [QNT_Q6_K] = {QNT_GGML_BY_SQUARE, .groups = QNT_SEARCH(SYMMETRIC, 32),
                      {QNT_GGML_PEAK, 128, .tiny = QNT_GGML_TINY}},
        [QNT_IQ4_NL] = {QNT_GGML_BY_SQUARE, .groups = QNT_SEARCH(CODEBOOK, 15)},
        [QNT_IQ4_XS] = {QNT_GGML_BY_SQUARE, .groups = QNT_SEARCH(CODEBOOK, 15), QNT_SEARCH(PEAK_STEP, 32)},
    };
    static const qnt_ggml_recipe weighted[] = {
        [QNT_Q4_0] = {QNT_GGML_BY_ROW_SIZE, .groups = QNT_SEARCH(SYMMETRIC, 8)},
        [QNT_Q4_1] = {QNT_GGML_BY_ROW_SIZE, .groups = QNT_FINE(15)},
        [QNT_Q5_0] = {QNT_GGML_BY_ROW_SIZE, .groups = QNT_SEARCH(SYMMETRIC, 16)},
        [QNT_Q5_1] = {QNT_GGML_BY_ROW_SIZE, .groups = QNT_FINE(31)},
        [QNT_Q2_K] = {QNT_GGML_BY_BLOCK_SIZE, 256, .groups = QNT_FINE(3), QNT_SEARCH(NON_NEGATIVE, 15)},
        [QNT_Q3_K] = {QNT_GGML_BY_BLOCK_SIZE, 128, .groups = QNT_SEARCH(SYMMETRIC, 4),
                      QNT_SEARCH(SYMMETRIC, 32)},
        [QNT_Q4_K] = {QNT_GGML_BY_BLOCK_SIZE, 128, .groups = QNT_FINE(15), QNT_SEARCH(NON_NEGATIVE, 63)},
        [QNT_Q5_K] = {QNT_GGML_BY_BLOCK_SIZE, 128, .groups = QNT_FINE(31),
                      QNT_SEARCH(NON_NEGATIVE, 63), true},
        [QNT_Q6_K] = {QNT_GGML_BY_IMPORTANCE, .groups = QNT_SEARCH(SYMMETRIC, 32),
                      {QNT_GGML_PEAK, 128, .tiny = QNT_GGML_TINY}},
        [QNT_IQ4_NL] = {QNT_GGML_BY_BLOCK_SIZE, 16, .groups = QNT_SEARCH(CODEBOOK, 15)},
        [QNT_IQ4_XS] = {QNT_GGML_BY_BLOCK_SIZE, 128, .groups = QNT_SEARCH(CODEBOOK, 15),
                        QNT_SEARCH(PEAK_STEP, 32)},
    };
    return with_importance ? &weighted[type] : &plain[type];
}
// clang-format on

#undef QNT_SEARCH
#undef QNT_AFFINE
#undef QNT_FINE

/* q6_K stores nothing but zeros if its second search finds no scale. */
QNT_INLINE bool qnt_ggml_is_cleared(qnt_type type, float scale) { return type == QNT_Q6_K && scale == 0; }

QNT_INLINE uint8_t qnt_ggml_capped(const qnt_ggml_recipe *recipe, uint8_t multiplier) {
    return recipe->capped && multiplier > 63 ? 63 : multiplier;
}

QNT_INLINE float qnt_ggml_inverse(float x) { return x == 0 ? 0 : 1 / x; }

/* Goes on adding squares, in order. */
QNT_INLINE float qnt_ggml_add_squares(float sum, const void *x, size_t n) {
    for (size_t i = 0; i < n; i++)
        sum += qnt_f32_unfused(qnt_load_f32(x, i) * qnt_load_f32(x, i));
    return sum;
}

/* How many levels a search's candidates give the peak, the range or the top value, in the order of trial. */
enum { QNT_GGML_SYMMETRIC_TRIES = 19, QNT_GGML_CODEBOOK_TRIES = 16, QNT_GGML_NON_NEGATIVE_TRIES = 9 };

/* n, and then n plus each other multiple of 0.1 around it, rising. */
QNT_INLINE float qnt_ggml_around(int32_t n, int32_t k, int32_t tries) {
    const int32_t tenths = k == 0 ? 0 : k <= tries / 2 ? k - tries / 2 - 1 : k - tries / 2;
    return (float)n + qnt_f32_unfused(0.1F * (float)tenths);
}

QNT_INLINE float qnt_ggml_affine_levels(const qnt_ggml_search *search, int32_t k) {
    return search->first + qnt_f32_unfused(search->step * (float)k) + (float)search->n;
}

/* From k = 1. The first candidate divides the other way round. */
QNT_INLINE float qnt_ggml_codebook_levels(int32_t k) { return (float)(k - 8 + QNT_GGML_CODEBOOK_LOWEST); }

#endif
