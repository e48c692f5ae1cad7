/* The definition of a layer's sums, shared by the scalar kernels. */
#ifndef QNT_KERNELS_GEMM_REFERENCE_H
#define QNT_KERNELS_GEMM_REFERENCE_H

#include "kernels/gemm/job.h"

static inline void qnt_reference_pack(const qnt_filter *filter, const qnt_packing *packing) {
    for (size_t channel = 0; channel < filter->groups * filter->outputs; channel++) {
        int8_t *row = (int8_t *)packing->weights + channel * filter->depth;
        for (size_t k = 0; k < filter->depth; k += QNT_WEIGHT_CHUNK)
            packing->read(packing->source, channel, k, qnt_min_size(QNT_WEIGHT_CHUNK, filter->depth - k),
                          row + k);
    }
}

/* The weights lie as [output channel][depth]. */
QNT_INLINE qnt_layer_plan qnt_reference_plan(const qnt_filter *filter, qnt_layer_traits traits,
                                             qnt_layer_kernel *run) {
    (void)traits;
    return (qnt_layer_plan){(uint64_t)filter->groups * filter->outputs * filter->depth, qnt_reference_pack,
                            run, false};
}

/* One output channel's products with the input channels of its group, from `first` on along the depth. */
QNT_INLINE int32_t qnt_reference_products(const qnt_layer_job *job, const uint8_t *x, size_t channel,
                                          size_t first) {
    const qnt_filter *filter = job->filter;
    const int8_t *w = (const int8_t *)filter->weights + channel * filter->depth + first;
    const int32_t w_zero_point = qnt_filter_zero_point(filter, channel);
    const int32_t x_zero_point = qnt_flipped_code(job->x_zero_point, job->x_type, false);
    const uint8_t flip = qnt_sign_flip(job->x_type, false);
    int32_t sum = 0;
    for (size_t i = 0; i < filter->inputs; i++)
        sum += ((x[i] ^ flip) - x_zero_point) * (w[i] - w_zero_point);
    return sum;
}

/* Padding is the zero point, so it adds nothing. */
QNT_INLINE int32_t qnt_reference_window_sum(const qnt_layer_job *job, qnt_pixel pixel, size_t group,
                                            size_t channel) {
    const qnt_filter *filter = job->filter;
    int32_t sum = filter->offsets[channel];
    for (size_t y = 0; y < filter->y.taps; y++) {
        for (size_t x = 0; x < filter->x.taps; x++) {
            const uint8_t *source = qnt_tap_source(job, pixel, y, x);
            if (source)
                sum += qnt_reference_products(job, source + group * filter->inputs, channel,
                                              (y * filter->x.taps + x) * filter->inputs);
        }
    }
    return sum;
}

QNT_INLINE void qnt_reference_finish(const qnt_layer_job *job, size_t pixel, size_t first_channel,
                                     const int32_t *sums, size_t count) {
    const qnt_epilogue *epilogue = &job->filter->epilogue;
    void *y = qnt_target_at(job->y, pixel * job->y_stride + first_channel, epilogue->type);
    job->finish(epilogue, &(qnt_sum_block){sums, 0, 1, count, first_channel, y, 0});
}

#endif
