/* 8-bit matrix products and convolutions. Every sum is exact, for every code:
 *
 *     acc = sum over the depth of (x - x_zero_point) * (w - w_zero_point)
 *
 * A depth at which that could leave int32 is refused with QNT_ERROR_DEPTH. The limit is (2^31 - 1) / (255 *
 * d), where d is the furthest that a code can lie from a weight zero point: 65793 at best, 33025 at worst.
 *
 * Weights are packed once, into a handle that keeps no pointer to its sources and never changes. It goes on
 * running the tier that packed it, whatever qnt_set_isa does later. Any number of threads may run one handle
 * at once. Running allocates nothing and takes less than 64 KiB of each thread's stack, at any size.
 *
 * The functions that build a handle take `memory` and `bytes`. With NULL they allocate (QNT_ERROR_MEMORY).
 * Otherwise they build in that memory, which may have any alignment, must hold what the matching size
 * function gives for the tier in use (QNT_ERROR_BUFFER), and must not move while the handle lives.
 */
#ifndef QUANTKERN_LAYERS_H
#define QUANTKERN_LAYERS_H

#include "base.h"
#include "tensor.h"
#include "threads.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct qnt_weights qnt_weights;
typedef struct qnt_layer qnt_layer;

/* ---- Short forms: c[m][n] = (a[m][k] - a_zero_point) * transpose(w[n][k]), all dense and row-major ---- */

/* Errors: QNT_ERROR_DEPTH, QNT_ERROR_TOO_LARGE, QNT_ERROR_MEMORY. */
QNT_API qnt_status qnt_weights_pack_i8(const int8_t *w, size_t n, size_t k, qnt_weights **packed);

/* Errors: QNT_ERROR_ZERO_POINT, QNT_ERROR_TOO_LARGE. */
QNT_API qnt_status qnt_gemm_u8_i32(const uint8_t *a, size_t m, int32_t a_zero_point, const qnt_weights *w,
                                   int32_t *c);
QNT_API qnt_status qnt_gemm_i8_i32(const int8_t *a, size_t m, int32_t a_zero_point, const qnt_weights *w,
                                   int32_t *c);

/* Does nothing for NULL or for a handle in the caller's memory. */
QNT_API void qnt_weights_free(qnt_weights *packed);

/* ---- The general matrix product, for activations whose zero point may change with every call ---- */

/* A stride is the number of elements from one row to the next: 0 for dense rows, or at least a row's length
 * (QNT_ERROR_SHAPE). The elements between rows are neither read nor written. */
typedef struct qnt_weights_spec {
    const void *data;
    qnt_type type; /* QNT_INT8 or QNT_UINT8 */
    size_t n, k;
    bool transposed; /* data is [k][n], as in ONNX MatMul, in place of [n][k] */
    size_t stride;
    const int32_t *zero_points;
    size_t zero_point_count; /* 0 (all are 0), 1 or n */
    uint64_t reserved[4];
} qnt_weights_spec;

/* Errors of both: QNT_ERROR_TYPE, _SHAPE, _COUNT, _ZERO_POINT, _OPTION, _DEPTH, _TOO_LARGE. */
QNT_API qnt_status qnt_weights_size(const qnt_weights_spec *spec, size_t *bytes);
QNT_API qnt_status qnt_weights_pack(const qnt_weights_spec *spec, void *memory, size_t bytes,
                                    qnt_weights **packed);

/* `a_type` is QNT_INT8 or QNT_UINT8. Errors: QNT_ERROR_TYPE, _SHAPE, _ZERO_POINT, _TOO_LARGE. */
QNT_API qnt_status qnt_gemm(const void *a, qnt_type a_type, size_t m, size_t a_stride, int32_t a_zero_point,
                            const qnt_weights *w, int32_t *c, size_t c_stride, const qnt_threads *threads);

/* ---- Layers: a fully connected layer or a convolution, with its bias, scaling and activation ---- */

typedef enum qnt_weight_order {
    QNT_OIHW = 0, /* output channel, input channel within the group, y, x: PyTorch, ONNX and MNN */
    QNT_OHWI = 1, /* TensorFlow Lite's convolutions */
    QNT_HWIO = 2  /* TensorFlow, TensorFlow Lite's depthwise layers, and ONNX MatMul's [k][n] */
} qnt_weight_order;

/* How a sum becomes an 8-bit code. With the input, weight and output scales sx, sw and sy: */
typedef enum qnt_layer_mode {
    /* QNT_REQUANTIZE_FLOAT with qnt_requantize_multiplier. ONNX Runtime's QLinearMatMul and QLinearConv. */
    QNT_LAYER_FLOAT = 0,
    /* QNT_REQUANTIZE_GEMMLOWP with qnt_q31_from_real of sx * sw / sy, computed in float64. */
    QNT_LAYER_GEMMLOWP = 1,
    /* MNN's: round(acc * sw * (sx / sy) + (bias / sy + zero_point)) in float32, ties away from zero. */
    QNT_LAYER_FLOAT_BIAS = 2
} qnt_layer_mode;

typedef enum qnt_activation {
    QNT_ACTIVATION_NONE = 0,
    QNT_ACTIVATION_RELU = 1, /* no output below real 0 */
    QNT_ACTIVATION_RELU6 = 2 /* nor above real 6, or the code that qnt_quantize gives it */
} qnt_activation;

/* Scales are read only where a formula needs them: QNT_INT32 output from codes needs none. */
typedef struct qnt_layer_spec {
    /* Pairs are (y, x). 0 stands for 1, except in channel counts and pads. Padding is real 0. A depthwise
     * convolution has as many groups as input and output channels. */
    size_t input_channels, output_channels, groups;
    size_t kernel[2], strides[2], dilations[2];
    size_t pads[4]; /* top, left, bottom, right */

    qnt_type input_type; /* QNT_INT8 or QNT_UINT8 */
    float input_scale;
    int32_t input_zero_point;

    /* QNT_INT8 or QNT_UINT8 codes; or reals, which become symmetric int8 codes as by qnt_quantize and take no
     * zero points. The counts are 0, 1 or output_channels. Reals without scales must be finite, and get one
     * for each channel, as from qnt_choose_params. */
    const void *weights;
    qnt_type weight_type;
    qnt_weight_order weight_order;
    const float *weight_scales;
    size_t weight_scale_count;
    const int32_t *weight_zero_points;
    size_t weight_zero_point_count;

    /* At most one of these, with a value for each output channel. `bias_codes` is added to the sum with
     * saturation. `bias` must be finite. It stays real for QNT_LAYER_FLOAT_BIAS and for QNT_FLOAT32 output,
     * and otherwise becomes codes as by qnt_quantize_bias. So that it survives, a channel whose weights are
     * all 0, or tiny beside it, then gets another scale. With QNT_INT32 output a given scale always stands.
     */
    const float *bias;
    const int32_t *bias_codes;

    /* QNT_INT8 or QNT_UINT8; QNT_FLOAT32, which is acc * (sx * sw) + bias in float32; or QNT_INT32, the sum.
     */
    qnt_type output_type;
    qnt_activation activation; /* not for QNT_INT32 */

    /* For 8-bit output. With another type the scale is ignored and the rest must be 0. */
    float output_scale;
    int32_t output_zero_point;
    int32_t qmin, qmax; /* narrower limits than the type's; both 0 for none */
    qnt_layer_mode mode;

    /* Keeps weights to a byte each; the results are the same. Some tiers run faster with 32 bytes for every 9
     * in a dense 3 by 3 convolution at stride 1, up to 4 MiB, and avx2 with 9 for every 8 in other layers. */
    bool compact;

    uint64_t reserved[8];
} qnt_layer_spec;

/* Errors of both: QNT_ERROR_TYPE, _SHAPE (the groups do not divide the channels), _COUNT, _SCALE,
 * _ZERO_POINT, _LIMITS, _OPTION, _RANGE (a bias that is not finite), _DEPTH, _TOO_LARGE. Creating also gives
 * QNT_ERROR_EMPTY for a channel with no finite weight to take a scale from, and QNT_ERROR_RANGE if only some
 * are finite or no float32 scale suits the bias. After those, `memory` is partly written. */
QNT_API qnt_status qnt_layer_size(const qnt_layer_spec *spec, size_t *bytes);
QNT_API qnt_status qnt_layer_create(const qnt_layer_spec *spec, void *memory, size_t bytes,
                                    qnt_layer **layer);

/* Does nothing for NULL or for a handle in the caller's memory. */
QNT_API void qnt_layer_free(qnt_layer *layer);

/* The scale of each output channel's weights, owned by the layer. NULL if the layer needed none. */
QNT_API const float *qnt_layer_weight_scales(const qnt_layer *layer);

/* How many values of a real bias lie beyond a QNT_INT32 output in the given scales. Otherwise 0. */
QNT_API size_t qnt_layer_saturated_biases(const qnt_layer *layer);

/* Each output extent is (extent + both pads - (kernel - 1) * dilation - 1) / stride + 1, rounded down.
 * Errors: QNT_ERROR_SHAPE (an empty image, or one that the kernel does not fit), QNT_ERROR_TOO_LARGE. */
QNT_API qnt_status qnt_layer_output_size(const qnt_layer *layer, size_t height, size_t width,
                                         size_t *output_height, size_t *output_width);

/* x is [batch][height][width][input_channels] and y is [batch][output_height][output_width][output_channels],
 * both dense. Errors: those of qnt_layer_output_size. */
QNT_API qnt_status qnt_layer_convolve(const qnt_layer *layer, const void *x, size_t batch, size_t height,
                                      size_t width, void *y, const qnt_threads *threads);

/* Runs a fully connected layer on m rows, with strides as for qnt_gemm. Errors: QNT_ERROR_TOO_LARGE, and
 * QNT_ERROR_SHAPE for a layer with groups, padding, strides or a kernel larger than 1 by 1. */
QNT_API qnt_status qnt_layer_multiply(const qnt_layer *layer, const void *x, size_t m, size_t x_stride,
                                      void *y, size_t y_stride, const qnt_threads *threads);

#ifdef __cplusplus
}
#endif
#endif
