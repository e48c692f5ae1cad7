/* The loops around a tier's tile, which define its gemm and conv kernels.
 *
 * A strip of columns is small enough for its weights to stay in the outer caches while all rows pass over it.
 * A band of rows is staged, as much of its depth as fits the first-level cache, and meets each panel of the
 * strip in turn. Its sums then go to the epilogue from that same cache. */
#ifndef QNT_KERNELS_GEMM_BLOCKING_H_PER_TIER
#define QNT_KERNELS_GEMM_BLOCKING_H_PER_TIER

#include "kernels/conv/staging.h"
#include "kernels/gemm/panels.h"
#if TILE_WIDENS
#include "kernels/conv/winograd.h"
#endif

#define GEMM_STRIP_COLUMNS 256
#define GEMM_STAGED_BYTES 15360
/* Fewer rows can be staged deeper. The last 64 bytes of each are for what staging writes past the end. */
#define GEMM_ROW_BYTES(rows) (GEMM_STAGED_BYTES / (rows) / 64 * (size_t)64)
#define GEMM_STAGED_DEPTH(row_bytes) (((row_bytes)-64) / TILE_INPUT_BYTES)

typedef struct gemm_band {
    _Alignas(64) uint8_t staged[GEMM_STAGED_BYTES];
    int32_t sums[TILE_ROWS][GEMM_STRIP_COLUMNS];
    int32_t seeds[GEMM_STRIP_COLUMNS];
    int32_t row_sums[TILE_ROWS];   /* of the activations so far, for the weights' zero points */
    int32_t row_excess[TILE_ROWS]; /* of those now staged, for pmaddwd.h */
    const uint8_t *weights;        /* of the strip */
    size_t panel_bytes, panels;
    size_t first, depth; /* what is staged */
} gemm_band;

QNT_INLINE void gemm_tile(gemm_band *band, size_t first_panel, size_t rows, size_t panels) {
    const uint8_t *w = band->weights + first_panel * band->panel_bytes + band->first * TILE.columns;
    tile_sums sums;
    tile_multiply(
        &sums, (tile_inputs){band->staged, w, GEMM_ROW_BYTES(rows), band->panel_bytes, rows, panels, false},
        band->depth);

    const bool resumed = band->first > 0;
    const int32_t *earlier = (resumed ? band->sums[0] : band->seeds) + first_panel * TILE.columns;
    V_UNROLLED
    for (size_t r = 0; r < rows; r++) {
        V_UNROLLED
        for (size_t p = 0; p < panels; p++) {
#if TILE_WIDENS
            pmaddwd_separate(sums.at[r][p], band->row_excess[r]);
#endif
            V_UNROLLED
            for (size_t v = 0; v < TILE.columns / V_LANES; v++) {
                const size_t column = p * TILE.columns + v * V_LANES;
                v_store(&band->sums[r][first_panel * TILE.columns + column],
                        vi32_add(sums.at[r][p][v], v_load(earlier + column)));
            }
        }
        earlier += resumed ? GEMM_STRIP_COLUMNS : 0;
    }
}

QNT_INLINE void gemm_tiles(gemm_band *band, size_t rows) {
    const size_t together = tile_panels(rows);
    size_t panel = 0;
    for (; panel + together <= band->panels; panel += together)
        gemm_tile(band, panel, rows, together);
    for (; together > 1 && panel < band->panels; panel++)
        gemm_tile(band, panel, rows, 1);
}

/* A function of its own, so that scripts/model-layers can find the loop. */
QNT_NOINLINE void gemm_full_band(gemm_band *band) { gemm_tiles(band, TILE_ROWS); }

QNT_NOINLINE void gemm_short_band(gemm_band *band, size_t rows) {
    switch (rows) {
    case 1: gemm_tiles(band, 1); break;
    case 2: gemm_tiles(band, 2); break;
#if TILE_ROWS > 4
    case 4: gemm_tiles(band, 4); break;
    case 5: gemm_tiles(band, 5); break;
#endif
    default: gemm_tiles(band, 3);
    }
}

QNT_NOINLINE void gemm_sum_rows(gemm_band *band, size_t rows, size_t row_bytes) {
    int32_t sums[TILE_ROWS];
    if (rows == TILE_ROWS)
        stage_sum(band->staged, GEMM_ROW_BYTES(TILE_ROWS), TILE_ROWS, band->depth, sums);
    for (size_t r = 0; r < rows; r++) {
        if (rows < TILE_ROWS)
            stage_sum(band->staged + r * row_bytes, 0, 1, band->depth, sums + r);
        band->row_sums[r] = sums[r] + (band->first ? band->row_sums[r] : 0);
        band->row_excess[r] = 128 * sums[r];
    }
}

QNT_INLINE void gemm_stage(gemm_band *band, const stage_source *from, size_t first_pixel, qnt_pixel *pixel,
                           size_t rows, size_t row_bytes, bool windows) {
    const qnt_layer_job *job = from->job;
    const size_t first = band->first, depth = band->depth;
    const bool inner = windows && rows == TILE_ROWS && depth == job->filter->depth &&
                       stage_inner_windows(from, band->staged, GEMM_ROW_BYTES(TILE_ROWS), *pixel, TILE_ROWS);
    if (inner)
        qnt_advance_pixel(job, pixel, TILE_ROWS);
    for (size_t r = 0; !inner && r < rows; r++) {
        uint8_t *staged = band->staged + r * row_bytes;
        if (windows) {
            stage_window(from, staged, *pixel, first, depth);
            qnt_advance_pixel(job, pixel, 1);
        } else {
            stage_copy(from, staged, from->x + (first_pixel + r) * job->x_stride + first, depth);
        }
    }
    for (size_t r = 0; r < rows; r++)
        v_store(band->staged + r * row_bytes + depth * TILE_INPUT_BYTES, vi32_set(0));
    if (TILE_WIDENS || job->filter->zero_points)
        gemm_sum_rows(band, rows, row_bytes);
    for (size_t r = 0; TILE.inverted && r < rows; r++)
        stage_invert(band->staged + r * row_bytes, depth);
#if TILE_PAIRS
    tile_pair_rows(band->staged, row_bytes, rows, depth);
#endif
}

QNT_INLINE void gemm_apply_zero_points(gemm_band *band, size_t rows, size_t columns,
                                       const int32_t *zero_points) {
    for (size_t r = 0; r < rows; r++) {
        const vint row_sum = vi32_set(band->row_sums[r]);
        for (size_t c = 0; c < columns; c += V_LANES)
            v_store(&band->sums[r][c],
                    vi32_sub(v_load(&band->sums[r][c]), vi32_mul(v_load(zero_points + c), row_sum)));
    }
}

QNT_INLINE void gemm_strip(const qnt_layer_job *job, const qnt_layer_part *strip, bool windows) {
    const qnt_filter *filter = job->filter;
    const size_t channel = strip->group * filter->outputs + strip->first_column;
    const stage_source from = stage_open(job, strip->group);
    gemm_band band;
    band.panel_bytes = tile_panel_bytes(filter->depth);
    band.panels = qnt_divide_up(strip->columns, TILE.columns);
    band.weights = filter->weights + tile_panel_offset(filter, strip->group, strip->first_column);
    tile_seeds(band.seeds, filter, channel, strip->columns,
               qnt_flipped_code(job->x_zero_point, job->x_type, V_SIGNED_INPUTS));

    qnt_pixel pixel = qnt_output_pixel(job, strip->first_pixel);
    for (size_t done = 0; done < strip->pixels; done += TILE_ROWS) {
        const size_t rows = qnt_min_size(TILE_ROWS, strip->pixels - done);
        const size_t row_bytes = rows == TILE_ROWS ? GEMM_ROW_BYTES(TILE_ROWS) : GEMM_ROW_BYTES(rows);
        const qnt_pixel start = pixel;
        band.first = 0;
        do {
            pixel = start;
            band.depth = qnt_min_size(GEMM_STAGED_DEPTH(row_bytes), filter->depth - band.first);
            gemm_stage(&band, &from, strip->first_pixel + done, &pixel, rows, row_bytes, windows);
            if (rows == TILE_ROWS)
                gemm_full_band(&band);
            else
                gemm_short_band(&band, rows);
            band.first += band.depth;
        } while (band.first < filter->depth);
        if (filter->zero_points)
            gemm_apply_zero_points(&band, rows, strip->columns, filter->zero_points + channel);
        void *y = qnt_target_at(job->y, (strip->first_pixel + done) * job->y_stride + channel,
                                filter->epilogue.type);
        job->finish(&filter->epilogue, &(qnt_sum_block){band.sums[0], GEMM_STRIP_COLUMNS, rows,
                                                        strip->columns, channel, y, job->y_stride});
    }
}

QNT_INLINE void gemm_strips(const qnt_layer_job *job, const qnt_layer_part *part, bool windows) {
    qnt_layer_part strip = *part;
    for (size_t done = 0; done < part->columns; done += GEMM_STRIP_COLUMNS) {
        strip.first_column = part->first_column + done;
        strip.columns = qnt_min_size(GEMM_STRIP_COLUMNS, part->columns - done);
        gemm_strip(job, &strip, windows);
    }
}

static void gemm_rows(const qnt_layer_job *job, const qnt_layer_part *part) { gemm_strips(job, part, false); }

static void gemm_windows(const qnt_layer_job *job, const qnt_layer_part *part) {
    gemm_strips(job, part, true);
}

qnt_layer_plan KERNEL(gemm)(const qnt_filter *filter, qnt_layer_traits traits) {
    (void)traits;
    return tile_plan(filter, gemm_rows);
}

qnt_layer_plan KERNEL(conv)(const qnt_filter *filter, qnt_layer_traits traits) {
    (void)traits;
#if TILE_WIDENS
    if (winograd_suits(filter, traits))
        return winograd_plan(filter);
#endif
    return tile_plan(filter, gemm_windows);
}

#endif
