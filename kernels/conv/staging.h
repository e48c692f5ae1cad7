/* Copies part of a row of activations into the form that the tile reads. For a convolution that row is a
 * pixel's window, so only a few windows ever exist at once. Every step may write a vector past its end. */
#ifndef QNT_KERNELS_CONV_STAGING_H_PER_TIER
#define QNT_KERNELS_CONV_STAGING_H_PER_TIER

#include "kernels/gemm/tile.h"

#define STAGE_LANES (V_BYTES / TILE_INPUT_BYTES)

typedef struct stage_source {
    const qnt_layer_job *job;
    const uint8_t *x; /* the group's first channel */
    vint padding;
    bool flip;
    bool adjacent_taps; /* a row of the kernel reads consecutive bytes */
} stage_source;

QNT_INLINE vint stage_convert(vint bytes, bool flip) {
    const vint staged = TILE_WIDENS ? vi16_from_bytes(bytes) : bytes;
    return flip ? v_xor(staged, TILE_WIDENS ? vi16_set(0x80) : vi8_set(INT8_MIN)) : staged;
}

QNT_INLINE stage_source stage_open(const qnt_layer_job *job, size_t group) {
    const qnt_filter *filter = job->filter;
    const bool flip = qnt_sign_flip(job->x_type, V_SIGNED_INPUTS) != 0;
    return (stage_source){job, job->x + group * filter->inputs,
                          stage_convert(vi8_set((int8_t)job->x_zero_point), flip), flip,
                          filter->groups == 1 && filter->x.dilation == 1};
}

QNT_INLINE vint stage_load(const uint8_t *x, bool flip) {
    return stage_convert(TILE_WIDENS ? v_load_half(x) : v_load(x), flip);
}

QNT_INLINE void stage_vectors(uint8_t *staged, const uint8_t *x, size_t n, bool flip) {
    for (size_t i = 0; i < n; i += STAGE_LANES)
        v_store(staged + i * TILE_INPUT_BYTES, stage_load(x + i, flip));
}

QNT_NOINLINE void stage_tail(uint8_t *staged, const uint8_t *x, size_t n, bool flip) {
    v_store(staged, stage_convert(v_load_partial(x, n), flip));
}

QNT_INLINE void stage_copy(const stage_source *from, uint8_t *staged, const uint8_t *x, size_t n) {
    const uint8_t *end = from->job->x_end;
    const size_t whole = end && (size_t)(end - x) >= n + STAGE_LANES ? n : n - n % STAGE_LANES;
    if (from->flip)
        stage_vectors(staged, x, whole, true);
    else
        stage_vectors(staged, x, whole, false);
    if (whole < n)
        stage_tail(staged + whole * TILE_INPUT_BYTES, x + whole, n - whole, from->flip);
}

QNT_INLINE void stage_pad(const stage_source *from, uint8_t *staged, size_t n) {
    for (size_t i = 0; i < n; i += STAGE_LANES)
        v_store(staged + i * TILE_INPUT_BYTES, from->padding);
}

/* Elements [skip, skip + n) of one row of the kernel, over the image row `line`. */
QNT_NOINLINE void stage_taps(const stage_source *from, uint8_t *staged, const uint8_t *line, size_t output_x,
                             size_t skip, size_t n) {
    const qnt_layer_job *job = from->job;
    const size_t inputs = job->filter->inputs;
    size_t tap = skip ? skip / inputs : 0;
    for (size_t channel = skip - tap * inputs; n > 0; tap++, channel = 0) {
        const size_t x = qnt_tap_position(&job->filter->x, output_x, tap);
        const size_t count = qnt_min_size(n, inputs - channel);
        if (x < job->width)
            stage_copy(from, staged, line + x * job->x_stride + channel, count);
        else
            stage_pad(from, staged, count);
        staged += count * TILE_INPUT_BYTES;
        n -= count;
    }
}

/* Elements [first, first + n) of a pixel's window. */
QNT_INLINE void stage_window(const stage_source *from, uint8_t *staged, qnt_pixel pixel, size_t first,
                             size_t n) {
    const qnt_layer_job *job = from->job;
    const qnt_filter *filter = job->filter;
    const size_t row_length = filter->x.taps * filter->inputs, line_bytes = job->width * job->x_stride;
    const size_t left = qnt_tap_position(&filter->x, pixel.x, 0);
    const bool one_piece = from->adjacent_taps && left < job->width && filter->x.taps <= job->width - left;
    const uint8_t *image = from->x + pixel.image * job->height * line_bytes;
    size_t tap = first ? first / row_length : 0;
    for (size_t skip = first - tap * row_length; n > 0; tap++, skip = 0) {
        const size_t y = qnt_tap_position(&filter->y, pixel.y, tap);
        const size_t count = qnt_min_size(n, row_length - skip);
        if (y >= job->height)
            stage_pad(from, staged, count);
        else if (one_piece)
            stage_copy(from, staged, image + y * line_bytes + left * job->x_stride + skip, count);
        else
            stage_taps(from, staged, image + y * line_bytes, pixel.x, skip, count);
        staged += count * TILE_INPUT_BYTES;
        n -= count;
    }
}

/* Stages the whole windows of `rows` pixels from `pixel` on, if they lie side by side and clear of the
 * image's edges and of the input's end. That is most of them, and shallow ones cannot afford a test for each
 * piece. */
QNT_INLINE bool stage_inner_windows(const stage_source *from, uint8_t *staged, size_t row_bytes,
                                    qnt_pixel pixel, size_t rows) {
    const qnt_layer_job *job = from->job;
    const qnt_filter *filter = job->filter;
    const size_t top = qnt_tap_position(&filter->y, pixel.y, 0),
                 left = qnt_tap_position(&filter->x, pixel.x, 0);
    const size_t taps = filter->y.taps, bottom = qnt_tap_position(&filter->y, pixel.y, taps - 1);
    const size_t right = qnt_tap_position(&filter->x, pixel.x + rows - 1, filter->x.taps - 1);
    if (!from->adjacent_taps || top > bottom || bottom >= job->height || left > right ||
        right >= job->width || pixel.x + rows > job->output_width)
        return false;
    const size_t line_bytes = job->width * job->x_stride, n = filter->x.taps * filter->inputs;
    const size_t down = filter->y.dilation * line_bytes, across = filter->x.stride * job->x_stride;
    const uint8_t *x = from->x + (pixel.image * job->height + top) * line_bytes + left * job->x_stride;
    if ((size_t)(job->x_end - x) < (taps - 1) * down + (rows - 1) * across + n + STAGE_LANES)
        return false;
    const vint flip = TILE_WIDENS ? vi16_set(from->flip ? 0x80 : 0) : vi8_set(from->flip ? INT8_MIN : 0);
    for (size_t tap = 0; tap < taps; tap++) {
        for (size_t i = 0; i < n; i += STAGE_LANES) {
            V_UNROLLED
            for (size_t r = 0; r < rows; r++) {
                const vint codes = stage_load(x + tap * down + r * across + i, false);
                v_store(staged + r * row_bytes + (tap * n + i) * TILE_INPUT_BYTES, v_xor(codes, flip));
            }
        }
    }
    return true;
}

/* The sums of staged rows, each followed by a vector of zeros. */
QNT_INLINE void stage_sum(const uint8_t *staged, size_t row_bytes, size_t rows, size_t n, int32_t *sums) {
    const size_t most_in_a_lane = TILE_WIDENS ? 128 * STAGE_LANES : n;
    memset(sums, 0, rows * sizeof *sums);
    for (size_t i = 0; i < n;) {
        vint totals[TILE_ROWS];
        V_UNROLLED
        for (size_t r = 0; r < rows; r++)
            totals[r] = vi32_set(0);
        for (const size_t end = qnt_min_size(n, i + most_in_a_lane); i < end; i += STAGE_LANES) {
            V_UNROLLED
            for (size_t r = 0; r < rows; r++)
                totals[r] = tile_add_inputs(totals[r], v_load(staged + r * row_bytes + i * TILE_INPUT_BYTES));
        }
        V_UNROLLED
        for (size_t r = 0; r < rows; r++)
            sums[r] += vi32_reduce_add(TILE_WIDENS ? vi32_weigh_halves(totals[r], 1, 1) : totals[r]);
    }
}

QNT_INLINE void stage_invert(uint8_t *staged, size_t n) {
    for (size_t i = 0; i < n; i += V_BYTES)
        v_store(staged + i, v_xor(v_load(staged + i), vi32_set((int32_t)TILE.inverted)));
}

#endif
