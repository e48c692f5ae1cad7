/* A linear layer over weights of 4 to 8 bits, with real inputs and outputs:
 *
 *     y[m][n] = x[m][k] * transpose(w[n][k]) + bias
 *
 * Each row of x is quantized in blocks as long as the weights': r = 127 / max|x|, a = round(x * r) with ties
 * to even, and dx = 1 / r; or all 0 if max|x| <= 2^-100. An output starts at +0, adds one term for each block
 * in rising order, and then its bias. With the block's stored scales dw and dmin, and exact integer sums,
 *
 *     term = float(sum of code * a) * (dw * dx)  -  float(sum of min * a) * (dmin * dx)
 *
 * where a code is less its zero point and times its multiplier, and only q4_K and q5_K have the second part.
 * Every float step rounds to float32, and none is fused. So a row's bits depend on nothing but that row: not
 * on the batch, the threads or the CPU. A row with NaN or an infinity gives a row of NaN, and every NaN is
 * the positive quiet one.
 *
 * Weights are packed once, into a handle that keeps no pointer to its sources and never changes. It goes on
 * running the tier that packed it. Any number of threads may run it at once, each with its own workspace.
 * Running allocates nothing and takes less than 64 KiB of each thread's stack.
 */
#ifndef QUANTKERN_LINEAR_H
#define QUANTKERN_LINEAR_H

#include "base.h"
#include "tensor.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct qnt_linear qnt_linear;

/* ---- Short forms: dense float32, and no bias ---- */

/* `w` holds blocks as qnt_quantize writes them, and as they lie in a GGUF file: q4_0, q5_0, q8_0, q3_K, q4_K,
 * q5_K, q6_K or iq4_nl. Errors: QNT_ERROR_TYPE for any other, QNT_ERROR_BLOCK (k is not a whole number of
 * blocks), QNT_ERROR_SCALE (a stored scale is not finite), QNT_ERROR_TOO_LARGE, QNT_ERROR_MEMORY. */
QNT_API qnt_status qnt_linear_pack(const void *w, qnt_type type, size_t n, size_t k, qnt_linear **linear);

/* Enough for up to m rows, at any alignment. Errors: QNT_ERROR_TOO_LARGE. */
QNT_API qnt_status qnt_linear_workspace_size(const qnt_linear *linear, size_t m, size_t *bytes);

/* Errors: QNT_ERROR_BUFFER (the workspace is too small), QNT_ERROR_TOO_LARGE. */
QNT_API qnt_status qnt_linear_f32(const qnt_linear *linear, const float *x, size_t m, float *y,
                                  void *workspace, size_t bytes, const qnt_threads *threads);

/* Does nothing for NULL or for a handle in the caller's memory. */
QNT_API void qnt_linear_free(qnt_linear *linear);

/* ---- The general form ---- */

typedef struct qnt_linear_spec {
    size_t n, k; /* outputs and inputs */

    /* Dense [n][k], as one of the block types above; as QNT_INT8, QNT_INT4 or QNT_UINT4 codes; or as finite
     * reals. Those are quantized to any of these types as by qnt_quantize_dynamic: QNT_UINT4 asymmetrically,
     * and the other integers symmetrically. */
    const void *weights;
    qnt_type weight_type;
    qnt_type quantize_to; /* for reals only */

    /* For integer codes: how many along k share a scale. It must divide k. 0 stands for all of k in QNT_INT8,
     * and for 32 in 4 bits. The most is 132104 in 8 bits, and 1127288 in 4. */
    size_t group;

    /* For weights that are given as integer codes, as [n][k / group]. `scale_count` is that many. Scales must
     * be finite. NULL zero points are all 0, and QNT_INT8 takes no other. */
    const float *scales;
    const int32_t *zero_points;
    size_t scale_count;

    const float *bias; /* n finite values, or NULL */
    uint64_t reserved[8];
} qnt_linear_spec;

/* With NULL memory, creating allocates (QNT_ERROR_MEMORY). Otherwise it builds in that memory, which may have
 * any alignment, must hold what qnt_linear_size gives for the tier in use (QNT_ERROR_BUFFER), and must not
 * move while the handle lives. Errors of both: QNT_ERROR_TYPE, _BLOCK, _COUNT, _DEPTH (a group so long that
 * int32 could overflow), _OPTION, _TOO_LARGE. Creating also gives QNT_ERROR_SCALE (a scale is not finite,
 * or real weights are too small or too large for float16 scales), _ZERO_POINT and _RANGE (a real weight or a
 * bias that is not finite), after which `memory` is partly written. */
QNT_API qnt_status qnt_linear_size(const qnt_linear_spec *spec, size_t *bytes);
QNT_API qnt_status qnt_linear_create(const qnt_linear_spec *spec, void *memory, size_t bytes,
                                     const qnt_threads *threads, qnt_linear **linear);

/* x and y are each QNT_FLOAT32, QNT_FLOAT16 or QNT_BFLOAT16 (QNT_ERROR_TYPE); y is the float32 result,
 * converted as by qnt_convert. A stride is the number of elements from one row to the next: 0 for dense rows,
 * or at least a row's length (QNT_ERROR_SHAPE). Elements between rows are neither read nor written. Other
 * errors: those of qnt_linear_f32. */
QNT_API qnt_status qnt_linear_run(const qnt_linear *linear, const void *x, qnt_type x_type, size_t m,
                                  size_t x_stride, void *y, qnt_type y_type, size_t y_stride, void *workspace,
                                  size_t bytes, const qnt_threads *threads);

#ifdef __cplusplus
}
#endif
#endif
