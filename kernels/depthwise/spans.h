/* The depthwise kernel of every vector tier. It cuts each row of pixels into spans whose taps are alike in
 * being image or padding, so that a span needs one pointer for each tap and no test of an edge. */
#ifndef QNT_KERNELS_DEPTHWISE_SPANS_H_PER_TIER
#define QNT_KERNELS_DEPTHWISE_SPANS_H_PER_TIER

#include "kernels/depthwise/block.h"

typedef struct depthwise_span {
    const uint8_t *sources[QNT_DEPTHWISE_MAX_TAPS];
    const uint8_t *padding; /* which is where the blocks end */
    uint8_t *y;
    size_t pixels, channels; /* at stride 1, several pixels may pass for a single one with more channels */
    size_t x_step;
    bool near_end; /* a whole vector at the last channel could pass the end of the input */
} depthwise_span;

QNT_INLINE depthwise_form depthwise_any_form(const qnt_layer_job *job) {
    return (depthwise_form){.taps = job->filter->depth,
                            .flip = qnt_sign_flip(job->x_type, V_SIGNED_INPUTS) != 0};
}

QNT_NOINLINE void depthwise_last_block(const qnt_layer_job *job, const depthwise_span *span, size_t offset,
                                       const uint8_t *rows, size_t at, size_t count) {
    depthwise_outputs(&job->filter->epilogue, depthwise_any_form(job),
                      (depthwise_block){span->sources, offset, count, rows}, span->y, at, count);
}

QNT_INLINE void depthwise_blocks(const qnt_layer_job *job, const depthwise_span *span, depthwise_form f,
                                 const uint8_t *const *sources) {
    const qnt_filter *filter = job->filter;
    const qnt_epilogue epilogue = filter->epilogue;
    const size_t channels = span->channels, tail = channels % V_BYTES;
    const size_t block_bytes = depthwise_block_bytes(f.taps);
    const uint8_t *const first = filter->weights, *const end = span->padding;
    uint8_t *const y = span->y;
    for (size_t pixel = 0; pixel < span->pixels; pixel++) {
        depthwise_block b = {sources, pixel * span->x_step, V_BYTES, first};
        size_t at = pixel * channels;
        for (const size_t stop = at + channels - tail; at < stop; at += V_BYTES, b.offset += V_BYTES) {
            depthwise_outputs(&epilogue, f, b, y, at, V_BYTES);
            b.rows = b.rows + block_bytes == end ? first : b.rows + block_bytes;
        }
        if (tail && (span->near_end || !f.plain_float))
            depthwise_last_block(job, span, b.offset, b.rows, at, tail);
        else if (tail)
            depthwise_outputs(&epilogue, f, b, y, at, tail);
    }
}

/* Copies the sources, so that they can stay in registers. */
QNT_INLINE void depthwise_nine_taps(const qnt_layer_job *job, const depthwise_span *span, bool flip,
                                    bool plain_float) {
    const uint8_t *sources[9];
    V_UNROLLED
    for (size_t tap = 0; tap < 9; tap++)
        sources[tap] = span->sources[tap];
    depthwise_blocks(job, span, (depthwise_form){9, true, flip, plain_float}, sources);
}

typedef void depthwise_loop(const qnt_layer_job *job, const depthwise_span *span);

QNT_NOINLINE void depthwise_3x3(const qnt_layer_job *job, const depthwise_span *span) {
    depthwise_nine_taps(job, span, false, true);
}

QNT_NOINLINE void depthwise_3x3_flipped(const qnt_layer_job *job, const depthwise_span *span) {
    depthwise_nine_taps(job, span, true, true);
}

QNT_NOINLINE void depthwise_3x3_any(const qnt_layer_job *job, const depthwise_span *span) {
    depthwise_nine_taps(job, span, depthwise_any_form(job).flip, false);
}

QNT_NOINLINE void depthwise_5x5(const qnt_layer_job *job, const depthwise_span *span) {
    depthwise_blocks(job, span, (depthwise_form){25, true, false, true}, span->sources);
}

QNT_NOINLINE void depthwise_5x5_flipped(const qnt_layer_job *job, const depthwise_span *span) {
    depthwise_blocks(job, span, (depthwise_form){25, true, true, true}, span->sources);
}

QNT_NOINLINE void depthwise_any(const qnt_layer_job *job, const depthwise_span *span) {
    depthwise_blocks(job, span, depthwise_any_form(job), span->sources);
}

QNT_INLINE depthwise_loop *depthwise_choose_loop(const qnt_layer_job *job) {
    const depthwise_form f = depthwise_any_form(job);
    const qnt_epilogue *epilogue = &job->filter->epilogue;
    const bool plain_float = epilogue->plain && epilogue->kind == QNT_EPILOGUE_FLOAT;
    if (f.taps == 9 && plain_float)
        return f.flip ? depthwise_3x3_flipped : depthwise_3x3;
    if (f.taps == 25 && plain_float)
        return f.flip ? depthwise_5x5_flipped : depthwise_5x5;
    return f.taps == 9 ? depthwise_3x3_any : depthwise_any;
}

/* Returns the highest source in the image, or the image's start. */
QNT_INLINE const uint8_t *depthwise_aim(const qnt_layer_job *job, qnt_pixel pixel, const uint8_t *padding,
                                        const uint8_t **sources) {
    const qnt_window down = job->filter->y, across = job->filter->x;
    const size_t height = job->height, width = job->width, channels = job->x_stride;
    const uint8_t *const image = job->x + pixel.image * height * width * channels;
    const uint8_t *highest = image;
    for (size_t tap_y = 0; tap_y < down.taps; tap_y++) {
        const size_t y = qnt_tap_position(&down, pixel.y, tap_y);
        for (size_t tap_x = 0; tap_x < across.taps; tap_x++) {
            const size_t x = qnt_tap_position(&across, pixel.x, tap_x);
            if (y < height && x < width)
                *sources++ = highest = image + (y * width + x) * channels;
            else
                *sources++ = padding;
        }
    }
    return highest;
}

static void depthwise_part(const qnt_layer_job *job, const qnt_layer_part *part) {
    const qnt_filter *filter = job->filter;
    const qnt_window *across = &filter->x;
    const size_t channels = filter->groups, reach = (across->taps - 1) * across->dilation + 1;
    /* The outputs between these have all of a row's taps in the image. */
    const size_t inner_begin = qnt_divide_up(across->pad_before, across->stride);
    const size_t inner_end = across->pad_before + job->width < reach
                                 ? 0
                                 : (across->pad_before + job->width - reach) / across->stride + 1;
    const depthwise_layout layout = depthwise_lay_out(filter);
    const bool flat = across->stride == 1 && layout.period % V_BYTES == 0;
    depthwise_loop *const loop = depthwise_choose_loop(job);

    depthwise_span span;
    span.padding = filter->weights + layout.blocks * layout.block_bytes;
    span.x_step = across->stride * channels;
    const size_t most_padded = (layout.padding_bytes - channels) / span.x_step + 1;
    qnt_pixel pixel = qnt_output_pixel(job, part->first_pixel);
    for (size_t done = 0; done < part->pixels;) {
        size_t count = pixel.x >= inner_begin && pixel.x < inner_end ? inner_end - pixel.x : 1;
        count = qnt_min_size(qnt_min_size(count, most_padded), part->pixels - done);
        const uint8_t *highest = depthwise_aim(job, pixel, span.padding, span.sources);
        span.near_end = (size_t)(job->x_end - highest) < (count - 1) * span.x_step + channels + V_BYTES;
        span.y = qnt_target_at(job->y, (part->first_pixel + done) * channels, filter->epilogue.type);
        span.pixels = flat ? 1 : count;
        span.channels = flat ? count * channels : channels;
        loop(job, &span);
        qnt_advance_pixel(job, &pixel, count);
        done += count;
    }
}

/* The single file has defined it by now, and gcc objects to declaring it again under another target. */
#if V_HAS_DOT && !defined(QNT_SINGLE_FILE)
qnt_layer_planner QNT_KERNEL_OF(depthwise, QNT_VOCABULARY);
#endif

qnt_layer_plan KERNEL(depthwise)(const qnt_filter *filter, qnt_layer_traits traits) {
#if V_HAS_DOT
    /* A weight less its zero point does not fit a byte, so it takes digits. */
    if (traits.has_zero_points)
        return QNT_KERNEL_OF(depthwise, QNT_VOCABULARY)(filter, traits);
#endif
    (void)traits;
    const depthwise_layout layout = depthwise_lay_out(filter);
    const uint64_t bytes = (uint64_t)layout.blocks * layout.block_bytes + layout.padding_bytes + V_BYTES;
    return (qnt_layer_plan){bytes, depthwise_pack, depthwise_part, false};
}

#endif
