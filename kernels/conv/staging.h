/* Copies part of the depth of a few rows of activations into the form that a tile reads. A row is a pixel's
 * window, so only a few windows ever exist at once; a matrix has windows of one tap. Every step may write a
 * vector past its end. */
#ifndef QNT_KERNELS_CONV_STAGING_H_PER_TIER
#define QNT_KERNELS_CONV_STAGING_H_PER_TIER

#include "kernels/gemm/tile.h"

#define STAGE_LANES (V_BYTES / TILE_INPUT_BYTES)

typedef struct stage_source {
    const qnt_layer_job *job;
    const uint8_t *x;              /* the group's first channel */
    size_t inner_first, inner_end; /* the output columns whose windows cross neither side of the image */
    uint8_t flip, padding;
    bool adjacent_taps; /* a row of the kernel reads consecutive bytes */
} stage_source;

typedef struct stage_target {
    uint8_t *staged;
    size_t row_bytes, rows;
    bool wide; /* int16, or else bytes */
} stage_target;

QNT_INLINE stage_source stage_open(const qnt_layer_job *job, size_t group) {
    const qnt_filter *filter = job->filter;
    const qnt_window *x = &filter->x;
    const size_t reach = (x->taps - 1) * x->dilation + 1, right = x->pad_before + job->width;
    const uint8_t flip = qnt_sign_flip(job->x_type, V_SIGNED_INPUTS);
    return (stage_source){.job = job,
                          .x = job->x + group * filter->inputs,
                          .inner_first = qnt_divide_up(x->pad_before, x->stride),
                          .inner_end = right < reach ? 0 : (right - reach) / x->stride + 1,
                          .flip = flip,
                          .padding = (uint8_t)job->x_zero_point ^ flip,
                          .adjacent_taps = filter->groups == 1 && x->dilation == 1};
}

QNT_INLINE vint stage_repeat(uint8_t code, bool wide) {
    return wide ? vi16_set(code) : vi8_set((int8_t)code);
}

QNT_INLINE void stage_pad(const stage_source *from, stage_target to, size_t n) {
    const vint padding = stage_repeat(from->padding, to.wide);
    for (size_t i = 0; i < n << to.wide; i += V_BYTES) {
        for (size_t r = 0; r < to.rows; r++)
            v_store(to.staged + r * to.row_bytes + i, padding);
    }
}

QNT_NOINLINE void stage_tails(uint8_t *staged, size_t row_bytes, size_t rows, bool wide, const uint8_t *x,
                              size_t across, size_t n, uint8_t flip) {
    for (size_t r = 0; r < rows; r++) {
        const vint bytes = v_load_partial(x + r * across, n);
        v_store(staged + r * row_bytes,
                v_xor(wide ? vi16_from_bytes(bytes) : bytes, stage_repeat(flip, wide)));
    }
}

/* n codes for each row, whose sources are `across` bytes apart. */
QNT_INLINE void stage_copy(const stage_source *from, stage_target to, const uint8_t *x, size_t across,
                           size_t n) {
    const size_t lanes = V_BYTES >> to.wide;
    const uint8_t *end = from->job->x_end;
    const size_t whole = end && (size_t)(end - x) >= (to.rows - 1) * across + n + lanes ? n : n - n % lanes;
    const vint flip = stage_repeat(from->flip, to.wide);
    for (size_t i = 0; i < whole; i += lanes) {
        for (size_t r = 0; r < to.rows; r++) {
            const uint8_t *codes = x + r * across + i;
            v_store(to.staged + r * to.row_bytes + (i << to.wide),
                    v_xor(to.wide ? vi16_from_bytes(v_load_half(codes)) : v_load(codes), flip));
        }
    }
    if (whole < n)
        stage_tails(to.staged + (whole << to.wide), to.row_bytes, to.rows, to.wide, x + whole, across,
                    n - whole, from->flip);
}

/* For pixels side by side that have padding under the same taps. */
QNT_INLINE void stage_run(const stage_source *from, stage_target to, qnt_pixel pixel, size_t first,
                          size_t n) {
    const qnt_layer_job *job = from->job;
    const qnt_filter *filter = job->filter;
    const size_t inputs = filter->inputs, taps = filter->x.taps;
    const size_t tap = first ? first / inputs : 0;
    size_t tap_y = tap ? tap / taps : 0, tap_x = tap - tap_y * taps, skip = first - tap * inputs;
    for (; n > 0; skip = 0) {
        const size_t y = qnt_tap_position(&filter->y, pixel.y, tap_y);
        const size_t x = qnt_tap_position(&filter->x, pixel.x, tap_x);
        const bool inside = y < job->height && x < job->width;
        const size_t together = y >= job->height                ? taps - tap_x
                                : inside && from->adjacent_taps ? qnt_min_size(taps - tap_x, job->width - x)
                                                                : 1;
        const size_t count = qnt_min_size(n, together * inputs - skip);
        if (inside)
            stage_copy(from, to,
                       from->x + ((pixel.image * job->height + y) * job->width + x) * job->x_stride + skip,
                       filter->x.stride * job->x_stride, count);
        else
            stage_pad(from, to, count);
        to.staged += count << to.wide;
        n -= count;
        tap_x += together;
        if (tap_x == taps) {
            tap_x = 0;
            tap_y++;
        }
    }
}

/* Elements [first, first + n) of the windows from `pixel` on, each followed by a vector of zeros. Returns the
 * next pixel. */
QNT_INLINE qnt_pixel stage_windows(const stage_source *from, stage_target to, qnt_pixel pixel, size_t first,
                                   size_t n) {
    for (size_t left = to.rows; left > 0; left -= to.rows) {
        const bool inner = pixel.x >= from->inner_first && pixel.x < from->inner_end;
        to.rows = inner ? qnt_min_size(left, from->inner_end - pixel.x) : 1;
        stage_run(from, to, pixel, first, n);
        qnt_advance_pixel(from->job, &pixel, to.rows);
        for (size_t r = 0; r < to.rows; r++, to.staged += to.row_bytes)
            v_store(to.staged + (n << to.wide), vi32_set(0));
    }
    return pixel;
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
