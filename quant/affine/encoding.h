/* The checks at the start of every general function, and what they work out. */
#ifndef QNT_QUANT_AFFINE_ENCODING_H
#define QNT_QUANT_AFFINE_ENCODING_H

#include "quant/affine/codecs.h"
#include "quant/affine/grouping.h"

/* A valid encoding, with its defaults filled in. */
typedef struct qnt_checked_encoding {
    const qnt_type_info *info;
    const qnt_codec *codec;
    qnt_code_rule rule;
    int32_t middle; /* the zero point of a symmetric scheme */
    bool symmetric, keep_range;
} qnt_checked_encoding;

/* A valid tensor under a valid encoding. */
typedef struct qnt_affine_job {
    const qnt_kernels *kernels;
    const qnt_tensor *tensor;
    qnt_checked_encoding encoding;
    qnt_grouping grouping;
} qnt_affine_job;

/* `encoding` may be NULL in both. */
qnt_status qnt_check_encoding(const qnt_encoding *encoding, qnt_checked_encoding *checked);
qnt_status qnt_start_affine_job(const qnt_tensor *tensor, const qnt_encoding *encoding, size_t count,
                                qnt_affine_job *job);

/* The same, for a tensor of a real type. */
qnt_status qnt_start_real_job(const qnt_tensor *x, const qnt_encoding *encoding, size_t count,
                              qnt_affine_job *job);

qnt_status qnt_check_given_params(const qnt_affine_job *job, const float *scales, const int32_t *zero_points);

#endif
