/* What the layer kernels are given: a packed filter, the way its sums become outputs, and one call's data. */
#ifndef QNT_KERNELS_GEMM_JOB_H
#define QNT_KERNELS_GEMM_JOB_H

#include "kernels/requantize/formulas.h"

/* Vector code may read this many elements past the end of any array with one for each channel. */
#define QNT_CHANNEL_SLACK 64

typedef enum qnt_epilogue_kind {
    QNT_EPILOGUE_SUM,        /* int32: acc */
    QNT_EPILOGUE_REAL,       /* float32: clamp(acc * scale + addend, low, high) */
    QNT_EPILOGUE_FLOAT,      /* a code: qnt_requantize_by_float */
    QNT_EPILOGUE_Q31,        /* a code: qnt_requantize_by_q31 */
    QNT_EPILOGUE_FLOAT_BIAS, /* a code: round(acc * scale * ratio + addend), ties away */
} qnt_epilogue_kind;

/* Scales and the ratio are finite, normal and positive, and addends are finite, so no step gives NaN. */
typedef struct qnt_epilogue {
    qnt_epilogue_kind kind;
    qnt_type type;
    bool plain;             /* `bias` is NULL and no multiplier is 1 or more */
    qnt_code_limits limits; /* for QNT_EPILOGUE_FLOAT_BIAS the zero point is in the addends, and 0 here */
    float ratio, low, high;
    const int32_t *bias; /* NULL unless adding it can saturate; otherwise it is among the filter's offsets */
    const float *scales, *addends;
    const int32_t *q31, *shifts; /* the same memory as the two above */
} qnt_epilogue;

QNT_INLINE bool qnt_epilogue_gives_codes(qnt_epilogue_kind kind) {
    return kind != QNT_EPILOGUE_SUM && kind != QNT_EPILOGUE_REAL;
}

/* Finished sums of consecutive channels, and where their outputs go. Strides count elements, and each row of
 * sums can be read up to a multiple of QNT_CHANNEL_SLACK. */
typedef struct qnt_sum_block {
    const int32_t *sums;
    size_t sum_stride, rows, columns, first_channel;
    void *y;
    size_t y_stride;
} qnt_sum_block;

typedef void qnt_epilogue_kernel(const qnt_epilogue *epilogue, const qnt_sum_block *block);

/* One direction of a convolution. Positions before the image wrap around, so `< extent` tests both ends. */
typedef struct qnt_window {
    size_t taps, stride, dilation, pad_before, pad_after;
} qnt_window;

QNT_INLINE size_t qnt_tap_position(const qnt_window *window, size_t output, size_t tap) {
    return output * window->stride + tap * window->dilation - window->pad_before;
}

/* Weights are int8: uint8 ones are lowered by 128, and their zero points with them. Along the depth they go
 * by y, x and input channel. With x and its zero point z in the tier's signedness, a channel's sum is
 *
 *     sum(x * packed weight) + offsets[c] - z * weight_sums[c] - zero_points[c] * sum(x)
 *
 * Any term may wrap; the true sum fits int32, so it is right modulo 2^32. */
typedef struct qnt_filter {
    qnt_window y, x;
    size_t groups, inputs, outputs; /* channels of one group */
    size_t depth;
    const uint8_t *weights; /* as the plan packed them */
    const int32_t *offsets, *weight_sums;
    const int32_t *zero_points; /* NULL if all are 0 */
    qnt_epilogue epilogue;
} qnt_filter;

/* A matrix is an image one pixel high. Strides count the elements from one pixel to the next. */
typedef struct qnt_layer_job {
    const qnt_filter *filter;
    qnt_epilogue_kernel *finish;
    const uint8_t *x;
    const uint8_t *x_end; /* NULL if there are gaps between the rows, which must not be read */
    qnt_type x_type;
    int32_t x_zero_point;
    size_t height, width, x_stride;
    void *y;
    size_t output_height, output_width, y_stride;
} qnt_layer_job;

/* Output pixels, numbered through the batch, by output channels of one group. `first_column` is a multiple of
 * QNT_COLUMN_GRAIN. A depthwise kernel does all channels of its pixels. */
#define QNT_COLUMN_GRAIN 64
typedef struct qnt_layer_part {
    size_t group, first_pixel, pixels, first_column, columns;
} qnt_layer_part;

typedef void qnt_layer_kernel(const qnt_layer_job *job, const qnt_layer_part *part);

/* How far ahead a kernel may prefetch, and so the room that follows the weights. */
#define QNT_PREFETCH_BYTES 1024
/* The most weights that a packer reads at once. */
#define QNT_WEIGHT_CHUNK 1024

/* What a packer reads, and the filter's arrays for it to fill. They are zeroed, but for a bias in the
 * offsets. */
typedef struct qnt_packing {
    void (*read)(void *source, size_t channel, size_t first, size_t count, int8_t *codes);
    void *source;
    qnt_type x_type;
    int32_t x_zero_point;
    uint8_t *weights;
    int32_t *offsets, *weight_sums;
} qnt_packing;

/* One tier's way to do one filter. Only these two functions know how the weights lie. */
typedef struct qnt_layer_plan {
    uint64_t weight_bytes;
    void (*pack)(const qnt_filter *filter, const qnt_packing *packing);
    qnt_layer_kernel *run;
    bool squares; /* its parts count squares of 2 by 2 pixels */
} qnt_layer_plan;

typedef struct qnt_layer_traits {
    bool has_zero_points, compact;
    int32_t largest_sum; /* that any input can give, before the bias */
} qnt_layer_traits;

/* The filter has only its shape yet. */
typedef qnt_layer_plan qnt_layer_planner(const qnt_filter *filter, qnt_layer_traits traits);

QNT_INLINE int32_t qnt_filter_zero_point(const qnt_filter *filter, size_t channel) {
    return filter->zero_points ? filter->zero_points[channel] : 0;
}

typedef struct qnt_pixel {
    size_t image, y, x;
} qnt_pixel;

QNT_INLINE qnt_pixel qnt_output_pixel(const qnt_layer_job *job, size_t index) {
    const size_t row = index / job->output_width;
    return (qnt_pixel){row / job->output_height, row % job->output_height, index % job->output_width};
}

/* Moves `count` pixels on, but no further than the start of the next row. */
QNT_INLINE void qnt_advance_pixel(const qnt_layer_job *job, qnt_pixel *pixel, size_t count) {
    pixel->x += count;
    if (pixel->x < job->output_width)
        return;
    pixel->x = 0;
    if (++pixel->y == job->output_height) {
        pixel->y = 0;
        pixel->image++;
    }
}

/* The first channel of the input pixel under one tap, or NULL if that is padding. */
QNT_INLINE const uint8_t *qnt_tap_source(const qnt_layer_job *job, qnt_pixel pixel, size_t tap_y,
                                         size_t tap_x) {
    const size_t y = qnt_tap_position(&job->filter->y, pixel.y, tap_y);
    const size_t x = qnt_tap_position(&job->filter->x, pixel.x, tap_x);
    if (y >= job->height || x >= job->width)
        return NULL;
    return job->x + ((pixel.image * job->height + y) * job->width + x) * job->x_stride;
}

/* A tier multiplies activations of one signedness. Those of the other are moved by 128, with their zero
 * point, which is an exclusive-or with this. */
QNT_INLINE uint8_t qnt_sign_flip(qnt_type type, bool to_signed) {
    return (type == QNT_INT8) == to_signed ? 0 : 0x80;
}

QNT_INLINE int32_t qnt_flipped_code(int32_t code, qnt_type type, bool to_signed) {
    return code + (type == QNT_INT8 ? 128 : 0) - (to_signed ? 128 : 0);
}

#endif
