/* A 3 by 3 convolution at stride 1 with 16 products for each square of 2 by 2 outputs in place of 36, by
 * Winograd's F(2, 3) in both directions. Along one, with inputs d and weights g:
 *
 *     m0 = (d0 - d2) * 2 g0                 2 y0 = m0 + m1 + m2
 *     m1 = (d1 + d2) * (g0 + g1 + g2)
 *     m2 = (d2 - d1) * (g0 - g1 + g2)       2 y1 = m1 - m2 + m3
 *     m3 = (d3 - d1) * 2 g2
 *
 * In integers this is exact. The factors fit int16, which the tile of pmaddwd.h multiplies anyway, and
 * winograd_suits makes sure that four times the sum fits int32. Each of the 16 terms is a matrix product over
 * the input channels, whose rows are squares. They are taken a line of four at a time. */
#ifndef QNT_KERNELS_CONV_WINOGRAD_H_PER_TIER
#define QNT_KERNELS_CONV_WINOGRAD_H_PER_TIER

#include "kernels/gemm/panels.h"

#define WINOGRAD_STRIP_COLUMNS 128
#define WINOGRAD_STAGED_DEPTH 256
#define WINOGRAD_LANES ((size_t)V_BYTES / 2)
/* With fewer input channels, the transforms cost more than they save. */
#define WINOGRAD_LEAST_INPUTS 16
/* Beyond this the larger weights come from memory, which also costs more than it saves. */
#define WINOGRAD_MOST_BYTES ((size_t)4 << 20)

/* A panel is 16 of the tile's, one for each term, in int16 and over the input channels. */
QNT_INLINE size_t winograd_panel_bytes(const qnt_filter *filter) {
    return 16 * sizeof(int16_t) * tile_panel_bytes(filter->inputs);
}

/* After the panels comes one pixel of padding. */
QNT_INLINE size_t winograd_padding_offset(const qnt_filter *filter) {
    return tile_group_panels(filter) * winograd_panel_bytes(filter);
}

/* Three weights, `step` apart, become their four factors. */
QNT_INLINE void winograd_transform(int32_t *g, size_t step) {
    const int32_t ends = g[0] + g[2 * step], middle = g[step];
    g[3 * step] = 2 * g[2 * step];
    g[2 * step] = ends - middle;
    g[step] = ends + middle;
    g[0] *= 2;
}

QNT_INLINE void winograd_pack_column(const qnt_filter *filter, const qnt_packing *packing, size_t channel) {
    enum { CHUNK = 256 };
    const size_t panel_bytes = winograd_panel_bytes(filter);
    const int32_t zero_point = qnt_filter_zero_point(filter, channel);
    uint8_t *panel = packing->weights + channel / TILE.columns * panel_bytes;
    for (size_t first = 0; first < filter->inputs; first += CHUNK) {
        int8_t codes[9][CHUNK];
        const size_t count = qnt_min_size(CHUNK, filter->inputs - first);
        for (size_t tap = 0; tap < 9; tap++)
            packing->read(packing->source, channel, tap * filter->inputs + first, count, codes[tap]);
        for (size_t k = first; k < first + count; k++) {
            int32_t g[16];
            for (size_t tap = 0; tap < 9; tap++) {
                g[tap / 3 * 4 + tap % 3] = codes[tap][k - first] - zero_point;
                packing->weight_sums[channel] += g[tap / 3 * 4 + tap % 3];
            }
            for (size_t y = 0; y < 3; y++)
                winograd_transform(g + 4 * y, 1);
            for (size_t x = 0; x < 4; x++)
                winograd_transform(g + x, 4);
            const size_t at =
                (k / TILE.run * TILE.columns + channel % TILE.columns) * TILE.run + k % TILE.run;
            for (size_t term = 0; term < 16; term++)
                qnt_store_u16(panel + term * (panel_bytes / 16), at, (uint16_t)g[term]);
        }
    }
}

static void winograd_pack(const qnt_filter *filter, const qnt_packing *packing) {
    for (size_t channel = 0; channel < filter->outputs; channel++)
        winograd_pack_column(filter, packing, channel);
    memset(packing->weights + winograd_padding_offset(filter), packing->x_zero_point, filter->inputs);
}

typedef struct winograd_band {
    _Alignas(64) int16_t staged[4][TILE_ROWS][WINOGRAD_STAGED_DEPTH + 32]; /* spaced over the cache's sets */
    int32_t terms[4][TILE_ROWS][V_BYTES == 64 ? 64 : 16];
    int32_t sums[2][TILE_ROWS][2][WINOGRAD_STRIP_COLUMNS]; /* by y, square, x and column */
    int32_t seeds[WINOGRAD_STRIP_COLUMNS];
    const uint8_t *sources[TILE_ROWS][4][4];
    qnt_pixel corners[TILE_ROWS];
    const uint8_t *weights; /* of the strip */
    const uint8_t *padding;
    size_t panel_bytes, panels;
    size_t squares, line, first, depth; /* what is staged */
} winograd_band;

QNT_INLINE vint winograd_load(const uint8_t *x, size_t count, bool is_signed) {
    const vint bytes = count < WINOGRAD_LANES ? v_load_partial(x, count) : v_load_half(x);
    return is_signed ? vi16_from_signed_bytes(bytes) : vi16_from_bytes(bytes);
}

QNT_INLINE void winograd_stage_vector(winograd_band *band, size_t square, const uint8_t *const from[8],
                                      size_t c, size_t count, bool add, bool is_signed) {
    vint d[4];
    V_UNROLLED
    for (size_t x = 0; x < 4; x++) {
        const vint a = winograd_load(from[x] + c, count, is_signed);
        const vint b = winograd_load(from[4 + x] + c, count, is_signed);
        d[x] = add ? vi16_add(a, b) : vi16_sub(a, b);
    }
    v_store(&band->staged[0][square][c], vi16_sub(d[0], d[2]));
    v_store(&band->staged[1][square][c], vi16_add(d[1], d[2]));
    v_store(&band->staged[2][square][c], vi16_sub(d[2], d[1]));
    v_store(&band->staged[3][square][c], vi16_sub(d[3], d[1]));
}

QNT_NOINLINE void winograd_stage_tail(winograd_band *band, size_t square, const uint8_t *const *upper,
                                      const uint8_t *const *lower, bool is_signed) {
    const uint8_t *from[8];
    for (size_t x = 0; x < 8; x++)
        from[x] = (x < 4 ? upper : lower)[x % 4] + band->first;
    const size_t count = band->depth % WINOGRAD_LANES;
    winograd_stage_vector(band, square, from, band->depth - count, count, band->line == 1, is_signed);
}

QNT_INLINE void winograd_stage_as(winograd_band *band, bool add, bool is_signed) {
    static const uint8_t lines_of[4][2] = {{0, 2}, {1, 2}, {2, 1}, {3, 1}};
    const size_t depth = band->depth;
    for (size_t square = 0; square < band->squares; square++) {
        const uint8_t *const *upper = band->sources[square][lines_of[band->line][0]];
        const uint8_t *const *lower = band->sources[square][lines_of[band->line][1]];
        const uint8_t *from[8];
        V_UNROLLED
        for (size_t x = 0; x < 8; x++)
            from[x] = (x < 4 ? upper : lower)[x % 4] + band->first;
        for (size_t c = 0; c + WINOGRAD_LANES <= depth; c += WINOGRAD_LANES)
            winograd_stage_vector(band, square, from, c, WINOGRAD_LANES, add, is_signed);
        if (depth % WINOGRAD_LANES)
            winograd_stage_tail(band, square, upper, lower, is_signed);
    }
}

QNT_NOINLINE void winograd_stage(winograd_band *band, bool is_signed) {
    if (band->line == 1 && is_signed)
        winograd_stage_as(band, true, true);
    else if (band->line == 1)
        winograd_stage_as(band, true, false);
    else if (is_signed)
        winograd_stage_as(band, false, true);
    else
        winograd_stage_as(band, false, false);
}

/* The line's four terms, for `panels` panels from `panel` on. */
QNT_INLINE void winograd_multiply_as(winograd_band *band, size_t panel, size_t rows, size_t panels) {
    const size_t columns = TILE.columns, term_bytes = band->panel_bytes / 16;
    const uint8_t *w = band->weights + panel * band->panel_bytes + band->line * 4 * term_bytes +
                       band->first * columns * sizeof(int16_t);
    for (size_t term = 0; term < 4; term++, w += term_bytes) {
        tile_sums sums;
        tile_multiply(&sums,
                      (tile_inputs){(const uint8_t *)band->staged[term], w, sizeof band->staged[0][0],
                                    band->panel_bytes, rows, panels, true},
                      band->depth);
        V_UNROLLED
        for (size_t i = 0; i < rows * panels; i++) {
            vint *sum = sums.at[i / panels][i % panels];
            pmaddwd_gather(sum);
            V_UNROLLED
            for (size_t v = 0; v < columns / V_LANES; v++)
                v_store(&band->terms[term][i / panels][i % panels * columns + v * V_LANES], sum[v]);
        }
    }
}

QNT_NOINLINE void winograd_multiply(winograd_band *band, size_t panel, size_t panels) {
    const size_t together = tile_panels(TILE_ROWS);
    if (panels < together)
        winograd_multiply_as(band, panel, TILE_ROWS, 1);
    else if (band->squares <= 2)
        winograd_multiply_as(band, panel, 2, together);
    else if (band->squares <= 4)
        winograd_multiply_as(band, panel, 4, together);
    else
        winograd_multiply_as(band, panel, TILE_ROWS, together);
}

/* Adds a line's terms to the outputs above and below, times `upper` and `lower`. */
QNT_INLINE void winograd_collect_as(winograd_band *band, size_t column, size_t columns, int upper,
                                    int lower) {
    const size_t squares = band->squares;
    for (size_t square = 0; square < squares; square++) {
        for (size_t c = 0; c < columns; c += V_LANES) {
            const vint m1 = v_load(&band->terms[1][square][c]), m2 = v_load(&band->terms[2][square][c]);
            const vint across[2] = {vi32_add(vi32_add(m1, m2), v_load(&band->terms[0][square][c])),
                                    vi32_add(vi32_sub(m1, m2), v_load(&band->terms[3][square][c]))};
            V_UNROLLED
            for (size_t i = 0; i < 4; i++) {
                int32_t *sum = &band->sums[i / 2][square][i % 2][column + c];
                const int sign = i / 2 ? lower : upper;
                if (sign)
                    v_store(sum, sign > 0 ? vi32_add(v_load(sum), across[i % 2])
                                          : vi32_sub(v_load(sum), across[i % 2]));
            }
        }
    }
}

QNT_INLINE void winograd_collect(winograd_band *band, size_t column, size_t columns) {
    switch (band->line) {
    case 0: winograd_collect_as(band, column, columns, 1, 0); break;
    case 1: winograd_collect_as(band, column, columns, 1, 1); break;
    case 2: winograd_collect_as(band, column, columns, 1, -1); break;
    default: winograd_collect_as(band, column, columns, 0, 1);
    }
}

QNT_INLINE void winograd_sum(winograd_band *band, const qnt_layer_job *job) {
    const size_t inputs = job->filter->inputs, together = tile_panels(TILE_ROWS);
    for (band->line = 0; band->line < 4; band->line++) {
        for (band->first = 0; band->first < inputs; band->first += band->depth) {
            band->depth = qnt_min_size(WINOGRAD_STAGED_DEPTH, inputs - band->first);
            winograd_stage(band, job->x_type == QNT_INT8);
            for (size_t panel = 0, panels = 0; panel < band->panels; panel += panels) {
                panels = band->panels - panel < together ? 1 : together;
                winograd_multiply(band, panel, panels);
                winograd_collect(band, panel * TILE.columns, panels * TILE.columns);
            }
        }
    }
}

/* Finds the inputs of the next squares, and moves `corner` past them. */
QNT_INLINE void winograd_aim(winograd_band *band, const qnt_layer_job *job, qnt_pixel *corner) {
    for (size_t square = 0; square < band->squares; square++) {
        band->corners[square] = *corner;
        for (size_t i = 0; i < 16; i++) {
            const uint8_t *source = qnt_tap_source(job, *corner, i / 4, i % 4);
            band->sources[square][i / 4][i % 4] = source ? source : band->padding;
        }
        corner->x += 2;
        if (corner->x >= job->output_width)
            *corner = (qnt_pixel){corner->image, corner->y + 2, 0};
        if (corner->y >= job->output_height)
            *corner = (qnt_pixel){corner->image + 1, 0, 0};
    }
}

/* Squares side by side give the epilogue two runs of pixels. */
QNT_INLINE void winograd_finish(winograd_band *band, const qnt_layer_job *job, size_t channel,
                                size_t columns) {
    const qnt_epilogue *epilogue = &job->filter->epilogue;
    for (size_t square = 0, run = 0; square < band->squares; square += run) {
        const qnt_pixel at = band->corners[square];
        const size_t pixels = qnt_min_size(2 * (band->squares - square), job->output_width - at.x);
        run = qnt_divide_up(pixels, 2);
        for (size_t y = 0; y < 2 && at.y + y < job->output_height; y++) {
            int32_t *sums = (int32_t *)band->sums[y] + square * 2 * WINOGRAD_STRIP_COLUMNS;
            for (size_t c = 0; c < columns; c += V_LANES) {
                const vint seed = v_load(band->seeds + c);
                for (size_t i = c; i < pixels * WINOGRAD_STRIP_COLUMNS; i += WINOGRAD_STRIP_COLUMNS)
                    v_store(sums + i, vi32_add(vi32_shift_right(v_load(sums + i), 2), seed));
            }
            const size_t pixel = (at.image * job->output_height + at.y + y) * job->output_width + at.x;
            void *outputs = qnt_target_at(job->y, pixel * job->y_stride + channel, epilogue->type);
            job->finish(epilogue, &(qnt_sum_block){sums, WINOGRAD_STRIP_COLUMNS, pixels, columns, channel,
                                                   outputs, job->y_stride});
        }
    }
}

static void winograd_part(const qnt_layer_job *job, const qnt_layer_part *part) {
    const qnt_filter *filter = job->filter;
    const size_t across = qnt_divide_up(job->output_width, 2), down = qnt_divide_up(job->output_height, 2);
    const size_t row = part->first_pixel / across, end = part->first_column + part->columns;
    winograd_band band;
    band.panel_bytes = winograd_panel_bytes(filter);
    band.padding = filter->weights + winograd_padding_offset(filter);
    for (size_t channel = part->first_column; channel < end; channel += WINOGRAD_STRIP_COLUMNS) {
        const size_t columns = qnt_min_size(WINOGRAD_STRIP_COLUMNS, end - channel);
        band.panels = qnt_divide_up(columns, TILE.columns);
        band.weights = filter->weights + channel / TILE.columns * band.panel_bytes;
        tile_seeds(band.seeds, filter, channel, columns, job->x_zero_point);
        qnt_pixel corner = {row / down, row % down * 2, part->first_pixel % across * 2};
        for (size_t done = 0; done < part->pixels; done += TILE_ROWS) {
            band.squares = qnt_min_size(TILE_ROWS, part->pixels - done);
            memset(band.sums, 0, sizeof band.sums);
            winograd_aim(&band, job, &corner);
            winograd_sum(&band, job);
            winograd_finish(&band, job, channel, columns);
        }
    }
}

QNT_INLINE bool winograd_suits(const qnt_filter *filter, qnt_layer_traits traits) {
    const qnt_window *y = &filter->y, *x = &filter->x;
    return !traits.compact && y->taps == 3 && x->taps == 3 &&
           (filter->groups | y->stride | x->stride | y->dilation | x->dilation) == 1 &&
           filter->inputs >= WINOGRAD_LEAST_INPUTS && traits.largest_sum <= INT32_MAX / 4 &&
           filter->outputs <= WINOGRAD_MOST_BYTES / (16 * sizeof(int16_t)) / filter->inputs;
}

QNT_INLINE qnt_layer_plan winograd_plan(const qnt_filter *filter) {
    return (qnt_layer_plan){winograd_padding_offset(filter) + filter->inputs, winograd_pack, winograd_part,
                            true};
}

#endif
