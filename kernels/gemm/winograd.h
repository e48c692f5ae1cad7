/* A 3 by 3 convolution at stride 1 with 16 products for each square of 2 by 2 outputs in place of 36, by
 * Winograd's F(2, 3) in both directions. Along one, with inputs d and weights g:
 *
 *     m0 = (d0 - d2) * 2 g0                 2 y0 = m0 + m1 + m2
 *     m1 = (d1 + d2) * (g0 + g1 + g2)
 *     m2 = (d2 - d1) * (g0 - g1 + g2)       2 y1 = m1 - m2 + m3
 *     m3 = (d3 - d1) * 2 g2
 *
 * In integers this is exact. The factors fit int16, which the tile of words.h multiplies anyway, and the
 * packer makes sure that four times the sum fits int32. Each of the 16 terms is a matrix product over the
 * input channels, whose rows are squares. They are taken a line of four at a time. */
#ifndef QNT_KERNELS_GEMM_WINOGRAD_H_PER_TIER
#define QNT_KERNELS_GEMM_WINOGRAD_H_PER_TIER

#include "kernels/gemm/words.h"

#define WINOGRAD_STRIP_COLUMNS 128
#define WINOGRAD_STAGED_DEPTH 256
#define WINOGRAD_LANES ((size_t)V_BYTES / 2)

#define winograd_band TIERED(winograd_band)
typedef struct winograd_band {
    _Alignas(64) int16_t staged[4][TILE_ROWS][WINOGRAD_STAGED_DEPTH + 32]; /* spaced over the cache's sets */
    int32_t terms[4][TILE_ROWS][QNT_ON_AVX512 ? 64 : 16];
    int32_t sums[2][TILE_ROWS][2][WINOGRAD_STRIP_COLUMNS]; /* by y, square, x and column */
    int32_t seeds[WINOGRAD_STRIP_COLUMNS];
    const uint8_t *sources[TILE_ROWS][4][4];
    qnt_pixel corners[TILE_ROWS];
    const uint8_t *weights; /* of the strip */
    size_t panel_bytes, panels;
    size_t squares, line, first, depth; /* what is staged */
} winograd_band;

QNT_INLINE vint TIERED(winograd_load)(const uint8_t *x, size_t count, bool is_signed) {
    return TIERED(words_widen)(count < WINOGRAD_LANES ? v_load_partial(x, count) : v_load_half(x), is_signed);
}

QNT_INLINE void TIERED(winograd_stage_vector)(winograd_band *band, size_t square,
                                              const uint8_t *const from[8], size_t c, size_t count, bool add,
                                              bool is_signed) {
    vint d[4];
    V_UNROLLED
    for (size_t x = 0; x < 4; x++) {
        const vint a = TIERED(winograd_load)(from[x] + c, count, is_signed);
        const vint b = TIERED(winograd_load)(from[4 + x] + c, count, is_signed);
        d[x] = add ? MM(add_epi16)(a, b) : MM(sub_epi16)(a, b);
    }
    v_store(&band->staged[0][square][c], MM(sub_epi16)(d[0], d[2]));
    v_store(&band->staged[1][square][c], MM(add_epi16)(d[1], d[2]));
    v_store(&band->staged[2][square][c], MM(sub_epi16)(d[2], d[1]));
    v_store(&band->staged[3][square][c], MM(sub_epi16)(d[3], d[1]));
}

QNT_NOINLINE void TIERED(winograd_stage_tail)(winograd_band *band, size_t square, const uint8_t *const *upper,
                                              const uint8_t *const *lower, bool is_signed) {
    const uint8_t *from[8];
    for (size_t x = 0; x < 8; x++)
        from[x] = (x < 4 ? upper : lower)[x % 4] + band->first;
    const size_t count = band->depth % WINOGRAD_LANES;
    TIERED(winograd_stage_vector)(band, square, from, band->depth - count, count, band->line == 1, is_signed);
}

QNT_INLINE void TIERED(winograd_stage_as)(winograd_band *band, bool add, bool is_signed) {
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
            TIERED(winograd_stage_vector)(band, square, from, c, WINOGRAD_LANES, add, is_signed);
        if (depth % WINOGRAD_LANES)
            TIERED(winograd_stage_tail)(band, square, upper, lower, is_signed);
    }
}

QNT_NOINLINE void TIERED(winograd_stage)(winograd_band *band, bool is_signed) {
    if (band->line == 1 && is_signed)
        TIERED(winograd_stage_as)(band, true, true);
    else if (band->line == 1)
        TIERED(winograd_stage_as)(band, true, false);
    else if (is_signed)
        TIERED(winograd_stage_as)(band, false, true);
    else
        TIERED(winograd_stage_as)(band, false, false);
}

/* The line's four terms, for `panels` panels from `panel` on. */
QNT_INLINE void TIERED(winograd_multiply_as)(winograd_band *band, size_t panel, size_t rows, size_t panels) {
    const size_t columns = QNT_PANEL.columns, term_bytes = band->panel_bytes / 16;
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
            TIERED(words_gather)(sum);
            V_UNROLLED
            for (size_t v = 0; v < columns / V_LANES; v++)
                v_store(&band->terms[term][i / panels][i % panels * columns + v * V_LANES], sum[v]);
        }
    }
}

QNT_NOINLINE void TIERED(winograd_multiply)(winograd_band *band, size_t panel, size_t panels) {
    const size_t together = tile_panels(TILE_ROWS);
    if (panels < together)
        TIERED(winograd_multiply_as)(band, panel, TILE_ROWS, 1);
    else if (band->squares <= 2)
        TIERED(winograd_multiply_as)(band, panel, 2, together);
    else if (band->squares <= 4)
        TIERED(winograd_multiply_as)(band, panel, 4, together);
    else
        TIERED(winograd_multiply_as)(band, panel, TILE_ROWS, together);
}

/* Adds a line's terms to the outputs above and below, times `upper` and `lower`. */
QNT_INLINE void TIERED(winograd_collect_as)(winograd_band *band, size_t column, size_t columns, int upper,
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

QNT_INLINE void TIERED(winograd_collect)(winograd_band *band, size_t column, size_t columns) {
    switch (band->line) {
    case 0: TIERED(winograd_collect_as)(band, column, columns, 1, 0); break;
    case 1: TIERED(winograd_collect_as)(band, column, columns, 1, 1); break;
    case 2: TIERED(winograd_collect_as)(band, column, columns, 1, -1); break;
    default: TIERED(winograd_collect_as)(band, column, columns, 0, 1);
    }
}

QNT_INLINE void TIERED(winograd_sum)(winograd_band *band, const qnt_layer_job *job) {
    const size_t inputs = job->filter->inputs, together = tile_panels(TILE_ROWS);
    for (band->line = 0; band->line < 4; band->line++) {
        for (band->first = 0; band->first < inputs; band->first += band->depth) {
            band->depth = qnt_min_size(WINOGRAD_STAGED_DEPTH, inputs - band->first);
            TIERED(winograd_stage)(band, job->x_type == QNT_INT8);
            for (size_t panel = 0, panels = 0; panel < band->panels; panel += panels) {
                panels = band->panels - panel < together ? 1 : together;
                TIERED(winograd_multiply)(band, panel, panels);
                TIERED(winograd_collect)(band, panel * QNT_PANEL.columns, panels * QNT_PANEL.columns);
            }
        }
    }
}

/* Finds the inputs of the next squares, and moves `corner` past them. */
QNT_INLINE void TIERED(winograd_aim)(winograd_band *band, const qnt_layer_job *job, qnt_pixel *corner) {
    for (size_t square = 0; square < band->squares; square++) {
        band->corners[square] = *corner;
        for (size_t i = 0; i < 16; i++) {
            const uint8_t *source = qnt_tap_source(job, *corner, i / 4, i % 4);
            band->sources[square][i / 4][i % 4] = source ? source : job->filter->padding;
        }
        corner->x += 2;
        if (corner->x >= job->output_width)
            *corner = (qnt_pixel){corner->image, corner->y + 2, 0};
        if (corner->y >= job->output_height)
            *corner = (qnt_pixel){corner->image + 1, 0, 0};
    }
}

/* Squares side by side give the epilogue two runs of pixels. */
QNT_INLINE void TIERED(winograd_finish)(winograd_band *band, const qnt_layer_job *job, size_t channel,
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

QNT_NOINLINE void TIERED(winograd_part)(const qnt_layer_job *job, const qnt_layer_part *part) {
    const qnt_filter *filter = job->filter;
    const size_t across = qnt_divide_up(job->output_width, 2), down = qnt_divide_up(job->output_height, 2);
    const size_t row = part->first_pixel / across, end = part->first_column + part->columns;
    winograd_band band;
    band.panel_bytes = filter->panel_bytes;
    for (size_t channel = part->first_column; channel < end; channel += WINOGRAD_STRIP_COLUMNS) {
        const size_t columns = qnt_min_size(WINOGRAD_STRIP_COLUMNS, end - channel);
        band.panels = qnt_divide_up(columns, QNT_PANEL.columns);
        band.weights = filter->weights + channel / QNT_PANEL.columns * filter->panel_bytes;
        tile_seeds(band.seeds, filter, channel, columns, job->x_zero_point);
        qnt_pixel corner = {row / down, row % down * 2, part->first_pixel % across * 2};
        for (size_t done = 0; done < part->pixels; done += TILE_ROWS) {
            band.squares = qnt_min_size(TILE_ROWS, part->pixels - done);
            memset(band.sums, 0, sizeof band.sums);
            TIERED(winograd_aim)(&band, job, &corner);
            TIERED(winograd_sum)(&band, job);
            TIERED(winograd_finish)(&band, job, channel, columns);
        }
    }
}

#endif
