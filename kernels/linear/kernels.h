/* The linear layer of quantkern/linear.h, which has its formula. Asked about a matrix, a tier answers with a
 * plan: how much room it needs, and its three steps. */
#ifndef QNT_KERNELS_LINEAR_H
#define QNT_KERNELS_LINEAR_H

#include "kernels/scalar.h"

/* The kinds of block that the kernels know. Every type of weights becomes one of them without loss. */
#define QNT_LINEAR_FORMS(X) X(Q4) X(Q8) X(Q4K) X(Q5K) X(Q6K) X(INT4) X(INT8)
#define QNT_LINEAR_FORM_NAME(form) QNT_LINEAR_##form,
typedef enum qnt_linear_form { QNT_LINEAR_FORMS(QNT_LINEAR_FORM_NAME) } qnt_linear_form;

enum {
    QNT_LINEAR_PIECE = 256,       /* the most weights that are packed at once */
    QNT_LINEAR_ROW_GRAIN = 6,     /* a part's first row is a multiple of this */
    QNT_LINEAR_COLUMN_GRAIN = 64, /* and its first column of this, as is the length of the bias */
};

typedef struct qnt_linear_matrix {
    qnt_linear_form form;
    size_t block, blocks; /* along the depth */
    uint8_t *weights;     /* zeros, until they are packed */
    const float *bias;
} qnt_linear_matrix;

/* Some of one output's block. A weight is scale * multiplier * (code - zero point) - min_scale * min, where
 * the form says which of those exist. Codes under 8 bits are unsigned, and spare ones are 0. */
typedef struct qnt_linear_piece {
    size_t column, block, first; /* `first` counts from the block's start */
    float scale, min_scale;      /* exact in float16, except in the two INT forms */
    int32_t zero_point;          /* of QNT_LINEAR_INT4 */
    int8_t multipliers[16];
    uint8_t mins[8];
    int8_t codes[QNT_LINEAR_PIECE];
} qnt_linear_piece;

typedef struct qnt_linear_job {
    const qnt_linear_matrix *w;
    const void *x;
    void *y;
    qnt_type x_type, y_type;
    size_t x_stride, y_stride;
    uint8_t *workspace; /* for an even number of rows */
} qnt_linear_job;

typedef struct qnt_linear_part {
    size_t first_row, rows, first_column, columns;
} qnt_linear_part;

typedef struct qnt_linear_plan {
    size_t columns;               /* the weights take room for a multiple of this many */
    size_t weight_bytes, x_bytes; /* for one block of one column, and of one row in the workspace */
    void (*pack)(const qnt_linear_matrix *w, const qnt_linear_piece *piece);
    void (*quantize)(const qnt_linear_job *job, size_t first_row, size_t rows); /* x to the workspace */
    void (*multiply)(const qnt_linear_job *job, qnt_linear_part part);          /* the workspace to y */
} qnt_linear_plan;

/* The matrix has no memory yet. */
typedef qnt_linear_plan qnt_linear_planner(const qnt_linear_matrix *w);

#define QNT_LINEAR_KERNELS(X) X(linear, linear, qnt_linear_planner)

#endif
