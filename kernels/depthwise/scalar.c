#include "kernels/gemm/reference.h"

static void depthwise_reference(const qnt_layer_job *job, const qnt_layer_part *part) {
    const size_t channels = job->filter->groups;
    for (size_t index = part->first_pixel; index < part->first_pixel + part->pixels; index++) {
        const qnt_pixel pixel = qnt_output_pixel(job, index);
        for (size_t first = 0; first < channels; first += QNT_CHANNEL_SLACK) {
            int32_t sums[QNT_CHANNEL_SLACK];
            const size_t count = qnt_min_size(QNT_CHANNEL_SLACK, channels - first);
            for (size_t c = first; c < first + count; c++)
                sums[c - first] = qnt_reference_window_sum(job, pixel, c, c);
            qnt_reference_finish(job, index, first, sums, count);
        }
    }
}

qnt_layer_plan KERNEL(depthwise)(const qnt_filter *filter, qnt_layer_traits traits) {
    return qnt_reference_plan(filter, traits, depthwise_reference);
}
