/* ggml's blocks, as they lie in memory. All fields are bytes, so a block may have any alignment.
 *
 * A block has a float16 scale, perhaps a float16 offset, and a code for each element. A block of 256 is cut
 * into groups, each with whole multipliers of the two. layout.h says how the bits are packed and decoded.
 */
#ifndef QNT_KERNELS_GGML_BLOCKS_H
#define QNT_KERNELS_GGML_BLOCKS_H

#include "kernels/scalar.h"

/* X(name, type). The types that follow recipes.h, with and without importance weights: */
#define QNT_GGML_RECIPE_TYPES(X) \
    X(q4_1, QNT_Q4_1)            \
    X(q5_0, QNT_Q5_0)            \
    X(q5_1, QNT_Q5_1)            \
    X(q2_K, QNT_Q2_K)            \
    X(q3_K, QNT_Q3_K)            \
    X(q4_K, QNT_Q4_K)            \
    X(q5_K, QNT_Q5_K)            \
    X(q6_K, QNT_Q6_K)            \
    X(iq4_nl, QNT_IQ4_NL)        \
    X(iq4_xs, QNT_IQ4_XS)
/* Those that one_step.h quantizes when there are no weights: */
#define QNT_GGML_ONE_STEP_TYPES(X) X(q8_0, QNT_Q8_0) X(q4_0, QNT_Q4_0)
#define QNT_GGML_WEIGHTED_TYPES(X) X(q4_0, QNT_Q4_0) QNT_GGML_RECIPE_TYPES(X)
#define QNT_GGML_TYPES(X) QNT_GGML_ONE_STEP_TYPES(X) QNT_GGML_RECIPE_TYPES(X)

/* The two lengths of blocks, and the most groups in one. No group is longer than a short block. */
enum { QNT_GGML_BLOCK = 32, QNT_GGML_LONG_BLOCK = 256, QNT_GGML_GROUPS = 16 };

typedef uint8_t qnt_f16_bytes[2];

typedef struct qnt_block_q8_0 {
    qnt_f16_bytes scale;
    int8_t codes[32];
} qnt_block_q8_0;

typedef struct qnt_block_q4_0 {
    qnt_f16_bytes scale;
    uint8_t codes[16];
} qnt_block_q4_0, qnt_block_iq4_nl;

typedef struct qnt_block_q4_1 {
    qnt_f16_bytes scale, offset;
    uint8_t codes[16];
} qnt_block_q4_1;

typedef struct qnt_block_q5_0 {
    qnt_f16_bytes scale;
    uint8_t high_bits[4], codes[16];
} qnt_block_q5_0;

typedef struct qnt_block_q5_1 {
    qnt_f16_bytes scale, offset;
    uint8_t high_bits[4], codes[16];
} qnt_block_q5_1;

typedef struct qnt_block_q2_K {
    uint8_t multipliers[16], codes[64];
    qnt_f16_bytes scale, offset;
} qnt_block_q2_K;

typedef struct qnt_block_q3_K {
    uint8_t high_bits[32], codes[64], multipliers[8], high_multipliers[4];
    qnt_f16_bytes scale;
} qnt_block_q3_K;

typedef struct qnt_block_q4_K {
    qnt_f16_bytes scale, offset;
    uint8_t multipliers[12], codes[128];
} qnt_block_q4_K;

typedef struct qnt_block_q5_K {
    qnt_f16_bytes scale, offset;
    uint8_t multipliers[12], high_bits[32], codes[128];
} qnt_block_q5_K;

typedef struct qnt_block_q6_K {
    uint8_t codes[128], high_bits[64];
    int8_t multipliers[16];
    qnt_f16_bytes scale;
} qnt_block_q6_K;

typedef struct qnt_block_iq4_xs {
    qnt_f16_bytes scale;
    uint8_t high_multipliers[2], multipliers[4], codes[128];
} qnt_block_iq4_xs;

#endif
