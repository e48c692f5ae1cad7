/* One trip over a tensor with known parameters: the same walk quantizes, dequantizes and fake-quantizes. */
#ifndef QNT_QUANT_AFFINE_PASS_H
#define QNT_QUANT_AFFINE_PASS_H

#include "quant/affine/encoding.h"

/* Elements that pass through a buffer on the stack at a time: few enough to stay in the first cache. */
enum { QNT_STAGE = 2048 };

/* The input or the output. With `stage`, the kernels work on a buffer that it converts. */
typedef struct qnt_pass_side {
    qnt_convert_fn *stage;
    size_t stored_bits, kernel_bytes; /* of an element in the caller's memory, and as the kernels see it */
} qnt_pass_side;

/* In bytes, of an element that starts on a whole one. */
static inline size_t qnt_stored_offset(qnt_pass_side side, size_t element) {
    return side.stored_bits < 8 ? element * side.stored_bits / 8 : element * (side.stored_bits / 8);
}

typedef struct qnt_pass {
    const void *in;
    void *out;
    qnt_pass_side from, to;
    qnt_tile_fn *kernel[QNT_LAYOUTS];
    qnt_tile_fn *then[QNT_LAYOUTS]; /* if set, these take what `kernel` gives */
    const qnt_grouping *grouping;
    qnt_tile params; /* of the whole tensor; its shape is not used */
} qnt_pass;

void qnt_quantize_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                       const int32_t *zero_points, void *codes);
void qnt_dequantize_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                         const int32_t *zero_points, qnt_type real, void *x);
void qnt_fake_quantize_pass(qnt_pass *pass, const qnt_affine_job *job, const float *scales,
                            const int32_t *zero_points, void *y);

void qnt_run_pass(qnt_pass *pass, const qnt_threads *threads);

/* `begin` must fall on a whole byte of codes. */
void qnt_run_pass_part(const qnt_pass *pass, size_t begin, size_t end);

#endif
