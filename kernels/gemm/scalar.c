#include "kernels/gemm/reference.h"

QNT_INLINE void gemm_reference(const qnt_layer_job *job, const qnt_layer_part *part, bool windows) {
    const qnt_filter *filter = job->filter;
    const size_t first = part->group * filter->outputs + part->first_column;
    const size_t end = first + part->columns;
    for (size_t row = part->first_pixel; row < part->first_pixel + part->pixels; row++) {
        const qnt_pixel pixel = qnt_output_pixel(job, row);
        for (size_t channel = first; channel < end; channel += QNT_CHANNEL_SLACK) {
            int32_t sums[QNT_CHANNEL_SLACK];
            const size_t count = qnt_min_size(QNT_CHANNEL_SLACK, end - channel);
            for (size_t c = channel; c < channel + count; c++) {
                sums[c - channel] = windows
                                        ? qnt_reference_window_sum(job, pixel, part->group, c)
                                        : filter->offsets[c] +
                                              qnt_reference_products(job, job->x + row * job->x_stride, c, 0);
            }
            qnt_reference_finish(job, row, channel, sums, count);
        }
    }
}

static void gemm_reference_rows(const qnt_layer_job *job, const qnt_layer_part *part) {
    gemm_reference(job, part, false);
}

static void gemm_reference_windows(const qnt_layer_job *job, const qnt_layer_part *part) {
    gemm_reference(job, part, true);
}

qnt_layer_plan KERNEL(gemm)(const qnt_filter *filter, qnt_layer_traits traits) {
    return qnt_reference_plan(filter, traits, gemm_reference_rows);
}

qnt_layer_plan KERNEL(conv)(const qnt_filter *filter, qnt_layer_traits traits) {
    return qnt_reference_plan(filter, traits, gemm_reference_windows);
}

QNT_INLINE int32_t gemm_reference_integer(const qnt_epilogue *e, int32_t acc, size_t c) {
    switch (e->kind) {
    case QNT_EPILOGUE_FLOAT: return qnt_requantize_by_float(acc, e->scales[c], e->limits);
    case QNT_EPILOGUE_Q31: return qnt_requantize_by_q31(acc, (qnt_q31){e->q31[c], e->shifts[c]}, e->limits);
    case QNT_EPILOGUE_FLOAT_BIAS: {
        const float real = qnt_f32_unfused((float)acc * e->scales[c] * e->ratio) + e->addends[c];
        return (int32_t)qnt_f32_round(qnt_f32_clamp(real, (float)e->limits.qmin, (float)e->limits.qmax),
                                      true);
    }
    default: return acc;
    }
}

void KERNEL(gemm_epilogue)(const qnt_epilogue *epilogue, const qnt_sum_block *block) {
    for (size_t row = 0; row < block->rows; row++) {
        for (size_t column = 0; column < block->columns; column++) {
            const size_t c = block->first_channel + column;
            const size_t at = row * block->y_stride + column;
            const int32_t acc = qnt_add_bias(block->sums[row * block->sum_stride + column],
                                             epilogue->bias ? epilogue->bias[c] : 0);
            if (epilogue->kind == QNT_EPILOGUE_REAL) {
                const float real = qnt_f32_unfused((float)acc * epilogue->scales[c]) + epilogue->addends[c];
                qnt_store_f32(block->y, at, qnt_f32_clamp(real, epilogue->low, epilogue->high));
            } else {
                qnt_store_code(block->y, at, epilogue->type, gemm_reference_integer(epilogue, acc, c));
            }
        }
    }
}
